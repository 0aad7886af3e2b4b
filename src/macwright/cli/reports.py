"""The commands `doctor` and `journal`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from macwright.cli import as_client, options

if TYPE_CHECKING:
    from macwright.core.doctor import PermissionRequest

PERMISSION_SLUGS = ("full-disk-access", "accessibility", "screen-recording", "automation")


@click.command()
@options.as_json
@options.source
@options.fleet
@click.option(
    "--open",
    "permission_slug",
    type=click.Choice(PERMISSION_SLUGS, case_sensitive=False),
    help="Open this permission's pane in System Settings.",
)
@click.option(
    "--request",
    type=click.Choice(("all", *PERMISSION_SLUGS), case_sensitive=False),
    help="Make macOS ask for this permission, or for all that are missing.",
)
@click.option(
    "--permissions", "only_permissions", is_flag=True, help="Check every permission, and nothing else."
)
@as_client.option
def doctor(
    as_json: bool,
    permission_slug: str | None,
    request: "PermissionRequest | None",
    only_permissions: bool,
    client: str | None,
    **flags: Any,
) -> None:
    """Check what is ready, and say how to fix what is not. Only --request makes macOS ask for anything."""
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.reports import show_doctor, show_permissions
    from macwright.core.context import CallContext
    from macwright.core.doctor import doctor as doctor_tool
    from macwright.install.doctor import registered_clients
    from macwright.macos import permissions
    from macwright.macos.permission_requests import open_settings_pane

    if client:
        as_client.rerun(client)
    with open_runner(flags, native=True) as runner:
        app = runner.app
        if permission_slug:
            permission = permissions.permission_named(permission_slug)
            open_settings_pane(permission, app.environment.programs, CallContext())
            return
        if request or only_permissions:
            if request:
                statuses = app.check_permissions(request, CallContext())
            else:
                statuses = permissions.report(permissions.PERMISSIONS, app.environment.is_granted)
            if as_json:
                show_json(statuses)
            else:
                show_permissions(statuses)
            return
        report = runner.data(doctor_tool)
    clients = [] if flags["demo"] else registered_clients(Path.home(), os.environ)
    if as_json:
        show_json({**report, "clients": clients})
    else:
        show_doctor(report, clients)
    if not report["ok"]:
        click.get_current_context().exit(1)


@click.command()
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1, 10**9),
    default=20,
    show_default=True,
    help="How many entries to show.",
)
@options.as_json
def journal(limit: int, as_json: bool) -> None:
    """Show the latest calls that changed something, or tried to."""
    from collections import deque

    from macwright.cli.output import show_json
    from macwright.cli.views.reports import show_journal
    from macwright.core.folders import Folders
    from macwright.core.journal import Journal

    call_journal = Journal(Folders.find(os.environ).state)
    entries = list(deque(call_journal.entries(), maxlen=limit))
    if as_json:
        show_json({"entries": entries, "damaged_lines": call_journal.damaged_lines})
    else:
        show_journal(entries, call_journal.path)
        if call_journal.damaged_lines:
            click.echo(f"Damaged lines skipped: {call_journal.damaged_lines:,}.", err=True)
