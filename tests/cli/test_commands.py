"""The general commands, and how Messages is shown on a terminal."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.in_process import invoke
from tests.cli.terminal import on_terminal
from tests.support import ANN, at, texts

SEND = json.dumps({"chat": "Maya", "body": "hello", "confirm": True})


def test_the_demo_tour_runs_and_leaves_nothing_behind(run, home):
    tour = run("demo").stdout
    for words in ("Door code is 4417", "image/jpeg", '"confirmed"', "duplicate_send", "Other: ok"):
        assert words in tour
    assert list(home.iterdir()) == []


def test_sample_data_is_never_a_fallback():
    assert "no Messages database" in invoke("messages", "chats", status=1).stderr


def test_help_imports_nothing_heavy():
    code = "import sys, macwright.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pydantic", "mcp", "rich", "sqlite3"} & set(loaded.split())


def test_tools_lists_them_or_prints_the_schemas_of_one():
    assert "messages_send" in invoke("tools", "--demo").stdout
    described = json.loads(invoke("tools", "messages_get").stdout)
    assert described["inputSchema"]["required"] == ["message_id"]
    assert "resultSchema" in described
    brief = json.loads(invoke("tools", "messages_get", "--brief").stdout)
    assert brief == {key: described[key] for key in ("name", "description", "inputSchema")}


@pytest.mark.parametrize(
    ("given", "stdin"), [(['{"query": "北京"}'], ""), ([], '\ufeff{"query": "北京"}\r\n')]
)
def test_call_takes_json_as_an_argument_or_on_stdin(run, given, stdin):
    result = json.loads(run("call", "messages_search", *given, "--demo", stdin=stdin).stdout)
    assert texts(result) == ["我下个月去北京出差，要带什么吗？"]


@pytest.mark.parametrize(
    "given", ["{query: 1}", "[]", '{"query": "\\ud800"}', pytest.param("[" * 100_000, id="deep")]
)
def test_call_reports_bad_json_as_json(given):
    error = json.loads(invoke("call", "messages_search", "--demo", stdin=given, status=1).stdout)
    assert error["code"] == "invalid_argument"


def test_call_saves_a_picture_privately():
    found = json.loads(invoke("messages", "search", "view from", "--demo", "--json").stdout)
    arguments = json.dumps({"attachment_id": found["messages"][0]["attachments"][0]["id"]})
    picture = Path(
        json.loads(invoke("call", "messages_get_attachment", arguments, "--demo").stdout)["picture"]
    )
    assert (picture.read_bytes()[:2], picture.stat().st_mode & 0o777) == (b"\xff\xd8", 0o600)


@pytest.mark.parametrize(("keys", "shown"), [("y\n", '"confirmed"'), ("\n", '"declined"')])
def test_a_send_asks_on_the_terminal(keys, shown):
    with on_terminal("call", "messages_send", SEND, "--demo") as terminal:
        terminal.expect("Allow? [y/N]")
        terminal.type(keys)
        terminal.expect(shown)
        assert "Send this to Maya Chen (+14155550132) by iMessage?" in terminal.screen()


def test_the_demo_ends_quietly_when_its_reader_stops():
    command = [sys.executable, "-m", "macwright", "demo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as demo:
        demo.stdout.readline()
        demo.stdout.close()
        assert b"Traceback" not in demo.stderr.read()


def test_a_yes_cannot_be_piped_in(run):
    result = run("call", "messages_send", SEND, "--demo", stdin="y\n", status=1)
    assert json.loads(result.stdout)["code"] == "needs_approval"


def test_the_journal_shows_what_was_tried(chats):
    assert "Nothing has been recorded" in invoke("journal").stdout
    arguments = json.dumps({"chat": ANN, "body": "private"})
    invoke("call", "messages_send", arguments, "--db", chats.path)
    shown = invoke("journal").stdout
    assert "messages_send  previewed" in shown
    assert "private" not in shown
    assert len(json.loads(invoke("journal", "--json").stdout)["entries"]) == 1


@pytest.mark.parametrize(
    ("flag", "value", "words"),
    [
        ("--toolsets", "mesages", "`messages`"),
        ("--compat", "imessage", "`apple-messages`"),
        ("--transport", "ws", "'stdio'"),
    ],
)
def test_a_bad_flag_is_explained_on_stderr(run, flag, value, words):
    result = run("serve", flag, value, status=1)
    assert words in result.stderr
    assert result.stdout == ""


def test_chats_and_a_conversation_read_well():
    assert "Can you pick me up at 6 on Friday?" in invoke("messages", "chats", "--unread", "--demo").stdout
    shown = invoke("messages", "read", "tahoe", "--demo").stdout
    for words in ("it read: Door code is 4471", "Leave Friday night: Sam Okafor, Me", "was unsent"):
        assert words in shown
    assert "Sam Whitfield (chat" in invoke("messages", "read", "sam", "--demo", status=1).stderr


@pytest.mark.parametrize("command", [["chats"], ["read", "1"], ["read", "1", "--json"], ["search", "bold"]])
def test_other_peoples_text_cannot_drive_the_terminal(run, chats, command):
    text = "[bold]x\x1b]0;title\x07\x9b2J\u202e"
    chats.say(chats.chat(ANN, "b@example.com", name=text), text)
    shown = run("messages", *command, "--db", chats.path).stdout
    assert "[bold]x" in shown
    assert not set(shown) & set("\x1b\x07\x9b\u202e")


def test_indexing_shows_a_progress_bar(chats):
    ann = chats.chat(ANN)
    for number in range(40):
        chats.say(ann, f"hay {number}", at=at(number), ROWID=(number + 1) * 5000)
    with on_terminal("messages", "search", "39", "--db", chats.path) as terminal:
        terminal.expect("Indexing messages")
        terminal.expect("#200000")


def test_watch_prints_arrivals_until_interrupted(chats):
    ann = chats.chat(ANN)
    chats.say(ann, "earlier")
    with on_terminal("messages", "watch", "--db", chats.path) as terminal:
        terminal.expect("Watching")
        chats.say(ann, "just now")
        terminal.expect("just now")
        terminal.type("\x03")
        terminal.expect("--cursor")
        assert terminal.process.wait(20) == 0
        assert "earlier" not in terminal.screen()
