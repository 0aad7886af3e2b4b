"""What the front application gets from the 68k agent, and what the agent sees of it."""

import pytest

from macwright.demo.classic.machine import MenuItem, Window
from tests.classic_agent.emulator.events import (
    COMMAND,
    CONTROL,
    KEY_DOWN,
    MENU_BAR_HEIGHT_ADDRESS,
    MOUSE_DOWN,
    MOUSE_UP,
    OPTION,
    SHIFT,
)
from tests.classic_agent.emulator.files import write_side
from tests.classic_agent.emulator.mac import fields_of

BUTTON_UP = 0x80


def keys(mac):
    pressed = (event for event in mac.events.taken if event.what == KEY_DOWN)
    return [(key.message >> 8, key.message & 0xFF, key.modifiers & ~BUTTON_UP) for key in pressed]


@pytest.mark.parametrize(
    ("given", "code", "character", "modifiers"),
    [
        ("s|MODIFIERS cmd", 0x01, "s", COMMAND),
        ("S|MODIFIERS cmd", 0x01, "s", COMMAND),
        ("s|MODIFIERS shift,cmd", 0x01, "s", COMMAND | SHIFT),
        ("S", 0x01, "S", SHIFT),
        ("1|MODIFIERS shift", 0x12, "!", SHIFT),
        ("g|MODIFIERS opt", 0x05, "©", OPTION),
        ("c|MODIFIERS ctrl", 0x08, "\x03", CONTROL),
        ("left|MODIFIERS opt,shift", 0x7B, "\x1c", OPTION | SHIFT),
        ("f12", 0x6F, "\x10", 0),
        ("é", 0x00, "é", 0),
    ],
)
def test_a_key_has_its_code_its_character_and_its_modifiers(quadra, given, code, character, modifiers):
    quadra.ask(f"key_press|KEY {given}")
    assert keys(quadra) == [(code, character.encode("mac_roman")[0], modifiers)]


def test_key_codes_follow_the_macs_layout(quadra):
    quadra.events.layout = {0: "qsdfhgwxcv@bazer"}
    quadra.ask("key_press|KEY q|MODIFIERS cmd")
    assert keys(quadra) == [(0x00, ord("q"), COMMAND)]


def test_typing_waits_for_a_busy_application_and_says_so_in_its_heartbeat(quadra, share, machine):
    quadra.events.is_front_busy = True
    reply = quadra.post("type_text|TEXT " + "word " * 10)
    quadra.until(lambda: fields_of(share / "heartbeat").get("BUSY") == "00001")
    quadra.events.is_front_busy = False
    quadra.until(reply.exists)
    assert (fields_of(reply)["STATUS"], machine.front.windows[0].text) == ("ok", "word " * 10)
    quadra.until(lambda: "BUSY" not in fields_of(share / "heartbeat"))


@pytest.mark.parametrize(
    "command", ["type_text|TEXT abc", "click|X 50|Y 99", "mouse_drag|X1 50|Y1 99|X2 9|Y2 99", "list_menus"]
)
def test_an_application_that_takes_nothing_is_an_error_and_nothing_stays_installed(quadra, command):
    quadra.events.is_front_busy = True
    assert quadra.ask(command)["ERRCODE"] == "600"
    assert quadra.leavings == []


def test_typing_into_the_agent_itself_is_refused(quadra):
    quadra.ask("activate_app|NAME mwAg")
    assert [quadra.ask(one)["ERRCODE"] for one in ("type_text|TEXT a", "key_press|KEY a")] == ["303"] * 2


def test_a_double_click_is_one_and_two_clicks_are_not(quadra):
    quadra.ask("click|X 50|Y 99|CLICKS 2")
    quadra.ask("click|X 50|Y 99")
    quadra.take_turns(3)
    events = quadra.events.taken
    assert [(one.what, one.x, one.y) for one in events] == [(MOUSE_DOWN, 50, 99), (MOUSE_UP, 50, 99)] * 3
    assert events[2].when - events[0].when < 8 < 32 <= events[4].when - events[3].when


def test_a_drag_moves_while_the_application_gives_nobody_a_turn(quadra):
    assert quadra.ask("mouse_drag|X1 400|Y1 300|X2 80|Y2 140")["RESULT"] == "dragged"
    path = list(dict.fromkeys(quadra.events.tracked))
    assert path == [(400 - 20 * step, 300 - 10 * step) for step in range(17)]
    assert quadra.leavings == []


@pytest.mark.parametrize("lag", [1, 3, 20])
@pytest.mark.parametrize("name", ["First", "After a divider", "Last"])
def test_a_menu_item_is_found_by_feel_however_slow_the_menu(quadra, machine, lag, name):
    names = ["First", "-", "-", "After a divider", "Fifth", "Last"]
    machine.front.menus["Edit"] = [MenuItem(one) for one in names]
    quadra.events.menu_lag_ticks = lag
    assert quadra.ask(f"menu_select|MENU edit|ITEM {name}")["RESULT"] == "menu_activated"
    assert quadra.events.chosen == [name]


def test_a_menu_that_does_not_say_what_is_under_the_pointer_has_nothing_chosen(quadra):
    quadra.ask("menu_select|MENU Edit|ITEM Copy")
    quadra.events.menus_report_hovering = False
    assert (quadra.ask("menu_select|MENU Edit|ITEM Copy")["ERRCODE"], quadra.events.chosen) == (
        "600",
        ["Copy"],
    )


def test_an_item_that_is_enabled_only_when_its_menu_opens_can_be_chosen(quadra, machine):
    quadra.events.on_pull_down = lambda: machine.front.menus.update(Edit=[MenuItem("Undo")])
    assert (quadra.ask("menu_select|MENU Edit|ITEM Undo")["STATUS"], quadra.events.chosen) == ("ok", ["Undo"])


@pytest.mark.parametrize(
    ("menu", "item", "words"),
    [
        ("Edit", "Undo", "disabled"),
        ("Edit", "Redo", "no item"),
        ("View", "x", "no menu"),
        ("Style", "Size", "submenu"),
    ],
)
def test_what_cannot_be_chosen_is_an_error(quadra, machine, menu, item, words):
    machine.front.menus["Style"] = [MenuItem("Size", "\x1b")]
    reply = quadra.ask(f"menu_select|MENU {menu}|ITEM {item}")
    assert (reply["ERRCODE"], words in reply["ERRMSG"], quadra.events.chosen) == ("304", True, [])


@pytest.mark.parametrize(
    ("updated", "status", "chosen"),
    [
        ([MenuItem("Close All"), MenuItem("Notes")], "ok", ["Notes"]),
        ([MenuItem("Close All")], "error", []),
        ([MenuItem("Notes", enabled=False)], "error", []),
    ],
)
def test_a_menu_that_changes_as_it_opens_has_no_other_item_chosen(quadra, machine, updated, status, chosen):
    machine.front.menus["Window"] = [MenuItem("Notes")]
    quadra.events.on_pull_down = lambda: machine.front.menus.update(Window=updated)
    assert (quadra.ask("menu_select|MENU Window|ITEM Notes")["STATUS"], quadra.events.chosen) == (
        status,
        chosen,
    )


def test_nothing_is_clicked_where_a_hidden_menu_bar_would_be(quadra):
    quadra.cpu.put(MENU_BAR_HEIGHT_ADDRESS, "h", 0)
    assert (quadra.ask("menu_select|MENU Edit|ITEM Copy")["ERRCODE"], quadra.events.taken) == ("304", [])


@pytest.mark.parametrize("creator", ["????", "\0\0\0\0"], ids=["unknown", "zeros"])
def test_a_document_without_a_creator_goes_to_no_application_that_also_lacks_one(
    quadra, machine, home, creator
):
    machine.launch("Home-made", creator)
    (path := home / "disks/Floppy/Stray").touch()
    write_side(path, ".finf", b"TEXT" + creator.encode())
    reply = quadra.ask("open_document|PATH Floppy:Stray")
    assert (reply.get("ERRMSG"), quadra.processes.delivered) == ("Stray has no creator of its own", [])
    assert quadra.ask("open_document|PATH Floppy:Stray|CREATOR ttxt")["STATUS"] == "ok"


def test_a_menu_with_an_icon_for_a_title_goes_by_its_id(quadra, machine):
    machine.front.menus["\x01\0\r|\0"] = [MenuItem("Hide Others")]
    assert quadra.ask("list_menus")["MENUBAR"] == "4|#131"
    assert quadra.ask("get_menu_items|MENU #131")["MENUITEM"] == "1|Hide Others|enabled|"


def test_its_own_apple_menu_opens_desk_accessories(quadra, machine):
    quadra.ask("activate_app|NAME mwAg")
    quadra.ask("menu_select|MENU \x14|ITEM Calculator")
    assert machine.front.name == "Calculator"


def test_another_applications_windows_are_never_passed_off_as_the_front_ones(quadra, machine):
    machine.front.windows.insert(0, Window("hidden palette"))
    quadra.interface.visits_that_miss = 3
    assert quadra.ask("get_front_window")["TITLE"] == "Read Me"
    quadra.interface.visits_that_miss = 10_000
    assert quadra.ask("list_windows")["ERRCODE"] == "600"


def test_waiting_for_a_window(quadra, machine):
    assert quadra.ask("wait_for_window|TITLE Saved|TIMEOUT 1")["ERRCODE"] == "600"
    reply = quadra.post("wait_for_window|TITLE Saved")
    quadra.take_turns(50)
    machine.front.windows.append(Window("Saved"))
    quadra.until(reply.exists)
    assert fields_of(reply)["RESULT"] == "window_found"


def test_a_list_too_long_for_a_reply_is_an_error_and_not_a_shorter_list(quadra, machine):
    machine.front.menus["Font"] = [MenuItem("x" * 200)] * 200
    assert quadra.ask("get_menu_items|MENU Font").keys() == {
        "BRIDGE",
        "SEQ",
        "STATUS",
        "ERRCODE",
        "ERRMSG",
        "TS",
    }


def test_a_modal_dialog_stops_the_clipboard_and_the_agent_does_not_jump_forward_later(quadra, machine):
    before, quadra.processes.has_modal_dialog = machine.clipboard, True
    assert [quadra.ask(one)["ERRCODE"] for one in ("get_clipboard", "set_clipboard|TEXT new")] == ["600"] * 2
    quadra.processes.has_modal_dialog = False
    quadra.take_turns(5)
    assert (machine.front.name, machine.clipboard) == ("SimpleText", before)


def test_a_clipboard_too_large_for_the_partition_is_an_error(quadra, machine):
    machine.clipboard = "x" * 300_000
    assert quadra.ask("get_clipboard")["ERRCODE"] == "501"
    quadra.take_turns(2)
    assert machine.front.name == "SimpleText"


def test_apple_events_carry_their_parameter_and_need_a_taker(quadra):
    assert quadra.ask("send_appleevent|TARGET Finder|EVENT misc/dosc|PARAMS beep 2")["RESULT"] == "dosc_sent"
    quadra.processes.modes["Finder"] = 0x0400
    assert quadra.ask("quit_app|NAME Finder")["ERRCODE"] == "302"
    assert "background" in quadra.ask("activate_app|NAME Finder")["ERRMSG"]
    assert quadra.processes.delivered == [("Finder", "misc/dosc", "beep 2")]


def test_an_application_that_does_not_fit_in_memory_is_an_error(quadra):
    quadra.files.interfere = lambda operation, _path: -108 if operation == "launch" else 0
    assert quadra.ask("launch_app|CREATOR MPS")["ERRCODE"] == "501"
