"""Checks on the user's own notes. They only read, and report only counts."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from macwright.app import App
from macwright.core.limits import LARGEST_MAX_CHARS
from macwright.selftest.checks import Check, Session, Skipped, call_tool, expect, findings_by_key, run_recipe
from macwright.toolsets.notes.results import NoteContent
from macwright.toolsets.notes.tools import notes_read, notes_search

_SAMPLE_SIZE = 50
_SCRIPTED_SAMPLE_SIZE = 3
_SECONDS_APART = 1


def checks(session: Session) -> Iterator[Check]:
    yield Check("The latest notes decode", partial(_check_decoding, session.app), is_private=True)
    yield Check("Notes agree with scripting", partial(_check_against_scripting, session.app), is_private=True)


def _check_decoding(app: App) -> str:
    notes = _latest_notes(app, _SAMPLE_SIZE)
    damaged = sum("cannot be read" in (note.get("note") or "") for note in notes)
    expect(not damaged, f"{damaged} of {len(notes)} do not.")
    return f"{len(notes)} of them."


def _check_against_scripting(app: App) -> str:
    notes = [note for note in _latest_notes(app, _SAMPLE_SIZE) if "text" in note][:_SCRIPTED_SAMPLE_SIZE]
    if not notes:
        raise Skipped("None of the latest has been downloaded.")
    for note in notes:
        scripted = run_recipe(app, "notes_read", note=note["id"])
        expect(scripted.get("id") == note["id"], "An id leads to another note.")
        expect(
            _is_within(scripted.get("text") or "", note["text"]), "A note lacks text that scripting gives."
        )
        expect(_is_same_time(scripted.get("modified"), note.get("modified")), "A note's date differs.")
    return f"The ids, text and dates of {len(notes)}."


def _latest_notes(app: App, count: int) -> list[NoteContent]:
    findings = findings_by_key(app, "notes")  # Skips the check if the store is out of reach.
    expect("note_counts" in findings, f"The store could not be opened: {', '.join(findings)}.")
    ids = [note["id"] for note in call_tool(app, notes_search, limit=count)["notes"] if "locked" not in note]
    if not ids:
        raise Skipped("There are no notes that are not locked.")
    return [call_tool(app, notes_read, id=each, max_chars=LARGEST_MAX_CHARS) for each in ids]


def _is_within(plain: str, markdown: str) -> bool:
    """Whether the Markdown has all the letters and digits in order. It adds addresses, tags and cells."""
    remaining = iter(markdown)
    return all(character in remaining for character in plain if character.isalnum())


def _is_same_time(one: str | None, other: str | None) -> bool:
    if not one or not other:
        return one == other
    return (
        abs((datetime.fromisoformat(one) - datetime.fromisoformat(other)).total_seconds()) <= _SECONDS_APART
    )
