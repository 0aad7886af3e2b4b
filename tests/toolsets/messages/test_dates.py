"""`after`, `before` and `during`, and the `range` that comes back."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from macwright.core.cursors import make_cursor, read_cursor
from tests.support import ANN, texts

MARCH_1_TO_5 = {"after": "2026-03-01T00:00:00+01:00", "before": "2026-03-05T23:59:59+01:00"}
_MOMENTS = ("02-28T23:59:59.9", "03-01T00:00", "03-04T12:00", "03-05T23:59:59.9", "03-06T00:00")
READERS = [("messages_search", {}, "cursor"), ("messages_read_chat", {"chat": ANN}, "older")]


@pytest.fixture
def ann(chats):
    chat = chats.chat(ANN)
    for moment in _MOMENTS:
        chats.say(chat, moment[:5], at=datetime.fromisoformat(f"2026-{moment}+01:00"))
    return chat


@pytest.mark.parametrize(("tool", "arguments", "cursor"), READERS)
@pytest.mark.parametrize(
    ("dates", "days", "used"),
    [
        ({"during": "2026-03-01..2026-03-05"}, ["03-01", "03-04", "03-05"], MARCH_1_TO_5),
        (MARCH_1_TO_5, ["03-01", "03-04", "03-05"], MARCH_1_TO_5),
        ({"during": "..2026-03-05", "after": "March 2026"}, ["03-01", "03-04", "03-05"], MARCH_1_TO_5),
        (
            {"after": "2026-03-01", "before": "2026-03-05"},
            ["03-01", "03-04"],
            {**MARCH_1_TO_5, "before": "2026-03-05T00:00:00+01:00"},
        ),
        (
            {"after": "2026-03-05", "before": "2026-03-05"},
            ["03-05"],
            {**MARCH_1_TO_5, "after": "2026-03-05T00:00:00+01:00"},
        ),
    ],
)
def test_the_range_that_was_used_comes_back(ann, client, tool, arguments, cursor, dates, days, used):
    page = client.call(tool, **arguments, **dates)
    assert sorted(texts(page)) == days
    assert page["range"] == used


def test_chats_are_listed_by_period(ann, client):
    assert client.call("messages_list_chats", during="2026-03-04")["total"] == 1
    empty = client.call("messages_list_chats", during="2026-03-03")
    assert empty["total"] == 0
    assert empty["range"]["before"] == "2026-03-03T23:59:59+01:00"
    assert "range" not in client.call("messages_list_chats")


def test_dates_that_exclude_each_other_are_refused(ann, client):
    assert "no time in common" in client.error("messages_search", during="2025", after="2026")["cause"]


@pytest.mark.parametrize(("tool", "arguments", "cursor"), READERS)
def test_a_cursor_keeps_its_range_when_the_words_come_to_mean_another(chats, client, tool, arguments, cursor):
    chat = chats.chat(ANN)
    for hours in (30, 20, 1):
        chats.say(chat, f"{hours}h", at=datetime.now(UTC) - timedelta(hours=hours))
    first = client.call(tool, **arguments, after="24h", limit=1)
    for again in ({"after": "10h"}, {}):  # `10h` is what `24h` would mean 14 hours later.
        rest = client.call(tool, **arguments, **again, cursor=first[cursor])
        assert texts(rest) == ["20h"]
        assert rest["range"] == first["range"]


def test_a_cursor_from_before_ranges_were_kept_still_works(ann, client):
    position, _ = read_cursor(
        "search", client.call("messages_search", during="2026-03", limit=2)["cursor"], 2
    )
    rest = client.call("messages_search", after="2026-03-01", cursor=make_cursor("search", position))
    assert texts(rest) == ["03-04", "03-01"]


def test_the_commands_take_a_period_and_say_what_it_was(ann, run, home):
    during = ("--during", "Mar 1..Mar 5 2026")
    shown = run("messages", "search", *during).stdout
    assert "from Sun 2026-03-01 00:00:00 to Thu 2026-03-05 23:59:59" in shown
    summary = json.loads(run("messages", "export", *during, "--json", "-o", home / "all.jsonl").stdout)
    assert summary["exported"] == 3
    assert summary["range"] == MARCH_1_TO_5
