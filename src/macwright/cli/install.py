"""The command `install`, which registers the server with an MCP client."""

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
    from macwright.install.client_permissions import Grantee
    from macwright.install.clients import McpClientConfig
    from macwright.install.config_edit import ServerEntry
    from macwright.install.registration import ConfigChange
    from macwright.macos.permissions import Permission
    from macwright.macos.process import ProcessRunner

CLIENTS = ("claude-desktop", "claude-code", "cursor", "vscode", "codex", "gemini")
_PATH_OPTIONS = {"local_kb_path": "--local-kb-path", "fleet": "--config", "messages_db": "--db"}


@click.command()
@click.argument("name", metavar="CLIENT", type=click.Choice(CLIENTS, case_sensitive=False))
@click.option("--print", "only_print", is_flag=True, help="Show the entry, and change nothing.")
@click.option("--remove", is_flag=True, help="Remove the entry, and the skill.")
@click.option("--skill", is_flag=True, help="Install a skill for the command line, instead of the server.")
@click.option("--file", type=click.Path(dir_okay=False), help="Edit this file instead of the client's own.")
@options.selection
def install(name: str, only_print: bool, remove: bool, skill: bool, file: str | None, **flags: Any) -> None:
    """Register the server with claude-desktop, claude-code, cursor, vscode, codex or gemini.

    The rest of the client's file is kept, and backed up first. Options for `serve` are passed on; without
    any, those of an earlier entry stay. Only --remove undoes --read-only.
    """
    from dataclasses import replace

    from macwright.cli.install_skill import remove_skill
    from macwright.install.clients import known_clients

    if only_print and remove:
        raise click.UsageError("Give either --print or --remove.")
    client = known_clients(Path.home(), os.environ)[name]
    if file:
        path = expand_home(file).absolute()
        client = replace(client, skill_file=path) if skill else replace(client, file=path, skill_file=None)
    if skill:
        _change_skill(client, _serve_options(flags), only_print=only_print, remove=remove)
    elif remove:
        _remove_entry(client)
        if client.skill_file:
            remove_skill(client.skill_file, mention_absence=False)
    else:
        _add_entry(client, _serve_options(flags), only_print=only_print)


def _change_skill(
    client: "McpClientConfig", serve_options: list[str], *, only_print: bool, remove: bool
) -> None:
    from macwright.cli.install_skill import add_skill, print_skill, remove_skill

    if serve_options:
        raise click.UsageError(f"{serve_options[0]} is for the server. For the skill, set it in config.toml.")
    if client.skill_file is None:
        raise click.UsageError(f"{client.title} reads no skills from a folder. Leave out --skill.")
    if remove:
        remove_skill(client.skill_file, mention_absence=True)
    elif only_print:
        print_skill(client.skill_file)
    else:
        add_skill(client.skill_file, client.title)


def _remove_entry(client: "McpClientConfig") -> None:
    from macwright.install import registration

    change = registration.unregister(client)
    if change.was_made:
        click.echo(f"Removed from {client.file}.")
    else:
        click.echo(f"It was not in {client.file}.")
    _show_backup(change)


def _add_entry(client: "McpClientConfig", serve_options: list[str], *, only_print: bool) -> None:
    from macwright.app import open_app
    from macwright.install import config_edit, registration
    from macwright.install.client_permissions import find_grantee

    existing = None if only_print else registration.read_entry(client)
    entry = registration.new_entry(client, serve_options, existing)
    arguments = [str(argument) for argument in entry["args"]]
    # Start the app as the client will, so that a wrong option fails here and not in the client's log.
    flags = serve.make_context("serve", arguments[1:], resilient_parsing=True).params
    with open_app(flags, demo=flags["demo"]) as app:
        needed = [] if flags["demo"] else app.permissions
        readable = {} if flags["demo"] else app.readable
        config_file = app.environment.folders.config_file
        programs = app.environment.programs
    if only_print:
        click.echo(f"For {client.file}:", err=True)
        click.echo(config_edit.with_entry("", client, entry), nl=False)
        return

    change = registration.register(client, entry)
    if change.was_made:
        click.echo(f"Registered in {client.file}:")
    else:
        click.echo(f"Already registered in {client.file}:")
    click.echo(f"  {shlex.join([entry['command'], *arguments])}")
    _show_backup(change)
    if readable:
        _show_readable(readable, config_file)
    if needed:
        grantee = find_grantee(client, entry)
        _show_permissions(client, grantee, needed)
        missing = [permission for permission in needed if permission.name not in (grantee.granted or ())]
        _offer_to_request(client, entry, missing, programs)
    _show_next_steps(client, needs_permissions=bool(needed))


def _serve_options(flags: dict[str, Any]) -> list[str]:
    """Turn parsed flags back into options. Paths become absolute, since a client may start anywhere."""
    words = []
    if flags["read_only"]:
        words.append("--read-only")
    if flags["demo"]:
        words.append("--demo")
    for name in ("toolsets", "compat"):
        if flags[name] is not None:
            words += [f"--{name}", flags[name]]
    for name, option in _PATH_OPTIONS.items():
        if flags[name]:
            words += [option, str(expand_home(flags[name]).absolute())]
    return words


def _show_backup(change: "ConfigChange") -> None:
    if change.backup:
        click.echo(f"A backup of the file is in {change.backup}.")


def _show_readable(readable: dict[str, str], config_file: Path) -> None:
    click.echo("\nOnce it has Full Disk Access, an agent can read these with no further prompt:")
    for name, contents in readable.items():
        click.echo(f"  {name:18}{contents[0].upper()}{contents[1:]}.")
    click.echo(f'To turn one off, put disabled_toolsets = ["{list(readable)[-1]}"] in {config_file}.')
    click.echo('There, hide = ["Work"] hides an account, a mailbox or a folder of that name.')


def _show_permissions(client: "McpClientConfig", grantee: "Grantee", needed: "list[Permission]") -> None:
    click.echo(f"\nOn a Mac, {grantee.description} needs these, in System Settings > Privacy & Security:")
    for permission in needed:
        state = " Granted." if permission.name in (grantee.granted or ()) else ""
        click.echo(f"  {permission.name:18}{permission.purpose}.{state}")
    if client.disclaimer_paths:
        click.echo(f"Granting them to {client.title} does not help: its servers do not get its permissions.")
    if grantee.warning:
        click.echo(grantee.warning)


def _offer_to_request(
    client: "McpClientConfig", entry: "ServerEntry", missing: "list[Permission]", programs: "ProcessRunner"
) -> None:
    """Go through the permissions with the user, raising a prompt only if it is about the right program."""
    import subprocess

    from macwright.core.context import CallContext
    from macwright.install.client_permissions import disclaimed_command
    from macwright.macos.permission_requests import open_settings_pane
    from macwright.macos.permissions import AUTOMATION

    # Automation cannot be granted ahead of time: macOS asks for each app on first use.
    grantable = [permission for permission in missing if permission != AUTOMATION]
    if not (grantable and programs.has("open") and sys.stdin.isatty()):
        return
    command = disclaimed_command(client, entry) if client.host_app else [entry["command"]]
    click.echo("\nIf macOS offers to quit and reopen an app, choose Later.")
    for permission in grantable:
        if not click.confirm(f"Set up {permission.name} now?", default=True):
            continue
        if command:
            subprocess.run([*command, "doctor", "--request", permission.slug], stdin=subprocess.DEVNULL)
        else:
            open_settings_pane(permission, programs, CallContext())
            click.echo("Turn on the program that is named above. If it is not listed, add it with +.")


def _show_next_steps(client: "McpClientConfig", *, needs_permissions: bool) -> None:
    if variables := sorted(name for name in os.environ if name.startswith("MACWRIGHT_")):
        click.echo(f"\n{client.title} may not see {', '.join(variables)}. Prefer config.toml.")
    app_to_restart = client.title
    if needs_permissions:
        app_to_restart = client.host_app or f"the terminal that runs {client.title}"
    click.echo(f"\nThen quit and reopen {app_to_restart}, and ask it to call `doctor`.")
    if needs_permissions:
        click.echo('If a permission is missing, `doctor` with request="all" makes macOS ask for it.')
