"""Promises of docs/security.md that hold across toolsets and front ends."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

import macwright
from macwright.app import load_settings
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.file_use import Access, FileUse
from macwright.core.files import keep_newest
from macwright.core.journal import Journal
from macwright.core.policy import Policy
from macwright.core.registry import Registry
from macwright.core.settings import Settings
from macwright.core.tool import Effect, Plan, plan_with_files, tool
from macwright.core.toolset import Toolset
from tests.cli.in_process import invoke
from tests.result_types import declared_tools
from tests.support import without_privilege

PHONE = "+14155550101"


def link_to_nothing(path):
    path.parent.mkdir(exist_ok=True)
    path.symlink_to("moved")


def make_in_folder(make):
    def arrange(config):
        config.parent.mkdir()
        make(config)

    return arrange


@pytest.mark.parametrize(
    ("arrange", "words"),
    [
        (link_to_nothing, "config.toml is a link to moved"),
        (lambda config: link_to_nothing(config.parent), "macwright is a link to moved"),
        (lambda config: config.parent.touch(), "Not a directory"),
        (make_in_folder(lambda config: config.symlink_to(config)), "symbolic links"),
        (make_in_folder(Path.mkdir), "not a plain file"),
        (make_in_folder(os.mkfifo), "not a plain file"),
        (make_in_folder(lambda config: config.with_suffix(".toml.txt").touch()), "only config.toml.txt"),
        (make_in_folder(lambda config: config.with_name(".config.toml.icloud").touch()), "icloud"),
    ],
)
def test_settings_that_are_out_of_reach_are_an_error(folders, arrange, words):
    arrange(folders.config_file)
    with pytest.raises(ToolError, match=re.escape(words)) as raised:
        macwright.call("doctor", {})
    assert raised.value.code == "invalid_settings"


def test_settings_on_a_disk_that_is_not_mounted_are_an_error(monkeypatch):
    monkeypatch.setenv("MACWRIGHT_HOME", "/Volumes/No such disk/macwright")
    with pytest.raises(ToolError, match="No such disk is not mounted"):
        macwright.call("doctor", {})


@pytest.mark.parametrize("closed", ["macwright", "macwright/config.toml"])
def test_settings_that_may_not_be_opened_are_an_error(run, home, folders, closed):
    folders.config.mkdir()
    folders.config_file.write_text('outward = "deny"')
    (home / closed).chmod(0)
    ended = run("call", "doctor", "{}", status=1, prefix=without_privilege())
    assert "Permission denied" in json.loads(ended.stdout)["cause"]


@pytest.mark.parametrize(
    "command",
    [
        "serve",
        "serve --transport streamable-http --port 0",
        "serve --compat macos-automator",
        "tools",
        "doctor",
        "call doctor {}",
        "run system_get_volume",
        "messages chats",
        "classic status",
        "do anything",
    ],
)
def test_no_command_starts_without_its_settings(folders, command):
    link_to_nothing(folders.config_file)
    ended = invoke(*command.split(), status=1)
    assert "is a link to moved" in ended.output


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("MACWRIGHT_READONLY", "1", "MACWRIGHT_READ_ONLY"),
        ("MACWRIGHT_RECIPIENT", PHONE, "MACWRIGHT_RECIPIENTS"),
        ("macwright_outward", "deny", "MACWRIGHT_OUTWARD"),
        ("MACWRIGHT_HOME", "${HOME}/macwright", "no shell has expanded"),
        ("MACWRIGHT_HOME", "~nobody-at-all/macwright", "no shell has expanded"),
    ],
)
def test_a_variable_that_was_meant_to_restrict_is_not_ignored(monkeypatch, variable, value, words):
    monkeypatch.setenv(variable, value)
    ended = invoke("tools", status=1)
    assert words in ended.output


@pytest.mark.parametrize("folder", ["Library/Application Support/macwright", ".config/macwright"])
def test_a_macs_settings_are_found_whatever_the_shell_sets(home, monkeypatch, folder):
    (home / folder).mkdir(parents=True)
    (home / folder / "config.toml").write_text('outward = "deny"')
    monkeypatch.delenv("MACWRIGHT_HOME")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "xdg"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        assert load_settings({}).outward == "deny"


def test_private_folders_must_be_full_paths(monkeypatch):
    monkeypatch.setenv("MACWRIGHT_PRIVATE_FOLDERS", "~/.ssh, Documents/Tax")
    with pytest.raises(ToolError, match="write a full path"):
        macwright.call("doctor", {})


def test_a_private_file_is_not_sent_as_a_message(connect, home, chats, mac):
    (home / ".ssh").mkdir()
    (home / ".ssh/key").write_text("secret")
    (home / "holiday.jpg").symlink_to(home / ".ssh/key")
    (home / "note.txt").write_text("hello")
    client = connect(outward="allow", recipients=[PHONE])
    error = client.error("messages_send", chat=PHONE, file="~/holiday.jpg", confirm=True)
    assert (error["code"], "`private_folders`" in error["cause"]) == ("denied", True)
    for name in ("~/.ssh/absent", "~/.ssh"):  # Another error would tell which names exist.
        assert client.error("messages_send", chat=PHONE, file=name)["code"] == "denied"
    assert client.call("messages_send", chat=PHONE, file="~/note.txt")["outcome"] == "previewed"


def test_classic_transfers_are_judged(connect, capable_fleet):
    client = connect(toolsets="classic", fleet=capable_fleet, outward="deny", allow_free_form=True)
    sent = client.error("classic_mac_send_file", source="~/.ssh/key", path="HD:")
    fetched = client.error("classic_mac_fetch_file", path="HD:.zshenv", destination="~")
    assert (sent["code"], fetched["code"]) == ("denied", "denied")


def test_every_tool_that_takes_a_local_path_returns_a_plan_for_policy_to_judge():
    names_a_path = re.compile(r"files?|source|destination|attachments?|\w+_(paths?|files?|folder)")
    taking = [
        each
        for each in declared_tools()
        if any(map(names_a_path.fullmatch, each.arguments.schema().get("properties", {})))
    ]
    assert {"messages_send", "classic_mac_fetch_file"} <= {each.name for each in taking}
    # These two choose among the attachments that their own store lists.
    assert [each.name for each in taking if not each.returns_plan] == ["mail_read", "notes_read"]


def test_a_link_cannot_be_moved_into_a_path_between_its_check_and_its_use(home, folders):
    link = home / "link"
    is_moving = threading.Event()
    was_checked = threading.Event()

    @tool("Move", Effect.ACT)
    def move_link(service, call) -> Plan:
        def move():
            is_moving.set()
            assert was_checked.wait(30)
            link.symlink_to(folders.config)
            return {}

        return plan_with_files(Effect.ACT, move, [FileUse(Access.CHANGE, link)])

    @tool("Write", Effect.ACT)
    def write_through(service, call) -> Plan:
        def files():
            yield FileUse(Access.CHANGE, link / "config.toml")
            was_checked.set()

        return Plan(Effect.ACT, dict, "", {}, files=files)

    policy = Policy(Settings(outward="deny"), folders, home)
    toolset = Toolset("own", [move_link, write_through], lambda: None, workers=2)
    with closing(Registry([toolset], policy, Journal(folders.state), folders.locks)) as registry:
        registry.submit("move_link", {}, CallContext())
        assert is_moving.wait(30)
        with pytest.raises(ToolError, match="macwright's settings"):
            registry.submit("write_through", {}, CallContext()).result(30)


def test_calls_open_no_network_connection():
    program = """
import sys
events = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and events.append(event))
import macwright
macwright.call("doctor", {}, demo=True)
macwright.call("messages_search", {"query": "door code"}, demo=True)
print(sorted(set(events) - {"socket.__new__", "socket.gethostname"}))
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert ended.stdout == "[]\n"


def test_the_state_folder_holds_neither_the_text_nor_the_address_of_a_send(client, folders):
    client.call("messages_send", chat=PHONE, body="The door code is 4711", confirm=True)
    stored = b"".join(path.read_bytes() for path in folders.state.rglob("*") if path.is_file())
    assert b"messages_send" in stored
    assert not re.search(rb"door code|4155550101", stored)


def test_only_the_newest_pictures_are_kept(home):
    for number in range(5):
        (home / f"{number}.png").touch()
        os.utime(home / f"{number}.png", (100 - number, 100 - number))
    keep_newest(home, 2)
    assert sorted(path.name for path in home.iterdir()) == ["0.png", "1.png"]
