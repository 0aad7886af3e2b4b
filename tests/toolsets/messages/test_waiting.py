"""`messages_wait`: every arrival and change is reported once."""

import random
import threading

import click
import pytest
from click.testing import CliRunner

from macwright.cli.main import macwright
from macwright.toolsets.messages.queries import wait as waiting
from tests.support import ANN, BOB, at, eventually, ids, texts


@pytest.fixture
def ann(chats):
    chat = chats.chat(ANN)
    chats.say(chat, "earlier", at=at(0))
    return chat


def cursor_for_now(client):
    result = client.call("messages_wait", timeout=0)
    assert (result["messages"], result["timed_out"]) == ([], True)
    return result["cursor"]


def test_a_wait_ends_when_a_message_arrives(ann, chats, client):
    pending = client.start("messages_wait", {"cursor": cursor_for_now(client), "timeout": 50})
    client.call("messages_stats")
    assert not pending.done()
    chats.say(ann, "new")
    assert texts(pending.result(20).structured_content) == ["new"]


def test_a_cursor_works_in_another_server_and_sees_back_filled_rows(ann, chats, connect):
    cursor = cursor_for_now(connect())
    chats.say(ann, "from years ago", at=at(-(10**6)))
    assert texts(connect().call("messages_wait", cursor=cursor, timeout=0)) == ["from years ago"]


def test_nothing_is_missed_or_repeated_while_messages_pour_in(ann, chats, client):
    both_chats = [ann, chats.chat(BOB)]
    rng = random.Random(1)
    expected = []

    def write_messages():
        for number in range(300):
            message = chats.say(rng.choice(both_chats), str(number))
            if message.chat == ann:
                expected.append(message.id)
        expected.append(chats.say(ann, "last").id)

    result = {"cursor": cursor_for_now(client), "messages": []}
    seen = []
    writer = threading.Thread(target=write_messages)
    writer.start()
    while "last" not in texts(result):
        result = client.call("messages_wait", cursor=result["cursor"], chat=ANN, limit=7, timeout=20)
        assert "timed_out" not in result
        seen += ids(result)
    writer.join()
    assert seen == expected


def test_rows_that_are_linked_to_their_chat_late_are_still_reported(ann, chats, client, monkeypatch):
    monkeypatch.setattr("macwright.toolsets.messages.queries.wait._LINK_WAIT_SECONDS", 0.05)
    cursor = cursor_for_now(client)
    late = [chats.say(None, str(number)) for number in range(30)]
    first = client.call("messages_wait", cursor=cursor, chat=ANN, timeout=0)
    for message in late:
        chats.file(message, ann)
    second = client.call("messages_wait", cursor=first["cursor"], chat=ANN, timeout=0, limit=20)
    third = client.call("messages_wait", cursor=second["cursor"], chat=ANN, timeout=0)
    assert (ids(first), ids(second) + ids(third)) == ([], [message.id for message in late])


def test_edits_unsends_and_tapbacks_are_each_reported_once(ann, chats, client):
    message = chats.say(ann, "at 5")
    cursor = cursor_for_now(client)

    def poll():
        nonlocal cursor
        result = client.call("messages_wait", cursor=cursor, timeout=0)
        cursor = result["cursor"]
        return result["messages"]

    chats.edit(message, "at 6")
    assert [(found["text"], found["changed"]) for found in poll()] == [("at 6", True)]
    chats.react(message, 2001, "me")
    assert [(found["reaction"]["kind"], found["reaction"]["to"]["id"]) for found in poll()] == [
        ("liked", message.id)
    ]
    chats.unsend(message)
    assert [found["unsent"] for found in poll()] == [True]
    chats.update(message, is_read=1, date_read=1)
    assert poll() == []


def test_a_wait_can_leave_out_the_users_own_messages(ann, chats, client):
    cursor = cursor_for_now(client)
    chats.say(ann, "mine", "me")
    chats.say(ann, "hers")
    assert texts(client.call("messages_wait", cursor=cursor, from_me=False)) == ["hers"]


def test_a_cursor_from_another_history_is_refused(ann, chats, client):
    chats.say(ann, "x")
    cursor = cursor_for_now(client)
    chats.db.executescript("DELETE FROM message; DELETE FROM sqlite_sequence")
    assert "another database" in client.error("messages_wait", cursor=cursor)["cause"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_waits_do_not_crowd_out_other_calls_and_free_their_workers_when_cancelled(ann, connect, mode):
    client = connect(mode=mode)
    waits = [client.start("messages_wait", {"timeout": 600}) for _ in range(12)]
    assert client.call("messages_stats")["total_messages"] == 1
    for wait in waits:
        wait.cancel()
    assert client.call("messages_wait", timeout=0)["timed_out"]


def test_watch_prints_its_cursor_when_interrupted_as_it_starts(ann, chats, client, monkeypatch):
    echo = click.echo

    def echo_and_interrupt(text="", **options):
        echo(text, **options)
        if text.startswith("Watching"):
            raise KeyboardInterrupt

    monkeypatch.setattr(click, "echo", echo_and_interrupt)
    ended = CliRunner().invoke(macwright, ["messages", "watch", "--db", str(chats.path)])
    assert ended.exit_code == 0
    assert ended.stderr.endswith(f"--cursor {cursor_for_now(client)}\n")


def test_many_waits_all_start_at_once_and_one_too_many_is_refused(ann, chats, client, monkeypatch):
    monkeypatch.setattr("macwright.core.registry.MAX_WAITING_CALLS", 20)
    started = []
    real = waiting._cursor_for_now

    def note_the_start(db):
        cursor = real(db)
        started.append(cursor)
        return cursor

    monkeypatch.setattr(waiting, "_cursor_for_now", note_the_start)
    waits = [client.start("messages_wait", {"timeout": 50}) for _ in range(20)]
    eventually(lambda: len(started) == 20)
    assert client.error("messages_wait", timeout=0)["code"] == "busy"
    chats.say(ann, "reply")
    assert [texts(each.result(20).structured_content) for each in waits] == [["reply"]] * 20
    assert client.call("messages_wait", timeout=0)["timed_out"]
