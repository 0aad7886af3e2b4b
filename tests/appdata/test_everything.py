"""`search_everything`, over Messages and over sources that misbehave."""

import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from macwright.app import App, settings_model
from macwright.appdata import everything
from macwright.core.errors import ToolError
from macwright.core.search_source import Hit, SourceAnswer, cannot_filter_by_person
from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.server.adapter import make_server
from macwright.toolset_spec import ToolsetSpec
from tests.mcp_client import connected
from tests.support import ANN, BOB, at


@pytest.fixture
def with_sources(monkeypatch, folders, mac, home):
    """Starts a server that has one new toolset for each of these search functions."""

    def spec(name, search):
        return ToolsetSpec(name, lambda _environment: Toolset(name, [], object, search=search))

    def start(**searches):
        settings = settings_model()()
        specs = [spec(name, search) for name, search in searches.items()]
        monkeypatch.setattr("macwright.app.toolset_specs", lambda: specs)
        app = App(Environment(settings, folders, mac, home))
        cleanup.callback(app.registry.close)
        return cleanup.enter_context(connected(make_server(app)))

    with ExitStack() as cleanup:
        yield start


def answering(*minutes, snippet="", **more):
    hits = [
        Hit(id=minute, title="A title", date=at(minute).isoformat(), snippet=snippet) for minute in minutes
    ]
    return lambda _service, _call, _query: SourceAnswer(hits, "own_search", **more)


def raising(error):
    def search(_service, _call, _query):
        raise error

    return search


def test_it_is_listed_only_while_a_source_is_on(connect):
    assert "search_everything" in connect().tools()
    assert "search_everything" not in connect(toolsets="scripts").tools()
    assert "search_everything" not in connect(compat="apple-messages").tools()


def test_messages_are_found_by_words_person_and_period(client, chats):
    lease = chats.say(chats.chat(ANN), "The lease is signed", at=at(0))
    later = chats.say(chats.chat(BOB), "Lease or buy?", at=at(3000))

    def found(**arguments):
        return [result["id"] for result in client.call("search_everything", **arguments)["results"]]

    assert found(words="lease") == found() == [later.id, lease.id]
    assert found(person=ANN) == found(words="lease", during="2026-03-01") == [lease.id]
    [result] = client.call("search_everything", words="signed")["results"]
    assert (result["source"], result["snippet"]) == ("messages", "The lease is signed")
    assert result["read_with"] == "messages_get(message_id)"


def test_results_are_merged_newest_first_and_each_source_says_what_is_left(with_sources):
    client = with_sources(one=answering(5, 1, has_more=True), two=answering(3, not_seen="2 are locked."))
    found = client.call("search_everything", during="2026-03")
    assert [(each["source"], each["id"]) for each in found["results"]] == [("one", 5), ("two", 3), ("one", 1)]
    assert found["searched"] == [
        {"source": "one", "shown": 2, "more_with": "own_search"},
        {"source": "two", "shown": 1, "not_seen": "2 are locked."},
    ]
    assert found["range"]["after"].startswith("2026-03-01T00:00:00")


def test_sources_are_chosen_in_any_case_and_an_unknown_one_lists_the_real_ones(with_sources):
    client = with_sources(one=answering(1), two=answering(2))
    assert [each["source"] for each in client.call("search_everything", sources=["Two"])["searched"]] == [
        "two"
    ]
    for typed in ("one", '["one"]'):
        assert len(client.call("search_everything", sources=typed)["results"]) == 1
    assert "one, two" in client.error("search_everything", sources=["three"])["remedy"]


def test_a_source_that_fails_is_named_and_stops_no_other(with_sources):
    client = with_sources(
        sound=answering(1),
        refused=raising(ToolError("permission_denied", "No access.", "Grant it.")),
        unreadable=raising(OSError(5, "Input/output error")),
        faulty=raising(KeyError("a private word")),
        impersonal=raising(cannot_filter_by_person("pages")),
    )
    found = client.call("search_everything")
    assert len(found["results"]) == 1
    codes = [each["code"] for each in found["not_searched"]]
    assert codes == ["permission_denied", "file_error", "internal_error", "unsupported"]
    assert "a private word" not in str(found)


@pytest.mark.parametrize(
    ("limit", "waits"), [("SECONDS_FOR_A_SOURCE", False), ("SECONDS_WITHOUT_PROGRESS", True)]
)
def test_a_source_that_is_stuck_is_named_and_left_behind(with_sources, monkeypatch, limit, waits):
    monkeypatch.setattr(everything, limit, 0.1)
    released = threading.Event()
    client = with_sources(stuck=lambda *_: released.wait(), sound=answering(1))
    found = client.call("search_everything", wait_for_index=waits)
    released.set()
    assert [(each["source"], each["code"]) for each in found["not_searched"]] == [("stuck", "timeout")]
    assert len(found["results"]) == 1


def test_a_source_that_reports_progress_is_waited_for(with_sources, monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(everything, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(everything, "_SECONDS_TO_EXPLAIN", 0)

    def indexing(service, call, query):
        for done in range(4):
            clock.now += everything.SECONDS_WITHOUT_PROGRESS * 0.9
            call.progress(done, 4, "Indexing")
            call.sleep(0.06)
        return answering(1)(service, call, query)

    assert with_sources(slow=indexing).call("search_everything", wait_for_index=True)["results"]


def test_sources_are_asked_at_the_same_time(with_sources):
    both = threading.Barrier(2, timeout=5)

    def search(*arguments):
        both.wait()
        return answering(1)(*arguments)

    assert len(with_sources(one=search, two=search).call("search_everything")["results"]) == 2


def test_a_cut_to_fit_costs_each_source_the_same(with_sources):
    newer = answering(*range(200, 100, -1), snippet="x" * 500)
    older = answering(*range(100, 0, -1), snippet="x" * 500)
    found = with_sources(newer=newer, older=older).call("search_everything", limit=100)
    first, second = found["searched"]
    assert 0 <= first["shown"] - second["shown"] <= 1
    assert first["more_with"] == second["more_with"] == "own_search"
    assert "truncated" not in found
