"""The command `selftest`."""

import os
from contextlib import closing

import click

from macwright.cli import as_client, options
from macwright.core.files import expand_home, write_private
from macwright.selftest.results import GROUPS, verdict


@click.command()
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Where to write the report.")
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(GROUPS, case_sensitive=False),
    help="Run only this group of checks. It can be repeated.",
)
@click.option("--strict", is_flag=True, help="Exit with 1 if a check is skipped, too.")
@as_client.option
@options.as_json
def selftest(
    output: str | None, only: tuple[str, ...], strict: bool, client: str | None, as_json: bool
) -> None:
    """Try what only a Mac can run, sending nothing and changing nothing of yours.

    It reads from Calendar, Mail, Reminders, Notes and Contacts, and macOS asks about each the first time.
    Then it types into a window of its own, so leave the keyboard and mouse alone. The report holds no names,
    texts or paths, and is safe to paste into a bug report.
    """
    from macwright.app import load_settings
    from macwright.cli.output import show_json
    from macwright.cli.views.reports import show_check
    from macwright.core.folders import Folders
    from macwright.selftest import report, runner

    if client:
        as_client.rerun(client)
    # Wrong settings, and a report that cannot be written, are better found before the checks.
    load_settings({})
    path = expand_home(output).absolute() if output else None
    if path:
        path.touch()

    groups = [group for group in GROUPS if group in only or not only]
    results = []
    with closing(runner.run_checks(groups)) as checks:
        for result in checks:
            results.append(result)
            show_check(result.name, result.status, result.detail)
    markdown = report.as_markdown(results, groups)
    if path:
        path.write_text(markdown, encoding="utf-8")
    else:
        path = write_private(Folders.find(os.environ).cache / "selftest.md", markdown.encode())

    outcome = verdict(results)
    is_ok = outcome == "passed" or (outcome == "incomplete" and not strict)
    if as_json:
        rows = [result._asdict() for result in results]
        show_json({"ok": is_ok, "verdict": outcome, "checks": rows, "report": str(path)})
    else:
        click.echo(f"\n{report.summary(results)}. The report is in {path}")
    if not is_ok:
        click.get_current_context().exit(1)
