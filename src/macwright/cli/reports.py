"""The commands `doctor`, `selftest` and `journal`."""

import os
from pathlib import Path
from typing import Any

import click

from macwright.cli import options
from macwright.core.files import expand_home, write_private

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
def doctor(as_json: bool, permission_slug: str | None, **flags: Any) -> None:
    """Check what is ready, and say how to fix what is not. It does not make macOS ask for a permission."""
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.reports import show_doctor
    from macwright.core.doctor import doctor as doctor_tool
    from macwright.install.doctor import registered_clients
    from macwright.macos.permissions import PERMISSIONS, open_settings_pane

    with open_runner(flags, native=True) as runner:
        if permission_slug:
            permission = next(each for each in PERMISSIONS if each.slug == permission_slug)
            open_settings_pane(permission, runner.app.environment.programs)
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
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Where to write the report.")
@options.as_json
def selftest(output: str | None, as_json: bool) -> None:
    """Try what only a Mac can run, sending nothing and changing nothing of yours.

    It opens a small window and types into it, so leave the keyboard and mouse alone for a minute. The
    report holds no names, texts or paths, and is safe to paste into a bug report.
    """
    from macwright.cli.output import show_json
    from macwright.cli.views.reports import show_check
    from macwright.core.folders import Folders
    from macwright.selftest import report, runner

    path = expand_home(output).absolute() if output else None
    if path:
        path.touch()  # Better to fail now than after the checks.
    results = []
    for result in runner.run_checks():
        results.append(result)
        show_check(result.name, result.status, result.detail)
    markdown = report.as_markdown(results)
    if path:
        path.write_text(markdown, encoding="utf-8")
    else:
        path = write_private(Folders.find(os.environ).cache / "selftest.md", markdown.encode())
    has_failed = any(result.status == "failed" for result in results)
    if as_json:
        checks = [result._asdict() for result in results]
        show_json({"ok": not has_failed, "checks": checks, "report": str(path)})
    else:
        click.echo(f"\n{report.summary(results)}. The report is in {path}")
    if has_failed:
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
