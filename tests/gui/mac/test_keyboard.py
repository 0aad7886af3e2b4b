"""Typing, shortcuts and the clipboard."""

import itertools

import pytest

from tests.fake_frameworks.apps.bundled import Calculator
from tests.fake_frameworks.apps.controls import Slider, TextField, label
from tests.fake_frameworks.apps.menus import Menu, MenuItem, add_status_item, standard_menu_bar
from tests.fake_frameworks.apps.web import SleepingApp
from tests.fake_frameworks.model import keyboard
from tests.fake_frameworks.model.app import App
from tests.gui.mac.conftest import add

CONCEALED = "org.nspasteboard.ConcealedType"
FN = 0x800000
NUMERIC_PAD = 0x200000


@pytest.fixture
def field(window):
    return add(window, TextField((20, 60, 200, 22), is_bound=True, AXDescription="Title"))


@pytest.mark.parametrize(("old", "replace"), [("", False), ("old", True)])
def test_a_bound_field_really_takes_the_text(client, field, old, replace):
    field.insert(old)
    typed = client.call("desktop_type", text="Budget", field="Title", replace=replace)
    assert (typed["outcome"], field.stored) == ("confirmed", "Budget")


def test_text_that_the_app_did_not_take_is_not_confirmed(client, field):
    field.insert = lambda text: True
    assert client.call("desktop_type", text="Budget", field="Title")["outcome"] == "unconfirmed"


def test_a_second_text_follows_the_first(client, field):
    for text in ("one ", "two"):
        client.call("desktop_type", text=text, field="Title")
    assert field.stored == "one two"


def test_text_is_added_at_the_end_of_a_field_that_holds_emoji(client, field):
    field.insert("👍🏽👍🏽 a line that runs past the middle")
    client.call("desktop_type", text="!", field="Title")
    assert field.stored == "👍🏽👍🏽 a line that runs past the middle!"


@pytest.mark.parametrize("layout", [keyboard.FRENCH, keyboard.RUSSIAN], ids=lambda layout: layout.id)
def test_shortcuts_and_text_follow_the_layout_which_is_read_on_a_main_thread(
    fake_mac, client, notes, field, layout
):
    fake_mac.layout = layout
    field.insert("old")
    client.call("desktop_type", text="Quiz 1, a", field="Title", replace=True)
    client.call("desktop_key", keys="cmd+a cmd+c")
    assert notes in fake_mac.apps  # In the French layout, the US key for A quits.
    assert fake_mac.pasteboard.text == field.stored == "Quiz 1, a"
    assert fake_mac.calls["UCKeyTranslate"] > 0


def test_a_key_that_the_layout_lacks_is_refused(fake_mac, client, field):
    fake_mac.layout = keyboard.FRENCH
    assert client.error("desktop_key", keys="cmd+[")["code"] == "unsupported"
    assert fake_mac.devices.events == []


def test_no_shortcut_is_guessed_when_the_layout_cannot_be_read(fake_mac, client, notes, field):
    fake_mac.layout = keyboard.FRENCH
    fake_mac.child_processes_fail = True
    assert client.error("desktop_key", keys="cmd+a")["code"] == "unsupported"
    assert notes in fake_mac.apps


def test_letters_are_not_left_in_an_input_method(fake_mac, client, field):
    fake_mac.has_input_method = True
    client.call("desktop_type", text="hello", field="Title")
    assert field.stored == "hello"


def test_typed_text_inherits_no_modifier_and_comes_one_character_at_a_time(fake_mac, client, field):
    field.insert("old")
    client.call("desktop_type", text="a Quick line of more than twenty letters", field="Title", replace=True)
    assert field.stored == "a Quick line of more than twenty letters"
    events = [event for event in fake_mac.devices.events if event.key_code is not None]
    assert all(event.flags is not None for event in events)
    assert fake_mac.devices.flags == 0
    presses = [event.time for event in events if event.kind == "key down" and event.text]
    assert min(later - earlier for earlier, later in itertools.pairwise(presses)) >= 0.005


def test_calculator_gets_every_digit(fake_mac, client):
    calculator = fake_mac.activate(Calculator(fake_mac))
    client.call("desktop_type", text="12345")
    assert calculator.entry == "12345"


def test_each_named_key_has_its_key_code(fake_mac, client, field):
    client.call(
        "desktop_key", keys="enter tab escape delete home end pageup pagedown left right up down f1 f12"
    )
    pressed = [
        keyboard.NAMED_KEYS[event.key_code] for event in fake_mac.devices.events if event.kind == "key down"
    ]
    assert ", ".join(pressed) == (
        "return, tab, escape, forward delete, home, end, page up, page down, left, right, up, down, f1, f12"
    )


def test_input_is_sent_when_the_system_names_no_focused_app(client, notes, field):
    notes.is_named_as_focused = False
    assert client.call("desktop_type", text="here", field="Title")["outcome"] == "confirmed"
    assert field.stored == "here"


def test_keys_do_not_go_to_an_electron_app_when_the_system_still_names_the_one_before(
    fake_mac, client, notes, field
):
    field.write("AXFocused", True)
    electron = SleepingApp(fake_mac, "Claude", "com.anthropic.claudefordesktop", "AXManualAccessibility")
    prompt = TextField((20, 60, 200, 22))
    electron.open_window("Claude", (600, 100, 400, 300), prompt).focused = prompt
    fake_mac.activate(electron)
    fake_mac.stale_focused_app = notes
    client.call("desktop_type", text="for notes", app="Notes")
    assert (field.stored, prompt.stored) == ("for notes", "")


def test_keys_go_to_the_named_window_of_an_app_that_has_two(client, notes, window, field):
    field.write("AXFocused", True)
    other = TextField((20, 60, 200, 22))
    notes.open_window("Ideas", window.frame, other).focused = other  # Only its id tells it from the first.
    client.call("desktop_type", text="first", window=str(window.id))
    assert (field.stored, other.stored) == ("first", "")


def test_a_launchers_panel_has_the_keyboard_although_its_app_is_not_in_front(fake_mac, client, notes, field):
    field.write("AXFocused", True)
    query = TextField((20, 10, 200, 22))
    launcher = App(fake_mac, "Raycast", "com.raycast.macos", policy="accessory")
    fake_mac.key_panel = launcher.open_window(
        "", (600, 100, 400, 60), query, subrole="AXSystemDialog", level=8
    )
    fake_mac.key_panel.focused = query
    assert client.call("desktop_type", text="calc")["outcome"] == "confirmed"
    assert client.error("desktop_key", keys="x", app="Notes")["code"] == "busy"
    assert (query.stored, field.stored) == ("calc", "")


def test_no_key_goes_to_another_apps_open_menu(fake_mac, client, field):
    vpn = App(fake_mac, "Tailscale", "io.tailscale.ipn.macos", policy="accessory")
    add_status_item(vpn, "Tailscale", Menu(MenuItem("Disconnect"))).on_click()
    assert client.error("desktop_key", keys="enter", app="Notes")["code"] == "busy"
    assert fake_mac.devices.events == []


def test_keys_reach_an_app_without_accessibility_only_while_it_is_in_front(fake_mac, client, notes, field):
    add(field.window, label("Level 1", (20, 100, 100, 20)))
    field.write("AXFocused", True)
    notes.serves_accessibility = False
    client.call("desktop_key", keys="w", app="Notes")
    calculator = fake_mac.activate(Calculator(fake_mac))
    assert client.error("desktop_key", keys="5", app="Notes")["code"] == "busy"
    assert (field.stored, calculator.entry) == ("w", "0")


def test_no_key_goes_to_an_app_that_keeps_the_front(fake_mac, client, notes, field):
    other = fake_mac.activate(Calculator(fake_mac))
    del notes.setters["AXFrontmost"]
    assert client.error("desktop_key", keys="5", app="Notes")["code"] == "busy"
    assert other.entry == "0"


@pytest.mark.parametrize(
    ("tool", "arguments"), [("desktop_key", {"keys": "a"}), ("desktop_type", {"text": "a"})]
)
def test_no_key_goes_to_the_alert_that_a_capture_raises(fake_mac, client, field, tool, arguments):
    field.write("AXFocused", True)
    system = App(fake_mac, "UserNotificationCenter", "com.apple.UserNotificationCenter", policy="accessory")
    standard_menu_bar(system)
    catcher = TextField((20, 60, 200, 22))

    def show_alert():
        if not system.windows:
            system.open_window(
                "", (600, 300, 260, 200), catcher, subrole="AXDialog", level=8
            ).focused = catcher
            fake_mac.activate(system)

    fake_mac.after_capture = show_alert
    client.raw(tool, app="Notes", **arguments)
    assert system.windows
    assert catcher.stored == ""


def test_a_slider_is_given_a_number(client, window):
    slider = add(window, Slider("Volume", (20, 60, 200, 22)))
    assert client.call("desktop_type", text="40", field="Volume")["outcome"] == "confirmed"
    assert slider.value == 40


def test_a_paste_puts_back_every_type_on_the_clipboard_and_marks_its_own_text(fake_mac, client, field):
    pasteboard = fake_mac.pasteboard
    pasteboard.items = [
        {"public.png": b"\x89PNG", "public.utf8-plain-text": b"mine"},
        {"public.file-url": b"file:///a"},
    ]
    before = [dict(item) for item in pasteboard.items]
    types_at_paste = []
    paste = field.command
    field.command = lambda name: types_at_paste.extend(pasteboard.items[0]) or paste(name)
    assert client.call("desktop_type", text="北京", field="Title")["method"] == "paste"
    assert (field.stored, pasteboard.items) == ("北京", before)
    assert CONCEALED in types_at_paste


def test_neither_pasted_text_nor_a_restored_secret_is_offered_to_other_devices(fake_mac, client, field):
    pasteboard = fake_mac.pasteboard
    pasteboard.copy("hunter2", **{CONCEALED: b""})
    client.call("desktop_type", text="Passwört", field="Title")
    assert (field.stored, pasteboard.text, pasteboard.offered_to_other_devices) == ("Passwört", "hunter2", [])
    client.call("desktop_set_clipboard", text="Hello")
    assert pasteboard.offered_to_other_devices == pasteboard.items


def test_an_action_notices_a_copy_without_reading_the_clipboard(fake_mac, client, field):
    field.write("AXValue", "text")
    field.write("AXFocused", True)
    assert client.call("desktop_key", keys="cmd+c")["clipboard_changed"]
    assert fake_mac.pasteboard.content_reads == 0


def test_a_secret_on_the_clipboard_is_not_read(fake_mac, client):
    fake_mac.pasteboard.copy("hunter2", **{CONCEALED: b""})
    assert client.error("desktop_get_clipboard")["code"] == "denied"
    assert fake_mac.pasteboard.content_reads == 0


@pytest.mark.parametrize(
    ("keys", "flags"),
    [("ctrl+left", keyboard.CONTROL | FN | NUMERIC_PAD), ("f11", FN), ("home", FN), ("escape", 0)],
)
def test_a_key_has_the_flags_that_a_keyboard_gives_it_and_leaves_none_held(
    fake_mac, client, field, keys, flags
):
    """System shortcuts need Fn (octalmage/robotjs PR 804), which can stick (rustdesk/rustdesk PR 2770)."""
    client.call("desktop_key", keys=keys)
    events = fake_mac.devices.events
    down = next(event for event in events if event.key_code in keyboard.NAMED_KEYS)
    assert (down.flags, events[-1].flags) == (flags, 0)


def test_a_character_that_the_layout_lacks_is_pressed_as_text(fake_mac, client, field):
    fake_mac.layout = keyboard.RUSSIAN
    field.write("AXFocused", True)
    client.call("desktop_key", keys="q")
    assert field.stored == "q"


def test_a_shortcut_without_command_follows_the_layout(fake_mac, client, field):
    fake_mac.layout = keyboard.FRENCH
    client.call("desktop_key", keys="ctrl+a")
    codes = [event.key_code for event in fake_mac.devices.events if event.kind == "key down"]
    assert fake_mac.layout.character(codes[-1], 0) == "a"
