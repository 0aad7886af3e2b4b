"""WeChat's tools on the Mac driver."""

import pytest

from tests.fake_frameworks.apps.bundled import Calculator
from tests.fake_frameworks.apps.controls import TextField, button, scrolling_table
from tests.fake_frameworks.apps.wechat import WeChat
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import Element
from tests.fake_frameworks.model.window import MENU_LEVEL, MODAL_PANEL_LEVEL, NORMAL_LEVEL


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


def test_an_account_whose_tree_is_a_table_is_told_that_it_is_unsupported(fake_mac, client):
    """Such a tree is in BiboyQG/WeChat-MCP PR 20."""
    table = scrolling_table((0, 28, 160, 360), ["Ann", "Bob"])
    App(fake_mac, "WeChat", "com.tencent.xinWeChat").open_window("WeChat", (100, 100, 560, 400), table)
    error = client.error("wechat_list_chats")
    assert (error["code"], "no list of chats" in error["cause"]) == ("unsupported", True)


def test_a_minimised_wechat_is_brought_back(fake_mac, client):
    wechat = WeChat(fake_mac, {"Ann": [("them", "Hello")]})
    wechat.main_window.is_minimised = True
    fake_mac.activate(Calculator(fake_mac))
    assert [each["text"] for each in client.call("wechat_read_chat", chat_name="Ann")["messages"]] == [
        "Hello"
    ]


def test_a_send_is_not_confirmed_by_a_field_that_only_echoes_the_text(fake_mac, client):
    wechat = WeChat(fake_mac, {"Ann": [("them", "Hello")]})
    wechat.input.is_bound = True
    result = client.call("wechat_send", chat_name="Ann", reply_message="Hi", confirm=True)
    assert result["outcome"] == "unconfirmed"


@pytest.mark.parametrize("level", [NORMAL_LEVEL, MODAL_PANEL_LEVEL, MENU_LEVEL])
def test_a_contact_is_added_at_whatever_level_the_search_results_show(fake_mac, client, level):
    wechat = WeChat(fake_mac, {"Ann": [("them", "Hello")]})
    greetings = []

    def show_results(text):
        search.shown = text
        if text:
            row = Element("AXStaticText", (0, 0, 200, 50), AXTitle=f"Search WeChat ID: {text}")
            rows = Element("AXList", (0, 0, 200, 100), row, AXIdentifier="search_list")
            popup = wechat.open_window("", (110, 130, 200, 100), rows, subrole="AXDialog", level=level)
            popup.can_be_key = False
            row.on_click = lambda: (popup.close(), show_profile())

    def show_profile():
        add = button("Add to Contacts", (20, 60, 150, 24), show_form)
        wechat.open_window("Add Contacts", (700, 100, 300, 200), add)

    def show_form():
        greeting = TextField((20, 40, 200, 60), role="AXTextArea")
        ok = button("OK", (20, 120, 80, 24), lambda: (greetings.append(greeting.stored), form.close()))
        form = wechat.open_window("Send Friend Request", (720, 120, 300, 200), greeting, ok)

    search = TextField((70, 4, 80, 20), role="AXTextArea", AXTitle="Search")
    search.setters["AXValue"] = show_results
    wechat.main_window.root.add(search)
    added = client.call("wechat_add_contact", wechat_id="carol_88", friending_msg="Hi Carol", confirm=True)
    assert (added["outcome"], greetings) == ("confirmed", ["Hi Carol"])


@pytest.mark.parametrize("names_parent", [False, True])
def test_a_moment_is_posted_from_its_sheet(fake_mac, client, names_parent):
    wechat = WeChat(fake_mac, {"Ann": [("them", "Hello")]})
    wechat.names_parent_of_sheet = names_parent
    fake_mac.activate(Calculator(fake_mac))
    posted = client.call("wechat_post_moment", content="春天 🌸\nat last", confirm=True)
    assert (posted["outcome"], wechat.moments.posts) == ("confirmed", ["春天 🌸\nat last"])


def test_a_moment_is_left_in_an_editor_that_takes_only_a_paste_and_is_posted_later(fake_mac, client):
    moments = WeChat(fake_mac, {"Ann": [("them", "Hello")]}).moments
    del moments.editor.setters["AXValue"]
    client.call("wechat_post_moment", content="Draft", publish=False)
    assert (moments.editor.stored, moments.posts) == ("Draft", [])
    fake_mac.activate(Calculator(fake_mac))
    assert client.call("wechat_post_moment", content="Final", confirm=True)["outcome"] == "confirmed"
    assert moments.posts == ["Final"]
