"""Arguments as clients send them: encoded as text, filled in, or added to."""

import json

import pytest

from tests.support import ANN, BOB, ids, texts

FILLERS = ["", " ", "null", "NULL", "undefined", "None", [], {}]


@pytest.fixture
def ann(chats):
    chats.say(chats.chat(BOB), "null")
    chat = chats.chat(ANN)
    chats.say(chat, "hello")
    return chat


@pytest.mark.parametrize("filler", FILLERS, ids=repr)
def test_a_filler_is_left_out(ann, client, filler):
    names = ("from_me", "after", "before", "during", "has", "chat_id", "cursor", "limit", "include_deleted")
    page = client.call("messages_search", query="hello", **dict.fromkeys(names, filler))
    assert texts(page) == ["hello"]
    assert "range" not in page


def test_a_word_that_fills_a_date_fills_a_name_too(ann, client):
    filled = dict.fromkeys(("after", "sender", "chat"), "null")
    assert texts(client.call("messages_search", query="hello", **filled)) == ["hello"]
    assert texts(client.call("messages_search", query="null", **filled)) == ["null"]


def test_a_client_may_fill_in_every_argument(ann, client):
    empty = {"string": "", "integer": 0, "boolean": False}
    tools = client.tools()
    for tool, meant in (("messages_read_chat", {"chat": ANN}), ("messages_search", {"query": "hello"})):
        filled = {
            name: empty[field["type"]] for name, field in tools[tool].input_schema["properties"].items()
        }
        assert texts(client.call(tool, **filled | meant)) == ["hello"]


def test_a_filler_beside_its_alternative_is_left_out(ann, client):
    [hello] = ids(client.call("messages_read_chat", chat=ANN, chat_id=0, around_id=0, cursor=""))
    assert texts(client.call("messages_read_chat", chat="", chat_id=0, around_id=hello)) == ["hello"]
    chat_id = client.call("messages_read_chat", chat=ANN)["chat"]["id"]
    preview = client.call("messages_send", chat="null", chat_id=chat_id, body="null", file="")["preview"]
    assert (preview["recipients"], preview["body"]) == ([ANN], "null")


def test_a_value_with_a_meaning_keeps_it(ann, client):
    assert texts(client.call("messages_search", query="null", cursor="null")) == ["null"]
    assert client.call("messages_read_chat", chat_id=0)["chat"]["id"] == 0
    assert client.call("messages_read_chat", chat="", chat_id=0)["chat"]["id"] == 0
    assert client.error("messages_search", query="hello", sender="null")["code"] == "not_found"


@pytest.mark.parametrize("filler", [*FILLERS, 0], ids=repr)
def test_no_filler_confirms_a_send_or_chooses_its_recipient(ann, client, filler):
    assert client.call("messages_send", chat=ANN, body="hi", confirm=filler)["outcome"] == "previewed"
    client.error("messages_send", chat=filler, chat_id=filler, body="hi", confirm=True)


def test_values_encoded_as_text_are_decoded(ann, client):
    page = client.call("messages_search", query="hello", limit='"5"', from_me="false", after='"2001-01-01"')
    assert texts(page) == ["hello"]


@pytest.mark.parametrize(
    "added",
    [
        {"wait_for_previous": True},
        {"toolCallId": "call_1", "sessionId": "1", "action": "sendMessage", "chatInput": "hi", "tool": "x"},
        {"random_string": "dummy"},
        {"_auth_auth_type": "admin"},
    ],
)
def test_what_clients_add_is_ignored(ann, client, added):
    assert client.call("messages_stats", **added)["total_messages"] == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"qeury": "", "toolCallId": "1"}, "Did you mean `query`?"),
        ({"query": "a", "action": "delete"}, "no argument `action`"),
        ({"query": "a", "limit": 0}, "`limit` is 0"),
        ({"query": "a", "has": "none"}, "`has`"),
        ({"query": "a", "after": "[" * 100_000}, "not a time"),
        ({"query": "a" * 2001}, "at most 2000"),
    ],
)
def test_a_mistake_is_still_refused(ann, client, arguments, words):
    error = client.error("messages_search", **arguments)
    assert words in f"{error['cause']} {error['remedy']}"


@pytest.mark.parametrize("start", ["", "/", "~"])
def test_an_error_does_not_repeat_a_huge_argument(ann, client, start):
    error = client.error("messages_send", chat=ANN, file=start + "a b" * 1_700_000)
    assert len(json.dumps(error)) < 1500


def test_a_compat_failure_does_not_repeat_a_huge_text(run):
    command = ("call", "--demo", "--compat", "wechat-mcp", "publish_moment_without_media")
    printed = run(*command, stdin=json.dumps({"content": "a b" * 100_000})).stdout
    assert "over 10,000 characters" in printed
    assert len(printed) < 1500
