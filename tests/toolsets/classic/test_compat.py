"""The contract of classic-mac-mcp 1.0.2."""

import json

import pytest


@pytest.fixture
def peer(connect, fleet):
    return connect(compat="classic-mac", fleet=fleet(arch="68k"))


def prose(peer, tool, **arguments):
    result = peer.raw(f"classic_mac_{tool}", **arguments)
    assert (result.is_error, result.structured_content, len(result.content)) == (False, None, 1), (
        result.content
    )
    return result.content[0].text


def test_every_tool_takes_its_arguments_and_answers_in_prose(peer, switch_on):
    switch_on(quirks=False)
    calls = [
        ("list_targets", {}, "quadra (Old Mac, 68k): alive, front app SimpleText, 212 KB free"),
        ("heartbeat", {}, "State: alive"),
        ("ping", {}, "Pong"),
        ("get_about", {}, "OS version: 7.6.1"),
        ("list_windows", {}, '1. [front] "Read Me" (SimpleText) at 20,60,500,340'),
        ("get_front_window", {}, '"Read Me" at 20,60,500,340'),
        ("list_processes", {}, "2. Finder (MACS), pid 8194, 916 KB"),
        ("list_menus", {}, "2. File"),
        ("get_menu_items", {"menu": "Edit"}, "1. Undo (Cmd-Z) [disabled]"),
        ("menu_select", {"menu": "File", "item": "New"}, "File > New"),
        ("click", {"x": 1, "y": 2, "clicks": 2, "button": 1}, "(1, 2)"),
        ("mouse_move", {"x": 3, "y": 4}, "(3, 4)"),
        ("mouse_drag", {"x1": 1, "y1": 2, "x2": 3, "y2": 4}, "to (3, 4)"),
        ("type_text", {"text": "hello"}, "5 characters"),
        ("key_press", {"key": "s", "modifiers": "cmd"}, "s with cmd"),
        ("set_clipboard", {"text": "one\ntwo"}, "Clipboard set"),
        ("get_clipboard", {}, "one\ntwo"),
        ("launch_app", {"path": "", "creator": "MPS "}, "launched"),
        ("activate_app", {"name": "Finder"}, "Activated Finder"),
        ("quit_app", {"name": "MPW Shell"}, "Quit MPW Shell"),
        ("send_appleevent", {"app": "ttxt", "event": "oapp", "params": ""}, "oapp_sent"),
        ("get_volumes", {}, "2. Floppy: 612 KB free of 1440 KB"),
        ("list_folder", {"path": "Macintosh HD:Documents"}, "1. Icon\\r (/, 0 bytes)\n2. Read Me (TEXT/ttxt"),
    ]
    assert {name: set(tool.input_schema["properties"]) for name, tool in peer.tools().items()} == {
        f"classic_mac_{tool}": {*arguments, "target"} if tool != "list_targets" else set()
        for tool, arguments, _ in calls
    }
    for tool, arguments, words in calls:
        assert words in prose(peer, tool, **arguments)


def test_it_keeps_the_refusals_the_warnings_and_the_journal(peer, quadra, journal):
    quadra.machine.clipboard = "x" * 2000
    assert "first 1,018 of 2,000" in prose(peer, "get_clipboard")
    assert "only its own" in prose(peer, "list_windows")
    assert peer.error("classic_mac_key_press", key="s", modifiers="cmd")["code"] == "unsupported"
    prose(peer, "set_clipboard", text="")
    assert prose(peer, "get_clipboard") == "The clipboard is empty."
    assert [entry["outcome"] for entry in journal()] == ["failed", "confirmed"]


def test_the_fleet_is_looked_for_under_the_working_directory(connect, fleet, home, monkeypatch):
    (home / "config").mkdir()
    fleet().rename(home / "config/fleet.json")
    monkeypatch.chdir(home)
    assert "State: unknown" in prose(connect(compat="classic-mac"), "heartbeat")


def test_a_fleet_file_means_what_it_meant_to_the_old_server(connect, home, quadra, monkeypatch):
    extras = {"notes": "In the attic.\nLoud.", "version": 2, "aliases": ["q"], "uid": 7, "auto_start": True}
    entries = [
        {"id": "quadra", "shared_folder": "./Quadra", "arch": "68040", **extras},
        {"id": "Quadra", "shared_folder": "Quadra"},
    ]
    (home / "config").mkdir()
    (home / "config/fleet.json").write_text(json.dumps({"notes": "mine", "fleet": entries}))
    monkeypatch.chdir(home)
    listed = prose(connect(compat="classic-mac"), "list_targets").splitlines()
    assert [line.partition(",")[0] for line in listed] == ["quadra (68040): alive", "Quadra: alive"]
