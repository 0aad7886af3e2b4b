"""`doctor`, `selftest` and `journal`."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from macwright.cli import options
from macwright.core.files import expand_home, write_private

PANES = ("full-disk-access", "accessibility", "screen-recording", "automation")


@click.command()
@options.as_json
@options.source
@options.fleet
@click.option("--open", "pane", type=click.Choice(PANES, case_sensitive=False), help="Open a settings pane.")
def doctor(as_json: bool, pane: str | None, **flags: Any) -> None:
    """Check what is ready, and say how to mend what is not. It makes macOS ask for nothing."""
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.reports import show_doctor
    from macwright.macos.permissions import PERMISSIONS, open_pane

    with open_runner(flags, native=True) as session:
        if pane:
            permission = next(each for each in PERMISSIONS if each.slug == pane)
            open_pane(permission, session.app.environment.programs)
            return
        report = session.data("doctor") | {"clients": [] if flags["demo"] else _registered_clients()}
    (show_json if as_json else show_doctor)(report)
    click.get_current_context().exit(0 if report["ok"] else 1)


def _registered_clients() -> list[dict[str, str]]:
    from macwright.core.errors import ToolError
    from macwright.install.clients import known_clients
    from macwright.install.registration import registered

    found = []
    for name, client in known_clients(Path.home(), os.environ).items():
        with suppress(ToolError, OSError):  # Another program's file is not ours to judge.
            if entry := registered(client):
                command = str(entry.get("command", ""))
                is_gone = (
                    command and "$" not in command and not shutil.which(command)
                )  # Clients fill in `${…}`.
                remedy = (
                    {"remedy": f"Its command is gone. Run `macwright install {name}`."} if is_gone else {}
                )
                found.append({"name": client.title, "host_app": client.host_app or "its terminal", **remedy})
    return found


@click.command()
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Where to write the report.")
@options.as_json
def selftest(output: str | None, as_json: bool) -> None:
    """Try what only a Mac can run, sending nothing and changing nothing of yours.

    It opens a small window and types into it, so keep your hands off for a minute. The report holds no
    names, texts or paths, and is safe to paste into a bug.
    """
    from macwright.cli.output import show_json
    from macwright.cli.views.reports import show_check
    from macwright.core.folders import Folders
    from macwright.selftest import report, runner

    if output:
        expand_home(output).absolute().touch()  # Better to fail now than after the checks.
    outcomes = []
    for outcome in runner.run_checks():
        outcomes.append(outcome)
        show_check(outcome.name, outcome.status, outcome.detail)
    page = report.as_markdown(outcomes)
    if output:
        (path := expand_home(output).absolute()).write_text(page, encoding="utf-8")
    else:
        path = write_private(Folders.find(os.environ).cache / "selftest.md", page.encode())
    has_failed = any(each.status == "failed" for each in outcomes)
    if as_json:
        show_json(
            {"ok": not has_failed, "checks": [each._asdict() for each in outcomes], "report": str(path)}
        )
    else:
        click.echo(f"\n{report.tally(outcomes)}. The report is in {path}")
    click.get_current_context().exit(int(has_failed))


@click.command()
@click.option("-n", "--limit", type=click.IntRange(1, 10**9), default=20, show_default=True, help="How many.")
@options.as_json
def journal(limit: int, as_json: bool) -> None:
    """Show the latest calls that changed something, or tried to."""
    from collections import deque

    from macwright.cli.output import show_json
    from macwright.cli.views.reports import show_journal
    from macwright.core.folders import Folders
    from macwright.core.journal import Journal

    record = Journal(Folders.find(os.environ).state)
    entries = list(deque(record.entries(), limit))
    if as_json:
        show_json({"entries": entries})
    else:
        show_journal(entries, record.path)
