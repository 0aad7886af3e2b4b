"""The steps that every call goes through, with tools made for the purpose."""

import threading
from contextlib import ExitStack

import pytest

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.journal import Journal
from macwright.core.policy import Policy
from macwright.core.registry import Registry
from macwright.core.settings import Settings
from macwright.core.tool import Effect, Plan, tool
from macwright.core.toolset import Toolset


@tool("Echo", Effect.READ)
def echo(service, call, text: str = "", count: int = 1):
    return {"text": text * count}


@tool("Note", Effect.ACT, loggable=("kind",))
def note(service, call, text: str, kind: str = "plain", size: int = 1):
    return {"outcome": "confirmed"}


@tool("Anything", Effect.ACT, free_form=True)
def anything(service, call):
    return {}


@tool("Either", Effect.OUTWARD, may_only_read=True)
def either(service, call, publish: bool) -> Plan:
    return Plan(Effect.OUTWARD if publish else Effect.READ, lambda: {"done": True}, "Publish?", {})


@tool("Crash", Effect.ACT)
def crash(service, call, after_acting: bool):
    with call.side_effect() as attempt:
        if not after_acting:
            attempt.did_nothing()
    raise KeyError("a private detail")


@tool("Linger", Effect.ACT, lock="one-at-a-time")
def linger(started, call):
    started.set()
    call.sleep(60)


@tool("Overrun", Effect.READ, timeout=0.01)
def overrun(service, call):
    call.sleep(60)


@pytest.fixture
def started():
    return threading.Event()


@pytest.fixture
def make(folders, started):
    def make(*others, **chosen):
        own = Toolset(
            "own", [echo, note, anything, either, crash, linger, overrun], lambda: started, workers=2
        )
        journal = Journal(folders.state, record_text=chosen.get("journal_text", False))
        policy = Policy(Settings(**chosen), folders, folders.config.parent)
        registry = Registry([own, *others], policy, journal, folders.locks)
        cleanup.callback(registry.close)
        return registry

    with ExitStack() as cleanup:
        yield make


def run(registry, name, **arguments):
    return registry.submit(name, arguments, CallContext()).result(30).data


def error_of(registry, name, **arguments):
    with pytest.raises(ToolError) as raised:
        run(registry, name, **arguments)
    return raised.value.as_result()


def test_wrong_names_get_the_nearest_right_one(make):
    assert "Did you mean `text`?" in error_of(make(), "echo", txet="a")["remedy"]
    assert "Did you mean `echo`?" in error_of(make(), "eco")["remedy"]
    assert error_of(make(), "note")["cause"] == "`text` is required."


def test_null_means_left_out_and_a_number_may_stand_for_text(make):
    assert run(make(), "echo", text=12, count=None) == {"text": "12"}


def test_a_result_is_bounded_and_says_so(make):
    result = make().submit("echo", {"text": "ab", "count": 100_000}, CallContext()).result()
    assert 20_000 < len(result.text) <= 40_000
    assert result.data["truncated"]


def test_read_only_lists_and_runs_only_what_can_read(make):
    registry = make(read_only=True)
    assert [tool.name for tool in registry.tools()] == ["echo", "either", "overrun"]
    assert run(registry, "either", publish=False) == {"done": True}
    assert error_of(registry, "either", publish=True, confirm=True)["code"] == "read_only"
    assert error_of(registry, "note", text="a")["code"] == "read_only"


@pytest.mark.parametrize("restriction", [{"outward": "deny"}, {"recipients": []}])
def test_restrictions_turn_off_free_form_tools_unless_turned_back_on(make, restriction):
    assert anything not in make(**restriction).tools()
    assert error_of(make(**restriction), "anything")["code"] == "denied"
    assert run(make(**restriction, allow_free_form=True), "anything") == {}


def test_an_outward_tool_must_plan():
    with pytest.raises(TypeError, match="must return a Plan"):
        tool("Rash", Effect.OUTWARD)(lambda service, call: {})


def test_the_journal_skips_reads_and_keeps_text_out_unless_asked(make, journal, folders):
    run(make(), "echo")
    run(make(), "either", publish=False)
    run(make(), "note", text="secret")
    run(make(journal_text=True), "note", text="secret")
    discreet, full = journal()
    assert discreet["arguments"] == {"text": {"length": 6}, "kind": "plain", "size": 1}
    assert full["arguments"]["text"] == "secret"
    assert (full["version"], full["tool"], full["outcome"], type(full["duration_ms"])) == (
        1,
        "note",
        "confirmed",
        int,
    )
    assert (folders.state / "journal.jsonl").stat().st_mode & 0o777 == 0o600


def test_the_journal_rotates_and_reads_past_a_torn_line(make, journal, folders):
    registry = make(journal_text=True)
    for number in range(7):
        run(registry, "note", text="x" * 3_000_000, size=number)
    with (folders.state / "journal.jsonl").open("a") as file:
        file.write('{"version":1,"id":"to')
    for number in (7, 8):
        run(registry, "note", text="x" * 3_000_000, size=number)
    assert [entry["arguments"]["size"] for entry in journal()] == [2, 3, 4, 5, 6, 7, 8]


def test_nothing_is_done_that_cannot_be_journalled(make, folders, started):
    (folders.state / "journal.jsonl").mkdir(parents=True)
    assert error_of(make(), "linger")["code"] == "file_error"
    assert not started.is_set()


@pytest.mark.parametrize(("after_acting", "outcome"), [(False, "failed"), (True, "unconfirmed")])
def test_a_fault_of_ours_is_an_error_that_says_whether_it_acted(make, journal, after_acting, outcome):
    error = error_of(make(), "crash", after_acting=after_acting)
    assert (error["code"], error.get("outcome", "failed"), journal()[0]["outcome"]) == (
        "internal_error",
        outcome,
        outcome,
    )
    assert "private detail" not in str(error)


def test_an_attempt_that_did_nothing_does_not_withdraw_an_earlier_or_an_enclosing_one():
    call = CallContext()
    with call.side_effect() as only:
        assert call.may_have_acted
        only.did_nothing()
    assert not call.may_have_acted
    with call.side_effect():
        with call.side_effect() as inner:
            inner.did_nothing()
        assert call.may_have_acted
    with call.side_effect() as later:
        later.did_nothing()
    assert call.may_have_acted


def test_annotations_written_as_strings_mean_the_same(make):
    @tool("Publish", Effect.OUTWARD)
    def publish(service: "OnlyForMypy", call, times: "int") -> "Plan":  # noqa: F821
        return Plan(Effect.OUTWARD, lambda: {"times": times}, "Publish?", {})

    registry = make(Toolset("other", [publish], object), outward="allow")
    assert run(registry, "publish", times="2")["outcome"] == "previewed"
    assert run(registry, "publish", times="2", confirm=True) == {"times": 2}


def test_a_call_is_journalled_before_it_acts_and_holds_its_lock_until_it_returns(make, started, journal):
    first, second = CallContext(), CallContext()
    running = make().submit("linger", {}, first)
    assert started.wait(20)
    started.clear()
    waiting = make().submit("linger", {}, second)
    assert not started.wait(0.2)
    assert [(entry["outcome"], entry["duration_ms"]) for entry in journal()] == [("unconfirmed", None)]
    first.cancel()
    assert started.wait(20)
    second.cancel()
    assert [future.exception(20).code for future in (running, waiting)] == ["cancelled"] * 2


def test_a_call_runs_out_of_time(make):
    assert error_of(make(), "overrun")["code"] == "timeout"


def test_a_busy_or_broken_toolset_stops_no_other(make, started):
    def fail():
        raise ImportError("no such module")

    @tool("Fine", Effect.READ)
    def fine(service, call):
        return {"fine": True}

    @tool("Broken", Effect.READ)
    def broken(service, call):
        return {}

    registry = make(Toolset("fine", [fine], object), Toolset("broken", [broken], fail))
    for _ in range(4):
        registry.submit("linger", {}, CallContext())
    assert started.wait(20)
    assert error_of(registry, "broken")["code"] == "toolset_unavailable"
    assert run(registry, "fine") == {"fine": True}
