"""Storing, listing and replaying traces, and finding their elements again."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import macwright
from macwright.agent.locators import locate, make_locator
from macwright.agent.observation import ActionTarget, AgentObservation
from macwright.agent.redaction import Redactor
from macwright.core.files import write_private
from macwright.gui.driver.accessibility import Node
from macwright.gui.observe.outline import OutlineItem
from macwright.gui.observe.outline_format import parse_outline
from tests.agent.scripted_model import decide

VERSION_1 = Path(__file__).with_name("version_1")


def test_runs_are_private_and_the_failed_can_be_listed(do, run):
    good = do(decide("done", target="Moments"), demo=True, apps="WeChat")
    bad = do(decide("give_up", text="No \x1b[2J way"), demo=True, apps="WeChat")
    modes = {path.stat().st_mode & 0o777 for path in bad.trace.iterdir()}
    assert (modes, bad.trace.stat().st_mode & 0o777) == ({0o600}, 0o700)
    assert [each["id"] for each in json.loads(run("trace", "list", "--json").stdout)["traces"]] == [
        bad.id,
        good.id,
    ]
    (good.trace / "trace.json").write_text("{")
    listed = run("trace", "list", "--failed")
    assert f"{bad.id}  gave up" in listed.stdout
    assert "No \\x1b[2J way" in listed.stdout
    assert "is not a valid trace" in listed.stderr


def test_a_trace_of_format_1_opens_and_replays(run, tmp_path):
    assert macwright.replay(VERSION_1).ok
    run("trace", "open", VERSION_1 / "trace.json", "-o", tmp_path / "page.html")
    assert "Badminton" in (tmp_path / "page.html").read_text()
    assert "exists" in run("trace", "open", "last", "-o", tmp_path / "page.html", status=1).stderr


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"version": 1', '"version": 2', "Update macwright"),
        ('"1.png"', '"../../secret.png"', "not a valid trace"),
        ('"task"', '"tusk"', "`task` is required"),
        ('"frame"', '"fame"', "not a valid trace"),
    ],
)
def test_a_trace_that_cannot_be_trusted_is_refused(tmp_path, old, new, expected):
    (tmp_path / "trace.json").write_text((VERSION_1 / "trace.json").read_text().replace(old, new))
    with pytest.raises(macwright.ToolError, match=expected):
        macwright.replay(tmp_path)


def test_a_replay_stops_before_acting_where_an_element_is_missing(tmp_path):
    edited = (VERSION_1 / "trace.json").read_text().replace('"name": "Search"', '"name": "Find"')
    (tmp_path / "copy.json").write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    run = macwright.replay(tmp_path / "copy.json", patience=0)
    assert (run.status, run.steps) == ("different", 0)
    assert "text_area “Find”" in run.message


def test_a_path_that_leads_nowhere_is_no_trace():
    with pytest.raises(macwright.ToolError, match="There is no trace"):
        macwright.replay("~no-such-user/trace.json")


def test_replaying_a_replay_repeats_the_run_itself(folders):
    original = json.loads((VERSION_1 / "trace.json").read_text())
    del original["steps"][0]
    original["steps"][0]["decision"]["target"] = "Squash"
    again = original | {"id": "20270101-000000-aaaa", "replay_of": original["id"], "steps": []}
    for trace in (original, again):
        write_private(folders.state / "traces" / trace["id"] / "trace.json", json.dumps(trace).encode())
    assert "“Squash” is not on the screen" in macwright.replay("last", patience=0).message


def rows(*names, left=0):
    lines = (
        f'e{at}1 "{name}" @{left},{at * 30},80,20\ne{at}2 button "Delete" @{left + 90},{at * 30},50,20'
        for at, name in enumerate(names, 1)
    )
    return AgentObservation(elements=parse_outline("\n".join(lines)))


@pytest.mark.parametrize(
    ("before", "now", "ref"),
    [
        (["Ann", "Bob"], ["Cat", "Dan", "Bob", "Ann"], "e32"),
        (["Ann", "Bob"], ["Bob"], "e12"),
        (["Bob"], ["Ann", "Bob"], "e22"),
        (["Ann", "Bob"], ["Ann"], None),
        (["Bob"], ["Ann"], None),
        (["Ann", "Bob"], ["Bob", "Bob"], None),
    ],
)
def test_a_rows_button_goes_by_its_row(before, now, ref):
    recorded = rows(*before)
    found = locate(make_locator(ActionTarget(recorded.elements[-1]), recorded), rows(*now, left=200))
    assert (found and found.element.ref) == ref


@pytest.mark.parametrize(
    ("before", "now", "is_found"),
    [
        pytest.param(
            'e1 "Bob" @0,0,80,20\ne2 button "Delete" @90,0,50,20',
            'e1 "Bob" @0,0,80,20\ne3 "Ann" @0,30,80,20\ne2 button "Delete" @90,30,50,20',
            False,
            id="the only button has gone to another row",
        ),
        pytest.param(
            'e1 list @0,0,80,99\n e3 "Ann: Hi" @0,0,80,20\ne2 button "Send" @90,0,50,20',
            'e1 list @0,0,80,99\n e3 "Bob: Yes" @0,0,80,20\ne2 button "Send" @90,0,50,20',
            True,
            id="a sidebar has changed",
        ),
        ('e1 "10:30"', 'e1 "11:00"', False),
        ('e1 button "Book 10:30"', 'e1 button "Book 11:00"', False),
        ('e1 "Ann: Hi 10:30"', 'e1 "Ann: Hi 11:00"', True),
    ],
)
def test_which_changes_keep_a_locator_from_matching(before, now, is_found):
    recorded = AgentObservation(elements=parse_outline(before))
    locator = make_locator(ActionTarget(recorded.elements[-1]), recorded)
    assert bool(locate(locator, AgentObservation(elements=parse_outline(now)))) == is_found


@given(st.text(max_size=40), st.text(min_size=1, max_size=40), st.sampled_from([(), ("focused", "checked")]))
def test_any_line_of_an_outline_is_read_back(name, value, states):
    line = OutlineItem(Node("slider", name, value, states=states), 0, "", "e7").line()
    [element] = parse_outline(f"  {line} @-1,2,3,4")
    expected = name, "" if value.strip() == name else value, states, 2, (-1, 2, 3, 4)
    assert (element.name, element.value, element.states, element.depth, element.frame) == expected


def test_a_short_password_is_hidden_without_spoiling_other_words():
    redactor = Redactor({})
    assert [redactor.add_password(each) for each in ("or", 'password "1"')] == [
        "[password 1]",
        "[password 2]",
    ]
    text = 'Word or "password \\"1\\"" [password 1]'
    assert redactor.redact(text) == 'Word [password 1] "[password 2]" [password 1]'
