"""The wechat-mcp compat profile."""

import pytest

from macwright.demo.wechat.content import Faults
from tests.toolsets.wechat.world import World, chat


@pytest.fixture
def world():
    return World(
        [chat("Ann", "hi", ">hello", minutes_ago=0), chat("Li", "one"), chat("Li", "two", minutes_ago=70)]
    )


@pytest.fixture
def client(use, world, home):
    return use(world, compat="wechat-mcp", outward="ask", wechat_mcp_log_dir=home / "logs")


def test_listing_and_fetching(client, world):
    listed = client.call("list_chats")["result"]
    assert listed[0] == {
        "name": "Ann",
        "preview": "hello",
        "timestamp": world.state.words.time(world.state.chats[0].messages[1].at),
    }
    assert [each.get("duplicate_name") for each in listed] == [None, True, True]
    blank = {"kind": "message", "media": None, "image_path": None, "sender_name": None}
    assert client.call("fetch_messages_by_chat", chat_name="Ann", last_n=2)["result"] == [
        {**blank, "sender": "OTHER", "text": "hi"},
        {**blank, "sender": "ME", "text": "hello"},
    ]
    assert client.call("fetch_messages_by_chat", chat_name="Li")["result"][-1]["text"] == "one"


def test_a_failure_is_a_result_and_is_logged_without_its_text(client, home, journal):
    (error,) = client.call("fetch_messages_by_chat", chat_name="Annabel")["result"]
    assert (error["chat_name"], error["tool"]) == ("Annabel", "fetch_messages_by_chat")
    assert error["candidates"]["sidebar_chats"][0] == "Ann"
    log = (home / "logs/wechat_mcp.log").read_text(encoding="utf-8")
    assert ("not_found" in log, "Ann" in log, journal()[0]["outcome"]) == (True, False, "failed")


def test_replying(client, world):
    assert client.call("reply_to_messages_by_chat", chat_name="Ann") == {
        "chat_name": "Ann",
        "reply_message": None,
        "sent": False,
    }
    assert world.state.open.name == "Ann"
    assert client.call("reply_to_messages_by_chat", chat_name="Ann", reply_message="ok")["sent"]
    assert client.call("reply_to_messages_by_chat", chat_name="Li", reply_message="ok")["sent"] is False
    assert world.sent == [("Ann", "ok")]


def test_an_unconfirmed_reply_counts_as_sent_and_has_a_warning(use):
    client = use(World([chat("Ann", "hi")], faults=Faults(drops_sends=True)), compat="wechat-mcp")
    result = client.call("reply_to_messages_by_chat", chat_name="Ann", reply_message="ok")
    assert (result["sent"], "No bubble" in result["warning"]) == (True, True)


def test_a_failure_has_only_the_fields_that_the_profile_has_always_had(client, world):
    world.state.chats[0].draft = "a picture: \ufffc"
    busy = client.call("reply_to_messages_by_chat", chat_name="Ann", reply_message="ok")
    assert busy.keys() == {"error", "stage", "chat_name", "reply_message", "sent"}
    world.desktop.may_use_accessibility = False
    denied = client.call("reply_to_messages_by_chat", chat_name="Ann")
    assert denied.keys() == {"error", "stage", "chat_name", "reply_message", "permission"}


def test_adding_and_posting(client, world):
    assert "Tags" in client.call("add_contact_by_wechat_id", wechat_id="mei_lin88", tags="a")["error"]
    assert client.call("add_contact_by_wechat_id", wechat_id="mei_lin88", privacy="chats_only") == {
        **dict.fromkeys(("friending_msg", "remark", "tags")),
        "wechat_id": "mei_lin88",
        "privacy": "chats_only",
    }
    assert client.call("publish_moment_without_media", content=" ")["stage"] == "validate_input"
    assert client.call("publish_moment_without_media", content="x") == {"content": "x", "posted": True}
    assert (len(world.app.contacts.requests), world.app.moments.posts) == (1, ["x"])


def test_what_could_not_be_seen_is_logged_and_a_preview_is_not(client, world, home):
    world.desktop.may_record_screen = False
    client.call("fetch_messages_by_chat", chat_name="Ann")
    world.state.chats[0].messages += chat("Ann", "hush-hush", minutes_ago=0).messages
    client.call("fetch_messages_by_chat", chat_name="Ann")
    log = (home / "logs/wechat_mcp.log").read_text(encoding="utf-8")
    assert ("Screen Recording" in log, "disagrees" in log, "hush-hush" in log) == (True, True, False)


def test_it_obeys_the_policy(use, world):
    client = use(world, compat="wechat-mcp", outward="deny")
    assert client.error("reply_to_messages_by_chat", chat_name="Ann", reply_message="ok")["code"] == "denied"
