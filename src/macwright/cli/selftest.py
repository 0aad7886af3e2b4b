"""The command `selftest`."""

import json
import os
from contextlib import closing
from pathlib import Path

import click

from macwright.cli import as_client, options
from macwright.core.files import expand_home, open_private, write_private
from macwright.selftest.results import GROUPS, verdict


@click.command()
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False), help="Where to write the report, or the tree."
)
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(GROUPS, case_sensitive=False),
    help="Run only this group of checks. It can be repeated.",
)
@click.option("--strict", is_flag=True, help="Exit with 1 if a check is skipped, too.")
@click.option(
    "--save-tree",
    metavar="APP",
    help="Run no checks, and save the accessibility tree of this app's window, without its text.",
)
@click.option(
    "--window", metavar="TITLE", help="With --save-tree: the window's title or id, if not the front one."
)
@click.option("--keep-text", is_flag=True, help="With --save-tree: keep the text, which may be private.")
@as_client.option
@options.as_json
def selftest(
    output: str | None,
    only: tuple[str, ...],
    strict: bool,
    save_tree: str | None,
    window: str | None,
    keep_text: bool,
    client: str | None,
    as_json: bool,
) -> None:
    """Try what only a Mac can run, sending nothing and changing nothing of yours.

    It reads from Calendar, Mail, Reminders, Notes and Contacts, and macOS asks about each the first time.
    Then it types into a window of its own, so leave the keyboard and mouse alone. The report holds no names,
    texts or paths, and is safe to paste into a bug report.
    """
    if save_tree is None and (window or keep_text):
        raise click.UsageError("--window and --keep-text need --save-tree APP.")
    if save_tree is not None and (only or strict):
        raise click.UsageError("--save-tree runs no checks, so leave out --only and --strict.")
    if save_tree is not None and not save_tree.strip():
        raise click.UsageError("--save-tree needs an app's name or bundle id.")
    if client:
        as_client.rerun(client)
    path = expand_home(output).absolute() if output else None
    if save_tree:
        _save_tree(save_tree.strip(), window, path, keep_text=keep_text, as_json=as_json)
    else:
        _run_checks(only, path, strict=strict, as_json=as_json)


def _run_checks(only: tuple[str, ...], path: Path | None, *, strict: bool, as_json: bool) -> None:
    from macwright.app import load_settings
    from macwright.cli.output import show_json
    from macwright.cli.views.reports import show_check
    from macwright.core.folders import Folders
    from macwright.selftest import report, runner

    # Wrong settings, and a report that cannot be written, are better found before the checks.
    load_settings({})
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


def _save_tree(app: str, window: str | None, path: Path | None, *, keep_text: bool, as_json: bool) -> None:
    from macwright.app import open_app
    from macwright.cli.output import show_json
    from macwright.selftest.saved_tree import read_tree

    with open_app({}, native=True) as opened:
        raw = read_tree(opened.environment, app, window, keep_text=keep_text)
    content = json.dumps(raw.document, indent=1).encode() + b"\n"
    if path:
        with open(path, "wb", opener=open_private) as file:
            file.write(content)
    else:
        path = write_private(opened.environment.folders.cache / "tree.json", content)

    if as_json:
        show_json(
            {"tree": str(path), "elements": raw.elements, "left_out": raw.left_out, "has_text": keep_text}
        )
        return
    text = "with their text, so read it before you share it" if keep_text else "without their text"
    click.echo(f"{path} has {raw.elements:,} elements, {text}.")
    if raw.left_out:
        click.echo(f"{raw.left_out:,} more were left out, since the tree is very large.")
