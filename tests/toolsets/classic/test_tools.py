"""The tools, against a simulated Mac with the AgentBridge application's faults and against one without."""

import re

import pytest

from macwright.demo.classic.machine import File, MenuItem, Process, Window
from macwright.demo.classic.simulator import make_share
from tests.support import eventually
from tests.toolsets.classic.manual_share import answer, answered, next_command


def document(mac):
    return mac.machine.running("SimpleText").windows[0]


def test_querying_a_capable_mac(client, switch_on):
    document(switch_on(quirks=False)).title = "a|b|1,2,3,4"
    front = {"title": "a|b|1,2,3,4", "bounds": {"left": 20, "top": 60, "right": 500, "bottom": 340}}
    listed = client.call("classic_mac_list_windows")
    assert (listed["windows"][0], "note" in listed) == ({**front, "app": "SimpleText", "front": True}, False)
    assert "untrusted" in listed
    assert client.call("classic_mac_get_front_window")["window"] == front
    assert client.call("classic_mac_list_menus")["menus"][:2] == [
        {"title": "\x14", "apple_menu": True},
        {"title": "File"},
    ]
    undo = client.call("classic_mac_get_menu_items", menu="Edit")["items"][0]
    assert undo == {"name": "Undo", "enabled": False, "shortcut": "Cmd-Z"}
    finder = client.call("classic_mac_list_processes")["processes"][1]
    assert finder == {"name": "Finder", "creator": "MACS", "pid": 8194, "memory_kb": 916}
    assert client.call("classic_mac_get_about")["os_version"] == "7.6.1"


def test_names_keep_their_bars_breaks_and_spaces(client, quadra):
    entries = client.call("classic_mac_list_folder", path="Macintosh HD:Documents:")["entries"]
    assert [entry["name"] for entry in entries] == ["Icon\r", "Read Me", "Q1|Q2 résumé"]
    assert (
        client.call("classic_mac_list_folder", path="Macintosh HD:Applications")["entries"][1]["creator"]
        == "MPS "
    )


def test_what_an_agent_cannot_see_is_not_passed_off_as_nothing(client, quadra):
    for tool in ("list_windows", "get_front_window", "list_menus"):
        assert "only its own" in client.call(f"classic_mac_{tool}")["note"]
    error = client.error("classic_mac_get_menu_items", menu="File")
    assert ("only its own" in error["note"], "classic_mac_list_menus" in error["remedy"]) == (True, True)
    assert client.call("classic_mac_get_volumes")["volumes"] == [
        {"name": "Macintosh HD", "free_kb": 301_440, "total_kb": 512_000},
        {"name": "Floppy", "size_unknown": True},
    ]


@pytest.mark.parametrize("quirks", [True, False])
def test_silent_caps_are_reported(client, switch_on, quirks):
    machine, many = switch_on(quirks=quirks).machine, [str(number) for number in range(130)]
    assert "truncated" not in client.call("classic_mac_list_processes")
    machine.volumes[0].root = dict.fromkeys(many[:128], File())
    machine.agent.windows = [Window(name) for name in many]
    machine.agent.menus = machine.front.menus = {"Font": [MenuItem(name) for name in many]}
    machine.processes += [Process(name, "????", 1) for name in many]
    machine.clipboard = "line\r" * 300
    results = [
        client.call("classic_mac_list_folder", path="Macintosh HD:"),
        client.call("classic_mac_list_windows"),
        client.call("classic_mac_get_menu_items", menu="Font"),
        client.call("classic_mac_list_processes"),
        clipboard := client.call("classic_mac_get_clipboard"),
    ]
    assert [result.get("truncated", False) for result in results] == [quirks] * 5
    assert (clipboard["length"], len(clipboard["text"])) == (1500, 1018 if quirks else 1500)


@pytest.mark.parametrize(
    ("given", "held"),
    [
        ("a\r\nb\rc\n", "a\nb\nc\n"),
        ("cafe\u0301", "café"),
        ("", ""),
        ("x\r---\rCMD shutdown", "x\n---\nCMD shutdown"),
    ],
)
def test_the_clipboard_makes_the_round_trip(client, quadra, given, held):
    assert client.call("classic_mac_set_clipboard", text=given)["outcome"] == "confirmed"
    assert client.call("classic_mac_get_clipboard")["text"] == held


@pytest.mark.parametrize(
    ("tool", "arguments", "code", "words"),
    [
        ("type_text", {"text": "x" * 200 + "😀"}, "invalid_argument", "U+1F600 GRINNING FACE"),
        ("type_text", {"text": "undo\b"}, "invalid_argument", "U+0008"),
        ("type_text", {"text": "x" * 40_000}, "too_large", "6,000"),
        ("set_clipboard", {"text": "line\n" * 8_000}, "too_large", "32,767"),
        ("list_folder", {"path": "HD:x\rCMD shutdown"}, "invalid_argument", "line break"),
        ("list_folder", {"path": "HD:x\r\n"}, "invalid_argument", "line break"),
        ("list_folder", {"path": "x" * 256}, "too_large", "255"),
        ("click", {}, "invalid_argument", "`x` is required"),
        ("click", {"x": 1.5, "y": -3}, "invalid_argument", "`y` is -3"),
        ("launch_app", {}, "invalid_argument", "`path` or a `creator`"),
        ("launch_app", {"creator": "SimpleText"}, "invalid_argument", "four characters"),
        ("key_press", {"key": "retrun"}, "invalid_argument", "Did you mean `return`"),
        ("key_press", {"key": "s", "modifiers": "super"}, "invalid_argument", "cmd, opt"),
        ("ping", {"target": "quadro"}, "not_found", "Did you mean `quadra`"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_sent(host, share, tool, arguments, code, words):
    error = host(typing_rate=None).error(f"classic_mac_{tool}", **arguments)
    assert (error["code"], words in error["cause"] + error["remedy"]) == (code, True)
    assert not (share / ".macwright").exists()


@pytest.mark.parametrize(
    ("tool", "arguments", "capability"),
    [
        ("key_press", {"key": "s", "modifiers": "cmd"}, "modifiers"),
        ("key_press", {"key": "F12"}, "function_keys"),
        ("menu_select", {"menu": "File", "item": "Save"}, "menu_select"),
        ("click", {"x": 1, "y": 1, "button": 2}, "buttons"),
        ("send_appleevent", {"app": "ttxt", "event": "oapp", "params": "x"}, "event_params"),
        ("set_clipboard", {"text": "\nsecond"}, "exact_text"),
        ("set_clipboard", {"text": "x" * 960}, "exact_text"),
        ("set_clipboard", {"text": "x\n" + "x" * 1022}, "exact_text"),
    ],
)
def test_what_would_go_wrong_is_refused_unless_overridden(
    host, quadra, requests, tool, arguments, capability
):
    error = host().error(f"classic_mac_{tool}", **arguments)
    assert (error["code"], capability in error["remedy"], requests) == ("unsupported", True, [])
    result = host(capabilities=[capability]).raw(f"classic_mac_{tool}", **arguments).structured_content
    assert (len(requests), result.get("outcome") == "confirmed") == (1, False)


def test_the_longest_lines_that_are_allowed_arrive_whole(client, quadra):
    client.call("classic_mac_set_clipboard", text="x" * 959 + "\n" + "y" * 1021)
    assert quadra.machine.clipboard == "x" * 959 + "\r" + "y" * 1021


@pytest.mark.parametrize(("quirks", "left"), [(True, ("drafts", "")), (False, ("draft", "draft"))])
def test_command_s_saves_only_on_an_agent_that_announces_modifiers(host, switch_on, quirks, left):
    window = document(switch_on(quirks=quirks))
    window.text = "draft"
    client = host(capabilities=["modifiers"] if quirks else [])
    assert client.call("classic_mac_key_press", key="s", modifiers="Command")["outcome"] == "unconfirmed"
    eventually(lambda: (window.text, window.saved_text) == left)


def test_the_mouse_and_menus_act(client, switch_on):
    machine = switch_on(quirks=False).machine
    client.call("classic_mac_menu_select", menu="Edit", item="Paste")
    client.call("classic_mac_click", x=600, y=400)
    client.call("classic_mac_mouse_drag", x1=600, y1=400, x2=7, y2=8)
    eventually(lambda: machine.pointer == (7, 8))
    client.call("classic_mac_mouse_move", x=3, y=4)
    assert (machine.front.name, machine.pointer) == ("Finder", (3, 4))
    assert machine.running("SimpleText").windows[0].text == machine.clipboard


def test_launching_falls_back_to_the_path_that_a_creator_would_override(client, quadra):
    assert "only by path" in client.error("classic_mac_launch_app", creator="MPS")["cause"]
    launched = client.call(
        "classic_mac_launch_app", path="Macintosh HD:Applications:MPW Shell", creator="MPS"
    )
    assert launched == {"outcome": "confirmed", "result": "launched", "pid": quadra.machine.front.pid}
    assert client.call("classic_mac_launch_app", creator="ttxt")["result"] == "already_running"


def test_a_quit_is_confirmed_only_when_the_application_has_gone(host, quadra):
    document(quadra).text = "unsaved"
    assert host(timeout=0.4).call("classic_mac_quit_app", name="SimpleText")["outcome"] == "unconfirmed"
    assert host().call("classic_mac_quit_app", name="Finder")["outcome"] == "confirmed"


@pytest.mark.parametrize(
    ("number", "code", "words", "outcome"),
    [
        (301, "app_not_running", "not running", "failed"),
        (404, "not_found", "not found", "failed"),
        (402, "mac_error", "full", "unconfirmed"),
        (-43, "mac_error", "-43", "unconfirmed"),
        (500, "mac_error", "Toolbox", "unconfirmed"),
        (777, "mac_error", "777", "unconfirmed"),
    ],
)
def test_error_codes_are_explained(client, share, journal, number, code, words, outcome):
    error = answered(
        client, share, "quit_app", f"STATUS error\rERRCODE {number}\rERRMSG Finder\r", name="Finder"
    )
    assert (error["code"], error["mac_code"], error["mac_message"]) == (code, number, "Finder")
    assert (words in error["cause"], error["outcome"], journal()[0]["outcome"]) == (True, outcome, outcome)


@pytest.mark.parametrize(
    ("tool", "body"),
    [
        ("get_volumes", "VOLUME 1|HD|1|2\rCOUNT 2\r"),
        ("get_volumes", "VOLUME 1|HD\rCOUNT 1\r"),
        ("get_volumes", "RESULT pong\r"),
        ("get_volumes", "VOLUME 1|HD|1|2\rCOUNT 2x\r"),
        ("get_volumes", "VOLUME 1|HD|1|2\rCOUNT 1\rCOUNT 2\r"),
        ("ping", "STATUS ok\rSTATUS error\r"),
        ("ping", "SEQ 0\r"),
        ("get_clipboard", "TEXT abc\rLENGTH 2\r"),
        ("get_clipboard", "TEXT abc\rLENGTH -3\r"),
        ("get_front_window", ""),
        ("get_clipboard", ""),
    ],
)
def test_a_reply_that_does_not_add_up_is_an_error(client, share, tool, body):
    assert answered(client, share, tool, f"{body}STATUS ok\r")["code"] == "mac_error"


@pytest.mark.parametrize("restriction", [{"read_only": True}, {"outward": "deny"}])
def test_policy_turns_off_every_tool_that_acts(client, connect, fleet, restriction):
    acting = {name for name, tool in client.tools().items() if not tool.annotations.read_only_hint}
    left = connect(toolsets="classic", fleet=fleet(), **restriction).tools()
    assert (len(acting), client.tools().keys() - left.keys()) == (11, acting)


CONDITIONAL = {f"classic_mac_{name}" for name in ("screenshot", "open_document", "send_file", "fetch_file")}


def test_the_conditional_tools_are_listed_only_for_an_agent_that_announces_them(
    connect, fleet, host, home, switch_on, requests
):
    switch_on()
    assert CONDITIONAL.isdisjoint(host().tools())
    assert host(capabilities=["screenshot"]).tools().keys() & CONDITIONAL == {"classic_mac_screenshot"}
    switch_on(make_share(home / "G3"), quirks=False)
    g3 = {"id": "g3", "shared_folder": "G3"}
    both = host(g3)
    assert both.tools().keys() >= CONDITIONAL
    error = both.error("classic_mac_screenshot", target="quadra")
    assert (error["code"], "macwright Agent" in error["remedy"], requests) == ("unsupported", True, [])
    assert connect(toolsets="classic", fleet=fleet(g3), read_only=True).tools().keys() & CONDITIONAL == {
        "classic_mac_screenshot"
    }
    assert CONDITIONAL.isdisjoint(connect(compat="classic-mac", fleet=fleet(g3)).tools())


@pytest.mark.parametrize(
    ("facts", "content", "words"),
    [
        ("W 8|H 2|DEPTH 1|ROWBYTES 2", None, "not in assets"),
        ("W 8|H 2|DEPTH 1|ROWBYTES 2", bytes(6) + b"\xfe\0", "does not have the size"),
        ("W 8|H 2|DEPTH 1|ROWBYTES 2", bytes(6) + b"\x81\0", "does not have the size"),
        ("W 8|H 2|DEPTH 24|ROWBYTES 24", b"", "no screen is"),
        ("W 30000|H 30000|DEPTH 8|ROWBYTES 30000", b"", "no screen is"),
    ],
)
def test_a_screenshot_that_does_not_add_up_is_an_error(host, share, facts, content, words):
    call = host(capabilities=["screenshot"]).start("classic_mac_screenshot", {})
    command = next_command(share)
    if content is not None:
        (share / "assets" / re.search(r"FILENAME (\S+)", command.read_text())[1]).write_bytes(content)
    answer(command, f"{facts}|STATUS ok|".replace("|", "\r"))
    assert words in call.result(20).structured_content["cause"]


def test_pages_that_do_not_follow_on_are_an_error(client, share):
    body = "FILEENTRY 1|a|TEXT|ttxt|1|0\rNEXT 1\rCOUNT 1\rSTATUS ok\r"
    assert "goes on from number 1" in answered(client, share, "list_folder", body, path="HD:")["cause"]
