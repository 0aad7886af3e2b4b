"""Stored JSON that is nested too deeply: for the parser, or only for the code that walks it afterwards."""

import json
import sqlite3
from contextlib import closing

import pytest

from macwright.core.json_text import MAX_DEPTH, parse_json
from macwright.core.state import StateStore
from tests.cli.in_process import invoke

deep_json = pytest.mark.parametrize(
    "deep", ["[" * 200_000, '{"a":' * 100_000, "[" * 900 + "]" * 900], ids=["lists", "objects", "valid"]
)


def test_the_limit_is_exact():
    deepest = "[" * MAX_DEPTH + "]" * MAX_DEPTH
    assert parse_json(deepest) == json.loads(deepest)
    with pytest.raises(ValueError, match="nested"):
        parse_json(f'{{"a": {deepest}}}')


@deep_json
def test_a_journal_line_is_skipped_and_counted(folders, deep):
    entry = '{"time": "2026-03-01T12:00:00", "tool": "%s", "outcome": "failed", "arguments": %s}'
    folders.state.mkdir(parents=True)
    lines = [entry % ("first", "{}"), deep, "", entry % ("deep", deep), entry % ("last", "{}")]
    (folders.state / "journal.jsonl").write_text("\n".join(lines))
    shown = json.loads(invoke("journal", "--json").stdout)
    assert [each["tool"] for each in shown["entries"]] == ["first", "last"]
    assert shown["damaged_lines"] == 2
    assert "skipped: 2" in invoke("journal").stderr


@deep_json
def test_a_trace_or_a_fleet_file_is_refused(home, deep):
    (home / "deep.json").write_text(f'{{"version": 1, "fleet": [], "more": {deep}}}')
    for command in (["replay"], ["classic", "status", "--config"]):
        assert "nested" in invoke(*command, home / "deep.json", status=1).stderr


@deep_json
def test_a_stored_value_is_forgotten(home, deep):
    store = StateStore(home / "state.db")
    store.set("key", 1, 600)
    with closing(sqlite3.connect(home / "state.db")) as db, db:
        db.execute("UPDATE memo SET value = ?", [deep])
    assert store.get("key") is None
