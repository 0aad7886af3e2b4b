"""What is unread, who awaits a reply, and what Messages files away."""

import json
import shutil

import pytest

from macwright.demo.messages.contacts_db import add_card
from tests.support import ANN, BOB, CAT, at, ids, outside_data, texts

LIKE = 2001
UNLIKE = 3001
ME = "me@example.com"
CODE = [("Your code is ", {}), ("481516", {"__kIMOneTimeCodeAttributeName": b""})]


def chat_with(chats, address, **columns):
    chat = chats.chat(address, service="SMS")
    for name, value in columns.items():
        chats.db.execute(f"UPDATE chat SET {name} = ? WHERE ROWID = ?", [value, chat.id])
    return chat


def names(result):
    return [chat["name"] for chat in result["chats"]]


def size(result):
    return len(json.dumps(result, ensure_ascii=False, separators=(",", ":")))


def test_unread_gives_what_was_missed_in_every_chat_and_builds_no_index(chats, client, folders):
    ann = chats.chat(ANN)
    group = chats.chat(ANN, BOB, name="Trip")
    read = chats.say(ann, "read", at=at(0))
    chats.say(ann, "first", at=at(1), is_read=0)
    chats.say(group, "second", BOB, at(2), is_read=0)
    chats.say(ann, "mine", "me", at(3), is_read=0)
    chats.react(read, LIKE, at=at(4), is_read=0)
    chats.say(ann, None, at=at(5), item_type=4, is_read=0)
    chats.delete(chats.say(ann, "deleted", at=at(6), is_read=0))

    found = client.call("messages_search", unread=True)

    assert [(message["chat"], message["text"]) for message in found["messages"]] == [
        ("Trip", "second"),
        (ANN, "first"),
    ]
    assert found["total"] == 2
    assert texts(client.call("messages_search", unread=True, include_deleted=True))[0] == "deleted"
    assert not (folders.cache / "messages/indexes").exists()


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"words": "cafe"}, ["Café at six?"]),
        ({"query": "six"}, ["Café at six?"]),
        ({"sender": BOB}, ["https://example.com"]),
        ({"chat": ANN}, ["Café at six?"]),
        ({"has": "link"}, ["https://example.com"]),
        ({"before": "2026-03-01T13:01"}, ["Café at six?"]),
        ({"from_me": True}, []),
    ],
)
def test_unread_combines_with_the_other_filters(chats, client, filters, expected):
    ann = chats.chat(ANN)
    chats.say(ann, "The café shuts at six", at=at(0))
    chats.say(ann, "Café at six?", at=at(1), is_read=0)
    chats.say(chats.chat(ANN, BOB), "https://example.com", BOB, at(2), is_read=0)
    found = client.call("messages_search", unread=True, **filters)
    assert (texts(found), found["total"]) == (expected, len(expected))


def test_catching_up_is_small_by_default_and_its_pages_cover_everything(chats, client):
    written = [
        chats.say(
            chats.chat(f"+141555502{number:02}"), "word " * 40 * number + "end", at=at(number), is_read=0
        )
        for number in range(40)
    ]
    pages = [client.call("messages_search", unread=True)]
    while "cursor" in pages[-1]:
        pages.append(client.call("messages_search", unread=True, cursor=pages[-1]["cursor"]))
    waiting = client.call("messages_list_chats", needs_reply=True)

    assert [found for page in pages for found in ids(page)] == [message.id for message in reversed(written)]
    assert max(map(size, [*pages, waiting])) < 5_000
    assert texts(pages[0])[0].endswith("more characters in messages_get]")
    assert (waiting["total"], waiting["next_offset"]) == (40, len(waiting["chats"]))
    assert len(client.call("messages_list_chats", needs_reply=True, limit=40)["chats"]) == 40
    assert texts(client.call("messages_search", unread=True, limit=1)) == [written[-1].text]


def test_large_groups_leave_room_for_the_other_chats(chats, client):
    members = [f"+141555502{number:02}" for number in range(32)]
    for number in range(8):
        chats.say(chats.chat(*members, name=f"Club {number}"), "Who is coming?", at=at(number))

    waiting = client.call("messages_list_chats", needs_reply=True)

    assert (len(waiting["chats"]), size(waiting) < 5_000) == (8, True)
    assert {len(chat["participants"]) + chat["more_participants"] for chat in waiting["chats"]} == {32}
    assert (
        len(client.call("messages_list_chats", needs_reply=True, limit=1)["chats"][0]["participants"]) == 32
    )


@pytest.mark.parametrize(("who", "expected"), [("me", []), (BOB, ["Trip"])])
def test_a_group_that_the_user_has_left_awaits_no_reply(chats, client, who, expected):
    group = chats.chat(ANN, BOB, name="Trip")
    chats.say(group, "Who is coming?", at=at(0))
    chats.say(group, None, who, at(1), item_type=3, group_action_type=0)
    assert names(client.call("messages_list_chats", needs_reply=True)) == expected


def _take_back_a_tapback(chats, question):
    chats.react(question, LIKE, "me", at(2))
    chats.react(question, UNLIKE, "me", at(3))


def _answer_and_get_tapbacks(chats, question):
    answer = chats.say(question.chat, "Yes", "me", at(2))
    for minute in range(3, 12):
        chats.react(answer, LIKE, at=at(minute))


AFTERWARDS = {
    "nothing": (lambda chats, question: None, True),
    "an answer": (lambda chats, question: chats.say(question.chat, "Yes", "me", at(2)), False),
    "an answer by SMS": (lambda chats, _: chats.say(chat_with(chats, ANN), "Yes", "me", at(2)), False),
    "my tapback": (lambda chats, question: chats.react(question, LIKE, "me", at(2)), False),
    "my tapback, taken back": (_take_back_a_tapback, True),
    "their tapback": (lambda chats, question: chats.react(question, LIKE, at=at(2)), True),
    "their tapbacks on my answer": (_answer_and_get_tapbacks, False),
    "a failed send": (lambda chats, question: chats.say(question.chat, "Yes", "me", at(2), error=22), True),
    "a scheduled send": (
        lambda chats, question: chats.say(question.chat, "Yes", "me", at(2), schedule_type=2, is_sent=0),
        True,
    ),
    "my event": (lambda chats, question: chats.say(question.chat, None, "me", at(2), item_type=5), True),
    "they unsend it": (lambda chats, question: chats.unsend(question), False),
    "I delete it": (lambda chats, question: chats.delete(question), False),
}


@pytest.mark.parametrize("afterwards", AFTERWARDS)
def test_a_question_awaits_a_reply_until_the_user_answers(chats, client, afterwards):
    act, is_waiting = AFTERWARDS[afterwards]
    ann = chats.chat(ANN)
    chats.say(ann, "Hello", "me", at(0))
    act(chats, chats.say(ann, "Dinner?", at=at(1)))
    listed = client.call("messages_list_chats", needs_reply=True)["chats"]
    assert [chat["last_message"]["preview"] for chat in listed] == ["Dinner?"] * is_waiting


def test_machines_and_notes_to_oneself_await_no_reply(chats, client, home):
    add_card(home, "Cat", CAT)
    for address in ("262966", "AX-BANK", "urn:biz:0a1b", "shop_agent@rbm.goog"):
        chats.say(chat_with(chats, address), "Your order has shipped", at=at(0))
    chats.say(chat_with(chats, BOB), CODE, at=at(1))
    chats.say(chat_with(chats, CAT), CODE, at=at(2))
    chats.say(chat_with(chats, ME, account_login=f"E:{ME}"), "Buy milk", at=at(3))
    chats.say(chat_with(chats, "91234567"), "A number stored without its country", at=at(4))

    waiting = client.call("messages_list_chats", needs_reply=True)

    assert (names(waiting), waiting["left_out"]) == (["91234567", "Cat"], {"automated": 5})
    assert client.call("messages_list_chats", needs_reply=True, include_junk=True)["total"] == 7
    assert names(client.call("messages_list_chats", needs_reply=True, before="2026-03-01T13:03")) == ["Cat"]


@pytest.mark.parametrize(
    ("address", "columns", "folder"),
    [
        (BOB, {"is_filtered": 2}, "junk"),
        (BOB, {"is_blackholed": 1}, "junk"),
        (f"{BOB}(smsfp)", {"is_filtered": 3}, "promotions"),
        (f"{BOB}(smsfp)", {}, "promotions"),
        (f"{BOB}(smsft_fi)", {"is_filtered": 36}, "transactions"),
    ],
)
def test_what_is_filed_away_is_marked_and_left_out_unless_asked_for(chats, client, address, columns, folder):
    chats.say(chat_with(chats, ANN, is_filtered=1), "From an unknown sender", at=at(0), is_read=0)
    cursor = client.call("messages_wait", timeout=0)["cursor"]
    offer = chats.say(chat_with(chats, address, **columns), "Win a prize", at=at(1), is_read=0)

    page = client.call("messages_read_chat", around_id=offer.id)
    marked = [
        client.call("messages_list_chats")["chats"][0],
        client.call("messages_list_chats", unread=True, include_junk=True)["chats"][0],
        client.call("messages_search", words="prize")["messages"][0],
        client.call("messages_search", unread=True, include_junk=True)["messages"][0],
        client.call("messages_search", unread=True, chat=BOB)["messages"][0],
        client.call("messages_get", message_id=offer.id)["message"],
        client.call("messages_wait", cursor=cursor)["messages"][0],
        client.call("messages_stats", chat=BOB)["top_people"][0],
        page["chat"],
        page["messages"][0],
    ]
    assert [each.get("filed_as") for each in marked] == [folder] * len(marked)
    for tool, view in (("list_chats", "unread"), ("list_chats", "needs_reply"), ("search", "unread")):
        result = client.call(f"messages_{tool}", **{view: True})
        assert (result["total"], result["left_out"]) == (1, {folder: 1})
    stats = client.call("messages_stats")
    assert (stats["unread_messages"], stats["unread_junk"], stats["not_ranked"]) == (1, 1, 1)


def test_a_promotion_from_a_number_that_also_has_a_listed_chat_hides_only_itself(chats, client):
    chats.say(chat_with(chats, BOB), "Your table is booked", at=at(0))
    chats.say(chat_with(chats, f"{BOB}(smsfp)", is_filtered=3), "Half price", at=at(1), is_read=0)
    (listed,) = client.call("messages_list_chats")["chats"]
    assert ("filed_as" in listed, listed["last_message"]["filed_as"]) == (False, "promotions")
    assert client.call("messages_list_chats", unread=True)["chats"] == []


def test_an_event_does_not_lift_a_quiet_chat(chats, client):
    ann = chats.chat(ANN)
    chats.say(ann, "Forty days ago", at=at(-40 * 24 * 60))
    chats.say(chats.chat(BOB), "Today", at=at(0))
    chats.say(chats.chat(ANN, BOB), None, at=at(-5), item_type=2, group_title="New")
    chats.say(ann, None, at=at(1), item_type=4, share_direction=1, is_read=0)

    listed = client.call("messages_list_chats")["chats"]

    previews = [chat["last_message"]["preview"] for chat in listed]
    assert previews == ["Today", f"{ANN} named the chat “New”", "Forty days ago"]
    assert ANN not in names(client.call("messages_list_chats", after="2026-03-01"))
    assert ANN not in names(client.call("messages_list_chats", during="2026-03-01"))


def test_a_real_iphone(connect, tmp_path):
    messages = shutil.copytree(outside_data("apps/messages/ios14"), tmp_path / "messages")
    contacts = shutil.copytree(outside_data("apps/contacts/ios14"), tmp_path / "contacts")
    client = connect(messages_db=messages, address_book=contacts)

    waiting = client.call("messages_list_chats", needs_reply=True)
    stats = client.call("messages_stats")
    shares = [client.call("messages_get", message_id=row)["message"] for row in (46, 47)]

    # Of its 36 chats, 31 end with a notice or a one-time code, and the owner wrote last in 4.
    assert ([chat["id"] for chat in waiting["chats"]], waiting["left_out"]) == ([18], {"automated": 31})
    assert (stats["total_messages"], stats["sent"], stats["received"]) == (106, 25, 77)
    assert [stats["top_people"][0][name] for name in ("name", "sent", "received")] == [
        "This Is DFIR Two",
        14,
        11,
    ]
    assert [message["is_from_me"] for message in shares] == [False, True]
    # Most of these rows name the one before in `reply_to_guid`, and none is part of it.
    assert len(client.call("messages_read_chat", chat_id=36)["messages"]) == 25
