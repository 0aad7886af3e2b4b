"""`messages_search`: what matches, the filters, paging, and staying current."""

import unicodedata

import pytest

from macwright.demo.messages.blobs import Url
from tests.support import ANN, BOB, at, ids, texts


def search(client, query="", **filters):
    return texts(client.call("messages_search", query=query, **filters))


def add_filler(chats, chat, count, first_minute):
    chats.db.execute("BEGIN")
    for number in range(count):
        chats.say(chat, f"hay {number}", at=at(first_minute + number))
    chats.db.execute("COMMIT")


def test_a_match_behind_3000_newer_rows(chats, client):
    ann = chats.chat(ANN)
    chats.say(ann, "the needle", at=at(0))
    add_filler(chats, ann, 3000, first_minute=1)
    assert search(client, "needle") == ["the needle"]
    assert search(client, "needle", chat=ANN) == ["the needle"]


@pytest.mark.parametrize("query", ["%", "_", "\\", "'", '"', "*", ".", "[a]", "a OR b", "a\nb"])
def test_a_query_is_literal(chats, client, query):
    ann = chats.chat(ANN)
    chats.say(ann, "a b or c")
    chats.say(ann, f"x{query}y")
    assert search(client, query) == [f"x{query}y"]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Café", unicodedata.normalize("NFD", "CAFÉ")),
        (unicodedata.normalize("NFD", "Café"), "café"),
        ("Straße", "STRASSE"),
        ("ΟΔΟΣ", "οδος"),
        ("Привет", "пРИВ"),
        ("我去北京", "北京"),
        ("我去北京", "京"),
        (unicodedata.normalize("NFD", "한국어"), "국"),
        ("مرحبا", "حب"),
        ("well 👍🏽", "👍"),
        ("xyz", "Y"),
    ],
)
def test_case_and_normal_form_are_ignored_in_any_script(chats, client, text, query):
    ann = chats.chat(ANN)
    chats.say(ann, "other")
    chats.say(ann, text)
    assert search(client, query) == [text]


def test_nothing_matches_across_messages_or_in_a_bodys_archive_format(chats, client):
    ann = chats.chat(ANN)
    chats.say(ann, "foo", at=at(0))
    chats.react(chats.say(ann, "bar", at=at(1)), 2000)
    for query in ("foobar", "barfoo", "NSString", "streamtyped", "Reacted"):
        assert search(client, query) == []


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"chat": ANN}, ["mine", "hers"]),
        ({"chat": "Trip", "sender": ANN}, ["call 555"]),
        ({"sender": ANN}, ["call 555", "hers"]),
        ({"sender": "me"}, ["mine"]),
        ({"from_me": True}, ["mine"]),
        ({"from_me": False, "before": "2026-03-01T13:01"}, ["hers"]),
        ({"after": "2026-03-01T12:05Z"}, ["1 Main St", "photo"]),
        ({"has": "attachment"}, ["photo"]),
        ({"has": "link"}, ["site"]),
        ({"has": "address"}, ["1 Main St"]),
        ({"has": "phone_number"}, ["call 555"]),
        ({"has": "Date"}, ["Friday"]),
    ],
)
def test_filters_work_without_a_query(chats, client, filters, expected):
    ann = chats.chat(ANN)
    trip = chats.chat(ANN, BOB, name="Trip")
    chats.say(ann, "hers", at=at(0))
    chats.say(ann, "mine", "me", at(1))
    phone = {"__kIMPhoneNumberAttributeName": b"", "__kIMLinkAttributeName": Url("tel:555")}
    chats.say(trip, [("call 555", phone)], ANN, at(2))
    chats.say(trip, [("site", {"__kIMLinkAttributeName": Url("https://example.com")})], BOB, at(3))
    chats.say(trip, [("Friday", {"__kIMCalendarEventAttributeName": b""})], BOB, at(4))
    chats.attach(chats.say(trip, "\ufffcphoto", BOB, at(5)), "a.jpeg", None)
    chats.say(trip, [("1 Main St", {"__kIMAddressAttributeName": b""})], BOB, at(6))
    assert search(client, **filters) == expected


def test_everything_since_yesterday_names_each_chat(chats, client):
    chats.say(chats.chat(ANN), "old", at=at(-(10**6)))
    chats.say(chats.chat(BOB), "one")
    chats.say(chats.chat(ANN, BOB, name="Trip"), "two")
    messages = client.call("messages_search", after="yesterday")["messages"]
    assert [(message["chat"], message["text"]) for message in messages] == [("Trip", "two"), (BOB, "one")]


def test_paging_is_not_upset_by_equal_dates_or_new_arrivals(chats, client):
    ann = chats.chat(ANN)
    written_ids = [chats.say(ann, "hit", at=at(number // 4)).id for number in range(10)]
    pages = [client.call("messages_search", query="hit", limit=3)]
    while "cursor" in pages[-1]:
        chats.say(ann, "hit", at=at(99))
        pages.append(client.call("messages_search", query="hit", limit=3, cursor=pages[-1]["cursor"]))
    assert [hit for page in pages for hit in ids(page)] == written_ids[::-1]


def test_every_change_is_right_on_the_next_call(chats, client):
    ann = chats.chat(ANN)
    old, unsent, deleted, purged = (chats.say(ann, f"word {n}", at=at(n)) for n in range(4))
    add_filler(chats, ann, 5000, first_minute=10)
    assert search(client, "word") == ["word 3", "word 2", "word 1", "word 0"]

    chats.edit(old, "changed")
    assert (search(client, "changed"), search(client, "word 0")) == (["changed"], [])
    chats.unsend(unsent)
    assert search(client, "word") == ["word 3", "word 2"]
    chats.delete(deleted)
    assert search(client, "word") == ["word 3"]
    assert search(client, "word 2", include_deleted=True) == ["word 2"]
    chats.say(ann, "word back-filled", at=at(-100))
    chats.say(ann, "word new")
    assert search(client, "word") == ["word new", "word 3", "word back-filled"]
    chats.db.execute("DELETE FROM message WHERE ROWID = ?", [purged.id])
    assert search(client, "word 3", include_deleted=True) == []


def test_the_subject_and_the_text_column_are_searched(chats, client):
    ann = chats.chat(ANN)
    chats.say(ann, "body", at=at(0), subject="Needle one")
    chats.say(ann, None, at=at(1), text="needle two")
    chats.say(None, "needle in no chat", at=at(2))
    assert search(client, "needle") == ["needle in no chat", "needle two", "body"]


@pytest.mark.parametrize(
    "arguments", [{}, {"query": "  "}, {"query": "x" * 2001}, {"has": "cat"}, {"cursor": "c"}]
)
def test_a_search_that_makes_no_sense_is_refused(client, arguments):
    assert client.error("messages_search", **arguments)["code"] == "invalid_argument"
