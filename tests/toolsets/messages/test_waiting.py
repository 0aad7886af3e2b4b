import random
import threading

import pytest

from tests.support import ANN, BOB, at, ids, texts


@pytest.fixture
def ann(chats):
    chat = chats.chat(ANN)
    chats.say(chat, "earlier", at=at(0))
    return chat


def now(client):
    result = client.call("messages_wait", timeout=0)
    assert (result["messages"], result["timed_out"]) == ([], True)
    return result["cursor"]


def test_a_wait_ends_when_a_message_arrives(ann, chats, client):
    pending = client.start("messages_wait", {"cursor": now(client), "timeout": 50})
    client.call("messages_stats")
    assert not pending.done()
    chats.say(ann, "new")
    assert texts(pending.result(20).structured_content) == ["new"]


def test_a_cursor_works_in_another_server_and_sees_back_filled_rows(ann, chats, connect):
    cursor = now(connect())
    chats.say(ann, "from years ago", at=at(-(10**6)))
    assert texts(connect().call("messages_wait", cursor=cursor, timeout=0)) == ["from years ago"]


def test_nothing_is_missed_or_repeated_while_messages_pour_in(ann, chats, client):
    rooms, chance, expected = [ann, chats.chat(BOB)], random.Random(1), []

    def pour():
        for number in range(300):
            message = chats.say(chance.choice(rooms), str(number))
            expected.extend([message.id] if message.chat == ann else [])
        expected.append(chats.say(ann, "last").id)

    result, seen = {"cursor": now(client), "messages": []}, []
    writer = threading.Thread(target=pour)
    writer.start()
    while "last" not in texts(result):
        result = client.call("messages_wait", cursor=result["cursor"], chat=ANN, limit=7, timeout=20)
        assert "timed_out" not in result
        seen += ids(result)
    writer.join()
    assert seen == expected


def test_rows_that_are_filed_late_still_reach_their_chats_watcher(ann, chats, client):
    cursor = now(client)
    late = [chats.say(None, str(number)) for number in range(30)]
    first = client.call("messages_wait", cursor=cursor, chat=ANN, timeout=0)
    for message in late:
        chats.file(message, ann)
    second = client.call("messages_wait", cursor=first["cursor"], chat=ANN, timeout=0, limit=20)
    third = client.call("messages_wait", cursor=second["cursor"], chat=ANN, timeout=0)
    assert (ids(first), ids(second) + ids(third)) == ([], [message.id for message in late])


def test_edits_unsends_and_tapbacks_are_each_reported_once(ann, chats, client):
    message = chats.say(ann, "at 5")
    cursor = now(client)

    def news():
        nonlocal cursor
        result = client.call("messages_wait", cursor=cursor, timeout=0)
        cursor = result["cursor"]
        return result["messages"]

    chats.edit(message, "at 6")
    assert [(found["text"], found["changed"]) for found in news()] == [("at 6", True)]
    chats.react(message, 2001, "me")
    assert [(found["reaction"]["kind"], found["reaction"]["to"]["id"]) for found in news()] == [
        ("liked", message.id)
    ]
    chats.unsend(message)
    assert [found["unsent"] for found in news()] == [True]
    chats.update(message, is_read=1, date_read=1)
    assert news() == []


def test_a_wait_can_pass_over_ones_own_messages(ann, chats, client):
    cursor = now(client)
    chats.say(ann, "mine", "me")
    chats.say(ann, "hers")
    assert texts(client.call("messages_wait", cursor=cursor, from_me=False)) == ["hers"]


def test_a_cursor_from_another_history_is_refused(ann, chats, client):
    chats.say(ann, "x")
    cursor = now(client)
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
