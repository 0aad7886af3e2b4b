"""The commands for catching up, figures and sending."""

import json

import pytest

from tests.cli.in_process import invoke
from tests.cli.terminal import on_terminal
from tests.support import ANN, BOB, at


def test_catching_up_says_what_it_left_out_and_marks_it_when_asked():
    for command in (("chats", "--needs-reply"), ("search", "--unread")):
        shown = invoke("messages", *command, "--demo").stdout
        assert "pick me up" in shown
        assert "parcel" not in shown
        assert "Left out: 1 promotions, 1 junk" in shown
    assert "[junk] Your parcel" in invoke("messages", "chats", "--unread", "--include-junk", "--demo").stdout


def test_stats_draws_bars_in_proportion(chats):
    ann = chats.chat(ANN)
    for by, day in (("me", 0), (None, 0), (None, 0), (None, 0), ("me", 2)):
        chats.say(ann, "text", by, at(day * 24 * 60))
    chats.say(chats.chat(ANN, BOB, name="\x1b[31mRed"), "text", at=at(2 * 24 * 60))

    shown = invoke("messages", "stats").stdout

    rows = [line.split() for line in shown.splitlines()]
    assert ["2026-03-01", "1", "3", "█" * 10 + "░" * 30] in rows
    assert ["2026-03-02", "0", "0"] in rows
    assert [ANN, "2", "3", "█·▂"] in rows
    assert "\x1b" not in shown


def test_read_0_is_the_messages_in_no_chat(chats):
    chats.say(None, "adrift", ANN)
    assert "adrift" in invoke("messages", "read", 0).stdout


@pytest.mark.parametrize(("keys", "shown", "status"), [("y\n", ": sent to Maya Chen", 0), ("\n", "Error", 1)])
def test_a_send_asks_first(keys, shown, status):
    with on_terminal("messages", "send", "Maya", "hello", "--demo") as terminal:
        terminal.expect("Allow? [y/N]")
        terminal.type(keys)
        terminal.expect(shown)
        assert terminal.process.wait(20) == status


def test_a_send_cannot_be_approved_through_a_pipe(run):
    refused = run("messages", "send", "Maya", "hello", "--demo", "--json", stdin="y\n", status=1)
    assert "approval" in json.loads(refused.stdout)["cause"]


def test_a_dry_run_takes_an_id_stdin_or_a_relative_file(chats, tmp_path, monkeypatch):
    def preview(*arguments, stdin=""):
        result = invoke("messages", "send", *arguments, "--dry-run", "--json", stdin=stdin)
        return json.loads(result.stdout)["preview"]

    ann = chats.chat(ANN)
    chats.say(ann, "hello")
    (tmp_path / "plan.txt").write_text("plan")
    monkeypatch.chdir(tmp_path)

    assert preview(ann.id, "--id", "-", stdin="one\ntwo\n")["body"] == "one\ntwo"
    assert preview(ANN, "--file", "plan.txt")["file"] == str(tmp_path.resolve() / "plan.txt")
    assert "add --id" in invoke("messages", "send", ann.id, "hello", status=1).stderr
    assert "either TEXT or --file" in invoke("messages", "send", ANN, status=2).stderr
