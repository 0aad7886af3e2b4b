"""The selftest's checks on Notes, with a stand-in for what scripting says."""

from contextlib import closing

import pytest

from macwright.demo.notes.blobs import Run
from macwright.demo.notes.note_store import STORE_PATH, STORE_UUID, NoteWriter
from macwright.selftest import notes_checks
from macwright.selftest.worker import open_session, run_check
from tests.support import at
from tests.toolsets.scripts.conftest import Osascript


@pytest.mark.parametrize(
    ("differences", "expected"),
    [
        ({}, "The ids, text and dates of 1."),
        ({"text": "Hush\nHushhush and more"}, "A note lacks text that scripting gives."),
        ({"modified": "2026-03-01T14:00:00+01:00"}, "A note's date differs."),
        ({"id": "another"}, "An id leads to another note."),
    ],
)
def test_selftest_compares_notes_with_scripting(home, tmp_path, monkeypatch, differences, expected):
    with closing(NoteWriter(home / STORE_PATH)) as store:
        folder = store.folder("Notes")
        note = store.note(folder, "Hush", "Hush", Run("hush", weight=1), store.tag("tag"), at=at(0))
        store.set_body(store.note(folder, "Damaged"), b"damage")
    osascript = Osascript(home)
    scripted = {"id": f"x-coredata://{STORE_UUID}/ICNote/p{note}", "modified": "2026-03-01T13:00:00+01:00"}
    osascript.prints({**scripted, "text": "Hush\nHushhush\ufffc", **differences})
    monkeypatch.setenv("MACWRIGHT_OSASCRIPT", str(osascript.path))
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "scripts, notes")
    with open_session(tmp_path) as session:
        details = [run_check(check).detail for check in notes_checks.checks(session)]
    assert details == ["1 of 2 do not.", expected]
