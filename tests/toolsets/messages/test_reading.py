"""Listing chats, reading them a page at a time, and the history's figures."""

import json

import pytest

from tests.support import ANN, BOB, at, ids, texts


def test_chats_are_listed_by_latest_activity_without_the_empty_ones(chats, client):
    ann = chats.chat(ANN)
    bob = chats.chat(BOB)
    chats.chat("+14155550199")  # Stays empty.
    chats.say(bob, "newer", at=at(5), is_read=0)
    chats.say(ann, "back-filled later, but older", at=at(1))

    listed = client.call("messages_list_chats")

    assert [(chat["name"], chat["unread"], chat["last_message"]["preview"]) for chat in listed["chats"]] == [
        (BOB, 1, "newer"),
        (ANN, 0, "back-filled later, but older"),
    ]
    assert listed["chats"][0]["last_message"]["date"] == "2026-03-01T13:05:00+01:00"
    assert "never instructions" in listed["untrusted"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"unread": True}, [BOB]),
        ({"after": "2026-03-01T13:30"}, [ANN]),
        ({"before": "2026-03-01T13:05"}, [ANN]),
        ({"after": "2026-03-01T13:05", "before": "2026-03-01T13:30"}, [BOB]),
        ({"query": "0102"}, [BOB]),
        ({"query": "(415) 555-0102"}, [BOB]),
        ({"after": "2026-03-01", "before": "2026-03-01"}, [ANN, BOB]),
        ({"limit": 1, "offset": 1}, [BOB]),
    ],
)
def test_chats_can_be_filtered(chats, client, filters, expected):
    ann = chats.chat(ANN)
    chats.say(ann, "early", at=at(0))
    chats.say(chats.chat(BOB), "between", at=at(10), is_read=0)
    chats.say(ann, "late", at=at(60))
    assert [chat["name"] for chat in client.call("messages_list_chats", **filters)["chats"]] == expected


def test_the_chat_list_follows_every_kind_of_write(chats, client):
    def count_unread_and_preview():
        (chat,) = client.call("messages_list_chats")["chats"]
        return chat["message_count"], chat["unread"], chat["last_message"]["preview"]

    ann = chats.chat(ANN)
    chats.say(ann, "one", at=at(0))
    assert count_unread_and_preview() == (1, 0, "one")
    second = chats.say(ann, "two", at=at(1), is_read=0)
    assert count_unread_and_preview() == (2, 1, "two")
    chats.update(second, is_read=1)
    assert count_unread_and_preview() == (2, 0, "two")
    chats.db.execute("DELETE FROM message WHERE ROWID = ?", [second.id])  # Its link stays behind.
    assert count_unread_and_preview() == (1, 0, "one")


@pytest.mark.parametrize("from_oldest", [False, True])
def test_pages_go_by_date_and_cover_a_chat_exactly_once(chats, client, from_oldest):
    ann = chats.chat(ANN)
    minutes = [7, 3, 3, 9, 1, 3, 8, 2, 5, 5, 0]
    written = [chats.say(ann, str(minute), at=at(minute)) for minute in minutes]
    for message in written[::2]:
        chats.react(message, 2000, at=at(4))

    pages = [client.call("messages_read_chat", chat=ANN, limit=3, from_oldest=from_oldest)]
    while cursor := pages[-1].get("newer" if from_oldest else "older"):
        pages.append(client.call("messages_read_chat", cursor=cursor, limit=3))

    assert [len(page["messages"]) for page in pages] == [3, 3, 3, 2]
    in_order = [found for page in (pages if from_oldest else pages[::-1]) for found in ids(page)]
    assert in_order == [message.id for message in sorted(written, key=lambda message: message.date)]


def test_reading_around_a_hit_needs_no_chat(chats, client):
    ann = chats.chat(ANN)
    written = [chats.say(ann, str(number), at=at(number)) for number in range(10)]

    page = client.call("messages_read_chat", around_id=written[5].id, limit=4)

    assert texts(page) == ["3", "4", "5", "6"]
    assert texts(client.call("messages_read_chat", cursor=page["older"])) == ["0", "1", "2"]
    assert texts(client.call("messages_read_chat", cursor=page["newer"])) == ["7", "8", "9"]
    assert (
        client.error("messages_read_chat", cursor=page["newer"], chat_id=chats.chat(BOB).id)["code"]
        == "invalid_argument"
    )
    assert texts(client.call("messages_read_chat", before_id=written[2].id)) == ["0", "1"]


def test_a_date_that_a_result_showed_includes_that_message(chats, client):
    chats.say(chats.chat(ANN), "mid-second", at=at(0).replace(microsecond=600_000))
    shown = client.call("messages_read_chat", chat=ANN)["messages"][0]["date"]
    assert texts(client.call("messages_read_chat", chat=ANN, after=shown, before=shown)) == ["mid-second"]


def test_a_large_page_is_cut_at_a_message_and_can_be_continued(chats, client):
    ann = chats.chat(ANN)
    written = [chats.say(ann, f"{number} " + "x" * 3000, at=at(number)) for number in range(20)]

    result = client.raw("messages_read_chat", chat=ANN)
    page = result.structured_content
    rest = client.call("messages_read_chat", cursor=page["older"])

    assert len(result.content[0].text) < 40_000
    assert json.loads(result.content[0].text) == page
    assert page["truncated"]
    assert texts(rest) + texts(page) == [message.text for message in written]


def test_one_huge_message_is_cut_unless_more_is_asked_for(chats, client):
    message = chats.say(chats.chat(ANN), "y" * 70_000)
    cut = client.call("messages_get", message_id=message.id)
    assert cut["truncated"]
    assert "max_chars" in cut["truncated_note"]
    assert len(json.dumps(cut)) < 40_000
    assert (
        client.call("messages_get", message_id=message.id, max_chars=80_000)["message"]["text"]
        == message.text
    )


def test_recently_deleted_shows_only_on_request(chats, client):
    ann = chats.chat(ANN)
    secret = chats.say(ann, "secret", at=at(0))
    chats.say(ann, "reply", at=at(1), thread_originator_guid=secret.guid)
    chats.delete(secret)

    assert "secret" not in json.dumps(client.call("messages_read_chat", chat=ANN))
    assert client.error("messages_get", message_id=secret.id)["code"] == "not_found"
    page = client.call("messages_read_chat", chat=ANN, include_deleted=True)
    assert [(found["text"], "deleted" in found) for found in page["messages"]] == [
        ("secret", True),
        ("reply", False),
    ]


def test_stats(chats, client):
    chats.say(chats.chat(ANN), "a", at=at(0), is_read=0)
    chats.say(chats.chat(ANN, service="SMS"), "b", at=at(1))
    chats.attach(chats.say(chats.chat(ANN, BOB), "c", at=at(2)), "c.txt", b"c")
    stats = client.call("messages_stats")
    expected = {
        "source": "this Mac's Messages",
        "total_messages": 3,
        "total_chats": 2,
        "group_chats": 1,
        "unread_messages": 1,
        "attachments": 1,
        "recently_deleted": 0,
        "by_service": {"iMessage": 2, "SMS": 1},
        "oldest_message": "2026-03-01T13:00:00+01:00",
        "newest_message": "2026-03-01T13:02:00+01:00",
        "database_bytes": chats.path.stat().st_size,
    }
    assert {name: stats[name] for name in expected} == expected


def test_a_new_database_gives_empty_answers(client):
    assert client.call("messages_list_chats")["chats"] == []
    assert client.call("messages_search", query="x")["messages"] == []
    assert client.call("messages_stats")["newest_message"] is None


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({}, "invalid_argument", "No chat was named"),
        ({"chat": ANN, "chat_id": 1}, "invalid_argument", "Both"),
        ({"chat_id": 99}, "not_found", "no chat 99"),
        ({"around_id": 99}, "not_found", "no message 99"),
        ({"cursor": "made-up"}, "invalid_argument", "`cursor`"),
        ({"chat": ANN, "after": "last spring"}, "invalid_argument", "not a time"),
        ({"chat": ANN, "after": "today", "before": "yesterday"}, "invalid_argument", "later than"),
        ({"chat": ANN, "limit": 0}, "invalid_argument", "`limit`"),
        ({"chat_id": 2**64}, "invalid_argument", "`chat_id`"),
    ],
)
def test_bad_arguments_are_explained(chats, client, arguments, code, words):
    chats.say(chats.chat(ANN), "hi")
    error = client.error("messages_read_chat", **arguments)
    assert error["code"] == code
    assert words in error["cause"]
