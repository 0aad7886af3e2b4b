"""WeChat's tools on the Mac driver."""

import pytest

from tests.fake_frameworks.apps.wechat import WeChat
from tests.fake_frameworks.model.app import App


def conversation(length):
    return [("me" if number % 3 == 0 else "them", f"Message {number}") for number in range(length)]


@pytest.fixture
def client(connect_to_mac):
    return connect_to_mac(toolsets="wechat", outward="allow")


@pytest.mark.parametrize("rows_have_size", [True, False])
def test_a_chat_is_read_with_its_senders(fake_mac, client, rows_have_size):
    chats = {"Ann": [("them", "Hello")], "Bob": conversation(7)}
    WeChat(fake_mac, chats, rows_have_size=rows_have_size)
    assert [chat["name"] for chat in client.call("wechat_list_chats")["chats"]] == ["Ann", "Bob"]
    messages = client.call("wechat_read_chat", chat_name="Bob")["messages"]
    senders = {"ME": "me", "OTHER": "them"}
    assert [(senders.get(each["sender"]), each["text"]) for each in messages] == chats["Bob"]


def test_a_message_is_sent_once(fake_mac, client):
    wechat = WeChat(fake_mac, {"Ann": [("them", "Hello")]})
    assert (
        client.call("wechat_send", chat_name="Ann", reply_message="你好 👋", confirm=True)["outcome"]
        == "confirmed"
    )
    assert wechat.chats["Ann"] == [("them", "Hello"), ("me", "你好 👋")]


def test_the_placeholders_of_a_long_history_are_not_read(fake_mac, client):
    WeChat(fake_mac, {"Bob": conversation(2000)})
    messages = client.call("wechat_read_chat", chat_name="Bob", last_n=3)["messages"]
    assert [each["text"] for each in messages] == ["Message 1997", "Message 1998", "Message 1999"]
    assert sum(element.get("AXIdentifier") == "virtual_cell" for element in fake_mac.elements_read) < 100


def test_an_account_whose_tree_is_empty_gets_its_own_error(fake_mac, client):
    App(fake_mac, "微信", "com.tencent.xinWeChat", file_name="WeChat").open_window(
        "微信", (100, 100, 560, 400)
    )
    assert client.error("wechat_list_chats")["code"] == "empty_tree"
