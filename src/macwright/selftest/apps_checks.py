"""Timed runs of the recipes that read Apple's apps. They report only counts and times."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from macwright.app import App
from macwright.selftest.checks import Check, Session, expect, run_recipe

_LIMIT = 5


class _Read(NamedTuple):
    app_name: str
    recipe_id: str
    list_key: str
    inputs: dict[str, Any]


_READS = (
    _Read("Calendar", "calendar_list_events", "events", {}),
    _Read("Mail", "mail_list_messages", "messages", {}),
    _Read("Reminders", "reminders_list", "reminders", {}),
    _Read("Notes", "notes_list", "notes", {}),
    _Read("Contacts", "contacts_find", "contacts", {"name": "an"}),
)


def checks(session: Session) -> Iterator[Check]:
    for read in _READS:
        yield Check(f"A recipe reads {read.app_name}", partial(_time, session.app, read), is_private=True)


def _time(app: App, read: _Read) -> str:
    started_at = time.monotonic()
    result = run_recipe(app, read.recipe_id, limit=_LIMIT, **read.inputs)
    seconds = time.monotonic() - started_at
    expect(isinstance(result.get(read.list_key), list), f"It returned no list of {read.list_key}.")
    return f"{len(result[read.list_key])} read in {seconds:.1f} s."
