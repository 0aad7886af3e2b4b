"""`doctor` and `journal`."""

import os
from typing import Any

import click

from macwright.cli import options


@click.command()
@options.as_json
@options.source
@options.fleet
def doctor(as_json: bool, **flags: Any) -> None:
    """Check what is ready, and say how to mend what is not."""
    from macwright.cli.output import show_json
    from macwright.cli.session import open_session
    from macwright.cli.views import show_doctor

    with open_session({**flags, "compat": ""}) as session:
        report = session.data("doctor")
    (show_json if as_json else show_doctor)(report)
    click.get_current_context().exit(0 if report["ok"] else 1)


@click.command()
@click.option("-n", "--limit", type=click.IntRange(1, 10**9), default=20, show_default=True, help="How many.")
@options.as_json
def journal(limit: int, as_json: bool) -> None:
    """Show the latest calls that changed something, or tried to."""
    from collections import deque

    from macwright.cli.output import show_json
    from macwright.cli.views import show_journal
    from macwright.core.journal import Journal
    from macwright.core.settings import Folders

    record = Journal(Folders.find(os.environ).state)
    entries = list(deque(record.entries(), limit))
    if as_json:
        show_json({"entries": entries})
    else:
        show_journal(entries, record.path)
