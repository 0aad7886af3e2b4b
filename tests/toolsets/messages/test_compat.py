"""The contract of apple-messages-mcp 0.2.0."""

import base64

import pytest

from macwright.demo.messages.contacts_db import add_card
from tests.support import ANN, at, texts


@pytest.fixture
def compat(connect):
    return connect(compat="apple-messages", messages_confirm_seconds=0.05)


@pytest.fixture
def first_message(chats, home):
    add_card(home, "Ann Lee", ANN)
    message = chats.say(chats.chat(ANN), "Hello", at=at(0))
    chats.react(message, 3001, "me", at(1))
    chats.attach(chats.say(chats.chat(ANN, service="SMS"), "\ufffc", at=at(2), is_read=0), "a.txt", b"file")
    return message


def test_it_serves_only_that_servers_tools_and_arguments(compat):
    assert {name: list(tool.input_schema["properties"]) for name, tool in compat.tools().items()} == {
        "get_stats": [],
        "list_chats": ["limit", "offset"],
        "get_chat_messages": ["chat_id", "limit", "before_id"],
        "search_messages": ["query", "limit", "chat_id", "from_me", "after", "before"],
        "get_message": ["message_id"],
        "get_attachment": ["attachment_id"],
        "refresh_search_index": ["rebuild"],
        "compose_message": ["handle", "body", "service"],
        "send_message": ["chat_id", "body", "confirm"],
    }


def test_chats_are_not_merged(first_message, compat):
    sms, imessage = compat.call("list_chats")["result"]
    assert sms["last_message_preview"] == "[attachment]"
    assert imessage == {
        "id": 1,
        "guid": f"iMessage;-;{ANN}",
        "identifier": ANN,
        "display_name": None,
        "service": "iMessage",
        "is_group": False,
        "participants": [ANN],
        "contact_names": ["Ann Lee"],
        "message_count": 2,
        "last_message_date": "2026-03-01T12:01:00Z",
        "last_message_preview": "Reacted to “Hello”",
    }


def test_messages_are_rows_and_tapbacks_are_among_them(first_message, compat):
    hello, tapback = compat.call("get_chat_messages", chat_id=1)["result"]
    assert hello == {
        "id": first_message.id,
        "guid": first_message.guid,
        "chat_id": 1,
        "chat_name": ANN,
        "text": "Hello",
        "date": "2026-03-01T12:00:00Z",
        "is_from_me": False,
        "sender": ANN,
        "sender_name": "Ann Lee",
        "service": "iMessage",
        "has_attachments": False,
        "is_read": True,
        "is_edited": False,
        "is_unsent": False,
        "reply_to_guid": None,
        "tapback": None,
    }
    assert (tapback["tapback"], tapback["sender"]) == ("removed liked", None)
    assert compat.call("get_chat_messages", chat_id=1, before_id=tapback["id"])["result"] == [hello]


def test_search_takes_inclusive_times_in_utc(first_message, compat):
    result = compat.call("search_messages", query="HELLO", limit=1)
    assert (result["total"], result["truncated"], texts(result)) == (1, True, ["Reacted to “Hello”"])
    moment = "2026-03-01T12:00:00"
    assert texts(compat.call("search_messages", query="hello", after=moment, before=moment)) == ["Hello"]
    assert texts(compat.call("search_messages", query="hello", from_me=False, chat_id=1)) == ["Hello"]
    assert compat.error("search_messages", query=" ")["code"] == "invalid_argument"


def test_attachments_stats_and_the_index(first_message, compat):
    (attachment,) = compat.call("get_message", message_id=3)["attachments"]
    assert compat.call("get_attachment", attachment_id=attachment["id"]) == {
        "filename": "a.txt",
        "mime_type": "text/plain",
        "size": 4,
        "data_base64": base64.b64encode(b"file").decode(),
    }
    stats = compat.call("get_stats")
    index = compat.call("refresh_search_index", rebuild=True)
    assert (stats["total_messages"], stats["total_chats"], stats["unread_messages"]) == (3, 2, 1)
    assert (index["built"], index["rebuilt"], index["indexed_messages"], index["watermark"]) == (
        True,
        True,
        3,
        3,
    )


def test_confirm_alone_sends_and_is_journalled(first_message, compat, journal):
    assert compat.error("send_message", chat_id=1, body="Hi")["code"] == "needs_confirmation"
    assert compat.call("send_message", chat_id=1, body="Hi", confirm=True) == {
        "sent": True,
        "chat_id": 1,
        "chat_guid": f"iMessage;-;{ANN}",
        "chat_name": ANN,
        "body": "Hi",
        "characters": 2,
    }
    assert [entry["outcome"] for entry in journal()] == ["failed", "confirmed"]


def test_it_never_says_sent_without_proof(first_message, mac, compat):
    mac.fault = "no_row"
    assert compat.error("send_message", chat_id=1, body="Hi", confirm=True)["outcome"] == "unconfirmed"
    assert compat.error("send_message", chat_id=1, body="Hi", confirm=True)["code"] == "duplicate_send"


@pytest.mark.parametrize("setting", [{"outward": "deny"}, {"recipients": []}, {"read_only": True}])
def test_it_obeys_the_policy(first_message, mac, connect, setting):
    error = connect(compat="apple-messages", **setting).error(
        "send_message", chat_id=1, body="Hi", confirm=True
    )
    assert error["code"] in ("denied", "read_only")
    assert mac.runs == []


def test_a_draft_is_opened_and_not_sent(compat):
    draft = compat.call("compose_message", handle=ANN, body="a b")
    assert (draft["opened"], draft["sent"], draft["url"]) == (True, False, f"imessage:{ANN}&body=a%20b")
