"""The `wechat` commands, on the demo's fake of the app."""

import json

import pytest

from tests.cli.in_process import invoke
from tests.cli.terminal import on_terminal


def test_chats_are_listed_with_their_unread_counts():
    lines = invoke("wechat", "chats", "--demo").stdout.splitlines()
    (muted,) = [line for line in lines if line.startswith("Building 7")]
    assert muted.split()[2] == "12"
    assert muted.endswith("[muted] Caretaker: No water from 9 to 11 tomorrow")


def test_a_chat_is_read_with_its_senders():
    lines = invoke("wechat", "read", "妈妈", "-n", 2, "--demo").stdout.splitlines()
    assert lines[-2:] == ["Me: 回，六点到", "妈妈: 好"]


def test_a_shared_name_shows_the_previews_that_tell_the_chats_apart():
    error = invoke("wechat", "read", "Li Wei", "--demo", status=1).stderr
    assert "Li Wei: Badminton on Thursday?" in error


def test_a_dry_run_previews_a_text_from_stdin():
    arguments = ("wechat", "send", "妈妈", "-", "--dry-run", "--json", "--demo")
    result = json.loads(invoke(*arguments, stdin="\ufeffone\r\ntwo\r\n").stdout)
    assert (result["outcome"], result["preview"]["text"]) == ("previewed", "one\ntwo")


@pytest.mark.parametrize(("keys", "shown", "status"), [("y\n", ": sent to 妈妈", 0), ("n\n", "Error", 1)])
def test_a_send_asks_first(keys, shown, status):
    with on_terminal("wechat", "send", "妈妈", "hello", "--demo") as terminal:
        terminal.expect("Allow? [y/N]")
        terminal.type(keys)
        terminal.expect(shown)
        assert terminal.process.wait(20) == status
