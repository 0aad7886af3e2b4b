"""Rows that are not what they look like: half of a message, an old one, or the user's own."""

from datetime import UTC, datetime, timedelta

import pytest

from macwright.demo.messages.blobs import Url, keyed_archive
from tests.support import ANN, BOB, at, ids, texts

URL = "https://example.com/menu"
ME = "me@example.com"


def link_after(chats, text, by=None, seconds=1, chat=None, **columns):
    usual = {
        "reply_to_guid": text.guid,
        "balloon_bundle_id": "com.apple.messages.URLBalloonProvider",
        "payload_data": keyed_archive({"richLinkMetadata": {"title": "Dumpling menu", "URL": Url(URL)}}),
    }
    body = [(URL, {"__kIMLinkAttributeName": Url(URL)})]
    return chats.say(chat or text.chat, body, by, at(seconds / 60), **usual | columns)


@pytest.mark.parametrize(("typed", "shown"), [("Look", f"Look\n{URL}"), (f"Look {URL}", f"Look {URL}")])
def test_a_text_and_its_link_are_one_message_everywhere(chats, client, typed, shown):
    cursor = client.call("messages_wait", timeout=0)["cursor"]
    text = chats.say(chats.chat(ANN), typed, at=at(0), is_read=0)
    link = link_after(chats, text, is_read=0)

    results = [
        client.call("messages_wait", cursor=cursor),
        client.call("messages_read_chat", chat=ANN),
        client.call("messages_search", after="2026-01-01"),
        client.call("messages_search", words="dumpling"),
        client.call("messages_search", words="look"),
        client.call("messages_search", has="link"),
        client.call("messages_search", unread=True),
        {"messages": [client.call("messages_get", message_id=link.id)["message"]]},
    ]
    for result in results:
        (message,) = result["messages"]
        assert (message["id"], message["link_id"], message["text"]) == (text.id, link.id, shown)
        assert (message["links"], message["card"]["title"], result.get("total", 1)) == (
            [URL],
            "Dumpling menu",
            1,
        )
    chats.react(link, 2000, "me", at(1))
    assert client.call("messages_read_chat", chat=ANN)["messages"][0]["tapbacks"][0]["kind"] == "loved"


@pytest.mark.parametrize(
    "difference", [{"by": BOB}, {"by": "me"}, {"seconds": 60}, {"reply_to_guid": None}, {"error": 22}]
)
def test_a_link_that_merely_follows_a_text_is_its_own_message(chats, client, difference):
    group = chats.chat(ANN, BOB)
    link_after(chats, chats.say(group, "Look", at=at(0)), **difference)
    assert texts(client.call("messages_read_chat", chat_id=group.id)) == ["Look", URL]


def test_a_link_that_arrives_after_its_text_was_reported_is_a_change(chats, client):
    cursor = client.call("messages_wait", timeout=0)["cursor"]
    text = chats.say(chats.chat(ANN), "Look", at=at(0))
    cursor = client.call("messages_wait", cursor=cursor)["cursor"]
    link_after(chats, text)
    later = client.call("messages_wait", cursor=cursor)
    assert (ids(later), later["messages"][0]["changed"]) == ([text.id], True)
    assert client.call("messages_wait", cursor=later["cursor"], timeout=0)["messages"] == []


@pytest.mark.parametrize(("by", "minutes", "title"), [(ANN, 0, "Where?"), (BOB, 0, None), (ANN, 10, None)])
def test_a_poll_takes_its_question_from_its_caption(chats, client, by, minutes, title):
    group = chats.chat(ANN, BOB)
    poll = chats.poll(group, ["Here", "There"], ANN, at=at(0))
    chats.say(group, "Where?", by, at(minutes), reply_to_guid=poll.guid)
    assert client.call("messages_get", message_id=poll.id)["message"]["poll"].get("title") == title


def test_an_attachment_that_only_the_body_names_is_shown(chats, client):
    message = chats.say(chats.chat(ANN), [("\ufffc", {"__kIMFileTransferGUIDAttributeName": "at_0_AB"})])
    attachment_id = chats.attach(message, "notes.txt", b"hello", guid="at_0_AB")
    linked = client.call("messages_get", message_id=message.id)["message"]["attachments"]
    chats.db.execute("DELETE FROM message_attachment_join")
    assert client.call("messages_get", message_id=message.id)["message"]["attachments"] == linked
    assert [attachment["id"] for attachment in linked] == [attachment_id]
    for wanted in ({"words": "notes"}, {"has": "attachment"}):
        assert ids(client.call("messages_search", **wanted)) == [message.id]


@pytest.mark.parametrize("unread", [False, True])
def test_a_search_takes_its_words_from_both_a_text_and_its_link(chats, client, unread):
    def found(**wanted):
        page = client.call("messages_search", **wanted, unread=unread)
        assert page["total"] == len(page["messages"])
        assert "words_finds_more" not in page
        return ids(page)

    text = chats.say(chats.chat(ANN), "For Friday", at=at(0), is_read=0)
    link_after(chats, text, is_read=0)
    for wanted in ({"words": "friday dumpling"}, {"words": "friday", "has": "link"}, {"query": "friday"}):
        assert found(**wanted) == [text.id]
    assert found(words="dumpling -friday") == []
    chats.edit(text, "For Sunday")
    assert (found(words="friday dumpling"), found(words="sunday dumpling")) == ([], [text.id])


def test_the_user_sharing_their_location_is_their_own_event(chats, client):
    ann = chats.chat(ANN)
    cursor = client.call("messages_wait", timeout=0)["cursor"]
    mine = chats.say(ann, None, at=at(0), item_type=4, handle_id=0, other_handle=chats.handle(ANN))
    theirs = chats.say(ann, None, at=at(1), item_type=4, share_direction=1)
    senders = [message["sender"] for message in client.call("messages_read_chat", chat=ANN)["messages"]]
    assert senders == ["Me", ANN]
    assert ids(client.call("messages_wait", cursor=cursor, from_me=False)) == [theirs.id]
    assert ids(client.call("messages_search", from_me=True)) == [mine.id]
    assert ids(client.call("messages_search", from_me=False)) == [theirs.id]


def test_a_wait_marks_what_is_no_reply(chats, client):
    now = datetime.now(UTC)
    ann = chats.chat(ANN)
    notes = chats.chat(ME)
    chats.db.execute("UPDATE chat SET last_addressed_handle = ? WHERE ROWID = ?", [ME, notes.id])
    chats.say(ann, "before the Mac slept", "me", now - timedelta(days=3))
    cursor = client.call("messages_wait", timeout=0)["cursor"]
    chats.say(ann, "two years ago", at=now - timedelta(days=730))
    chats.say(ann, "last week", at=now - timedelta(days=7))
    chats.say(ann, "while it slept", at=now - timedelta(days=2))
    chats.say(notes, "note", "me")
    chats.say(notes, "note")

    arrived = client.call("messages_wait", cursor=cursor)["messages"]

    marks = [[mark for mark in ("backfilled", "echo") if mark in message] for message in arrived]
    assert marks == [["backfilled"], ["backfilled"], [], [], ["echo"]]
