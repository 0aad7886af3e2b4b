"""`install`."""

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from macwright.cli import options
from macwright.cli.serve import serve
from macwright.core.files import expand_home

if TYPE_CHECKING:
    from macwright.install.clients import McpClientConfig
    from macwright.macos.permissions import Permission
    from macwright.macos.process import ProcessRunner

CLIENTS = ("claude-desktop", "claude-code", "cursor", "vscode", "codex", "gemini")
_PATH_OPTIONS = {"local_kb_path": "--local-kb-path", "fleet": "--config", "messages_db": "--db"}


@click.command()
@click.argument("name", metavar="CLIENT", type=click.Choice(CLIENTS, case_sensitive=False))
@click.option("--print", "only_print", is_flag=True, help="Show the entry, and change nothing.")
@click.option("--remove", is_flag=True, help="Take the entry out.")
@click.option("--file", type=click.Path(dir_okay=False), help="Another file than the user's own.")
@options.selection
def install(name: str, only_print: bool, remove: bool, file: str | None, **flags: Any) -> None:
    """Register the server with claude-desktop, claude-code, cursor, vscode, codex or gemini.

    The rest of the client's file is kept, and backed up first. Options for `serve` are passed on; without
    any, those of an earlier entry stay. Only --remove undoes --read-only.
    """
    from dataclasses import replace

    from macwright.app import open_app
    from macwright.install import config_edit, registration
    from macwright.install.clients import known_clients

    if only_print and remove:
        raise click.UsageError("Give either --print or --remove.")
    client = known_clients(Path.home(), os.environ)[name]
    client = replace(client, file=expand_home(file).absolute()) if file else client
    if remove:
        change = registration.unregister(client)
        click.echo(f"{'Removed from' if change.was_made else 'It was not in'} {client.file}.")
    else:
        earlier = None if only_print else registration.registered(client)
        entry = registration.new_entry(client, _serve_options(flags), earlier)
        # As the client will start it, so that a wrong option fails here, in plain sight.
        flags = serve.make_context("serve", list(map(str, entry["args"][1:])), resilient_parsing=True).params
        with open_app(flags, demo=flags["demo"]) as app:
            needed = [] if flags["demo"] else app.permissions
            programs = app.environment.programs
        if only_print:
            click.echo(f"For {client.file}:", err=True)
            click.echo(config_edit.with_entry("", client, entry), nl=False)
            return
        change = registration.register(client, entry)
        click.echo(f"{'Registered' if change.was_made else 'Already registered'} in {client.file}:")
        click.echo(f"  {shlex.join([entry['command'], *map(str, entry['args'])])}")
    if change.backup:
        click.echo(f"The file as it was is in {change.backup}.")
    if not remove:
        _guide(client, needed, programs)


def _serve_options(flags: dict[str, Any]) -> list[str]:
    given = [f"--{name.replace('_', '-')}" for name in ("read_only", "demo") if flags[name]]
    for name in (name for name in ("toolsets", "compat") if flags[name] is not None):
        given += [f"--{name}", flags[name]]
    for name in (name for name in _PATH_OPTIONS if flags[name]):
        given += [_PATH_OPTIONS[name], str(expand_home(flags[name]).absolute())]
    return given


def _guide(client: "McpClientConfig", needed: "list[Permission]", programs: "ProcessRunner") -> None:
    from macwright.macos import permissions

    host = client.host_app or f"the terminal that runs {client.title}"
    if needed:
        click.echo(f"\nOn a Mac, {host} needs these, in System Settings > Privacy & Security:")
    for permission in needed:
        click.echo(f"  {permission.name:18}{permission.purpose}.")
    panes = [each for each in needed if each != permissions.AUTOMATION]
    if panes and programs.has("open") and sys.stdin.isatty():
        click.echo("\nIf macOS offers to quit and reopen the app, choose Later.")
        for permission in panes:
            if click.confirm(f"Open the {permission.name} pane?", default=True):
                permissions.open_pane(permission, programs)
    elif panes:
        click.echo(f"`macwright doctor --open {panes[0].slug}` opens a pane.")
    if variables := sorted(name for name in os.environ if name.startswith("MACWRIGHT_")):
        click.echo(f"\n{client.title} may not see {', '.join(variables)}. Prefer config.toml.")
    click.echo(
        f"\nThen quit and reopen {host if needed else client.title}, once, and ask it to call `doctor`."
    )
