"""The option `--client`, which runs a command with the permissions that the server has under that client."""

import os
from pathlib import Path
from typing import NoReturn

import click
from click.core import ParameterSource

option = click.option(
    "--client",
    type=click.Choice(["claude-desktop"], case_sensitive=False),
    help="Use the permissions that macwright has under this client, and not this terminal's.",
)


def rerun(client_name: str) -> NoReturn:
    """Run the current command again, started as this client starts the server, and exit as it does."""
    import subprocess

    from macwright.core.errors import ToolError
    from macwright.install.client_permissions import disclaimed_command
    from macwright.install.clients import known_clients
    from macwright.install.registration import read_entry

    client = known_clients(Path.home(), os.environ)[client_name]
    command = disclaimed_command(client, read_entry(client) or {})
    if command is None:
        raise ToolError(
            "unsupported",
            f"macwright cannot be started as {client.title} starts it. That needs {client.title} in an "
            f"Applications folder, and the entry that `macwright install {client_name}` writes.",
            f"Ask {client.title} to call `doctor` instead.",
        )
    context = click.get_current_context()
    status = subprocess.run([*command, str(context.command.name), *_other_options(context)]).returncode
    context.exit(status)


def _other_options(context: click.Context) -> list[str]:
    """Return the options that the user gave, except `--client`."""
    words = []
    for parameter in context.command.params:
        name = str(parameter.name)
        if name == "client" or context.get_parameter_source(name) is not ParameterSource.COMMANDLINE:
            continue
        flag = parameter.opts[-1]
        value = context.params[name]
        if value is True:
            words.append(flag)
        else:
            words += [f"{flag}={each}" for each in (value if parameter.multiple else [value])]
    return words
