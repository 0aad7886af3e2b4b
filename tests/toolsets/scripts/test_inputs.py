"""A recipe's inputs as clients and people send them."""

import json
from datetime import UTC, datetime

import pytest

RECIPE = """---
title: Echo
effect: outward
recipients: []
parameters:
  level: {type: integer, optional: true, min: 1}
  loud: {type: boolean, default: "true"}
  note: {optional: true}
  tags: {type: list of text, optional: true}
  to: {type: list of email, optional: true}
  rows: {type: table, optional: true}
  when: {type: date, optional: true}
  start_date: {type: date, optional: true, tense: planned}
  end_date: {type: date, optional: true, tense: planned}
  due: {type: date, optional: true, tense: planned}
---
```javascript
function main(input) { return input; }
```
"""
LEFT_OUT = {"loud": True}


@pytest.fixture
def echo(connect, home):
    (home / "kb/mine").mkdir(parents=True)
    (home / "kb/mine/echo.md").write_text(RECIPE)
    return connect(local_kb_path=home / "kb")


def understood(client, inputs, **arguments):
    preview = client.call("execute_script", kb_script_id="mine_echo", input_data=inputs, **arguments)[
        "preview"
    ]
    return {name: value for name, value in preview["inputs"].items() if value is not None}


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ('{"level": 30}', {"level": 30}),
        (json.dumps('{"level": 30}'), {"level": 30}),
        ({"level": "30", "loud": "False"}, {"level": 30, "loud": False}),
        ({"tags": '["a", "b"]', "to": '["a@example.com"]'}, {"tags": ["a", "b"], "to": ["a@example.com"]}),
        ({"tags": "[draft]", "rows": "[[1, 2]]"}, {"tags": ["[draft]"], "rows": [[1, 2]]}),
        ({"note": 2026}, {"note": "2026"}),
        ({"note": ""}, {"note": ""}),
        ({"note": "null"}, {"note": "null"}),
        ({"level": 0, "loud": "", "to": "null", "rows": [], "when": "", "toolCallId": "1"}, {}),
        ("", {}),
    ],
)
def test_inputs_are_read_as_a_tool_would_read_them(echo, inputs, expected):
    assert understood(echo, inputs, script_path="null", arguments="[]") == LEFT_OUT | expected


def test_a_due_date_looks_ahead(echo):
    due = datetime.fromisoformat(understood(echo, {"due": "friday 9am"})["due"])
    assert (due.weekday(), due.hour) == (4, 9)
    assert due >= datetime.now(UTC).replace(second=0, microsecond=0)


def test_an_end_follows_its_start(echo):
    inputs = understood(echo, {"start_date": "2026-03-02 15:00", "end_date": "5pm"})
    assert inputs["end_date"] == "2026-03-02T17:00:00+01:00"


def test_an_age_is_still_in_the_past_where_no_tense_is_declared(echo):
    assert datetime.fromisoformat(understood(echo, {"when": "7d"})["when"]) < datetime.now(UTC)


@pytest.mark.parametrize(
    ("recipe", "inputs", "words"),
    [
        ("mine_echo", {"level": 0}, "at least 1"),
        ("mine_echo", {"level": "30.5"}, "'30.5'"),
        ("mine_echo", {"levle": ""}, "Did you mean `level`?"),
        ("mine_echo", {"when": "friday 9am"}, "write the whole date"),
        ("mine_echo", {"due": "none"}, "not a time"),
        ("mine_echo", '{"note": "\\ud800"}', "`input_data`"),
        ("calendar_create_event", {"title": "a", "start_date": "2h"}, "`+2h` or `2h ago`"),
        ("reminders_create", {"title": "a", "due_date": "2h"}, "`+2h` or `2h ago`"),
    ],
)
def test_what_is_wrong_or_unclear_is_refused(echo, recipe, inputs, words):
    error = echo.error("execute_script", kb_script_id=recipe, input_data=inputs)
    assert words in f"{error['cause']} {error['remedy']}"


def test_a_filler_does_not_become_a_title(connect, osascript):
    inputs = {"reminder": "Milk", "notes": "Oat", "title": "null", "flagged": "null"}
    connect().call("execute_script", kb_script_id="reminders_update", input_data=inputs)
    sent = json.loads(osascript.runs[0]["argv"][0])
    assert (sent["notes"], sent["title"]) == ("Oat", None)
