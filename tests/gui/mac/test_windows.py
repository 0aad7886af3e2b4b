"""Listing windows, choosing among them, and managing them and their apps."""

from functools import partial

import pytest

from tests.fake_frameworks import recordings
from tests.fake_frameworks.apps.bundled import Calculator
from tests.fake_frameworks.apps.controls import button, label
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.window import Window
from tests.fake_frameworks.raw_tree import load_window
from tests.gui.mac.conftest import add, lines, listed_windows


def recorded(mac, name):
    return load_window(mac, recordings.aerospace_window(recordings.aerospace_dump(name)))


def test_the_systems_own_windows_are_not_listed_as_apps(client, window):
    assert list(listed_windows(client)) == [window.id]


@pytest.mark.parametrize(
    ("name", "bundle_id", "file_name"),
    [
        ("Passwörter", "com.apple.Passwords", "Passwords"),
        ("钥匙串访问", "com.apple.keychainaccess", "Keychain Access"),
    ],
)
def test_a_password_app_is_masked_in_any_language(fake_mac, client, name, bundle_id, file_name):
    app = App(fake_mac, name, bundle_id, file_name=file_name)
    window = app.open_window("Bank", (100, 100, 400, 300), label("hunter2", (20, 60, 100, 20)))
    fake_mac.activate(app)
    assert listed_windows(client)[window.id]["title"] == "(masked)"
    errors = [
        client.error("desktop_observe"),
        client.error("desktop_screenshot", app=name),
        client.error("desktop_click", point=[150, 170]),
        client.error("desktop_window", action="launch", app=bundle_id),
    ]
    assert {error["code"] for error in errors} == {"denied"}
    assert fake_mac.captures == []


@pytest.mark.parametrize("wanted", ["Calculator", "com.apple.calculator"])
def test_an_app_is_launched_and_found_by_its_english_name_or_bundle_id(fake_mac, client, wanted):
    fake_mac.installed = {("com.apple.calculator", "Calculator"): partial(Calculator, name="计算器")}
    launched = client.call("desktop_window", action="launch", app=wanted)
    assert (launched["outcome"], launched["window"]["app"]) == ("confirmed", "计算器")
    for name in (wanted, "计算器"):
        assert 'button "Equals"' in lines(client, app=name)


def test_an_app_that_is_not_installed(client):
    assert client.error("desktop_window", action="launch", app="Nothing")["code"] == "not_found"


def test_a_window_is_closed_by_its_button_and_its_app_stays(fake_mac, client, notes, window):
    assert client.call("desktop_window", action="close", app="Notes")["outcome"] == "confirmed"
    assert (notes.windows, notes in fake_mac.apps) == ([], True)


@pytest.mark.parametrize(("is_hung", "outcome"), [(False, "confirmed"), (True, "unconfirmed")])
def test_quitting_is_confirmed_only_if_the_app_ends(fake_mac, client, notes, window, is_hung, outcome):
    notes.is_hung = is_hung
    assert client.call("desktop_window", action="quit", app="Notes")["outcome"] == outcome
    assert (notes in fake_mac.apps) == is_hung


def test_a_window_that_cannot_be_closed_or_resized_says_so(client, notes):
    window = notes.open_window("Tip", (100, 100, 200, 100), subrole="AXDialog")
    del window.root.setters["AXSize"]
    assert client.error("desktop_window", action="close", app="Notes")["code"] == "unsupported"
    assert (
        client.error("desktop_window", action="resize", app="Notes", to=[300, 300])["code"] == "unsupported"
    )


@pytest.mark.parametrize("how", ["minimised", "hidden"])
def test_a_window_that_is_put_away_is_listed_read_and_brought_back(fake_mac, client, notes, window, how):
    add(window, button("Compose", (20, 60, 100, 20)))
    Window(notes, (0, 0, 500, 500)).is_ordered_out = True
    fake_mac.activate(Calculator(fake_mac))
    window.is_minimised = how == "minimised"
    notes.is_hidden = how == "hidden"
    listed = listed_windows(client)
    assert (len(listed), listed[window.id]["hidden"]) == (2, True)
    assert 'button "Compose"' in lines(client, app="Notes")
    assert client.call("desktop_window", action="focus", app="Notes")["outcome"] == "confirmed"
    assert (window.is_on_screen, fake_mac.front_app) == (True, notes)


def test_minimising_is_seen_as_the_effect_of_an_action(client, window):
    add(window, button("Put away", (20, 60, 100, 20), lambda: window.root.write("AXMinimized", True)))
    assert client.call("desktop_click", text="Put away")["outcome"] == "confirmed"


def test_windows_are_paired_with_their_trees_without_the_private_function(
    fake_mac, connect_to_mac, notes, window
):
    fake_mac.missing_functions = {"_AXUIElementGetWindow"}
    add(window, label("Behind", (20, 60, 100, 20)))
    notes.open_window("Other", window.frame, label("In front", (20, 60, 100, 20)))
    client = connect_to_mac()
    assert '"Behind"' in lines(client, window="Ideas")
    assert client.call("desktop_window", action="focus", window="Ideas")["outcome"] == "confirmed"
    assert notes.main_window is window


def test_a_frozen_app_holds_up_no_other(fake_mac, client, window):
    add(window, label("Draft", (20, 60, 100, 20)))
    frozen = Calculator(fake_mac)
    frozen.is_hung = True
    assert len(listed_windows(client)) == 2
    assert client.call("desktop_observe")["window"]["id"] == window.id
    client.call("desktop_click", text="Draft", app="Notes")
    assert len(window.root.find("Draft").clicks) == 1


def test_no_python_appears_in_the_dock(fake_mac, client, window):
    client.call("desktop_list_apps")
    assert (fake_mac.is_connected_to_window_server, fake_mac.python_has_dock_icon) == (True, False)


@pytest.mark.parametrize(
    ("main", "popup"),
    [
        ("safari", "macos_capslock_popup_safari"),
        ("firefox", "firefox_mouse_hover_over_tab"),
        ("chrome", "chrome_find_in_page"),
    ],
)
def test_an_app_means_its_focused_window_and_not_a_bubble_over_it(fake_mac, client, main, popup):
    window = recorded(fake_mac, main)
    fake_mac.activate(window.app)
    recorded(fake_mac, popup)
    for where in ({}, {"app": window.app.name}):
        assert client.call("desktop_observe", ocr=False, **where)["window"]["id"] == window.id


def test_all_the_recorded_windows(fake_mac, connect_to_mac):
    """Each that AeroSpace calls a window or a dialog is listed, at any level, and paired with its tree."""
    client = connect_to_mac(desktop_masked_apps="nothing")
    names = recordings.aerospace_names()
    assert len(names) == 125
    wrong = {}
    for name in names:
        dump = recordings.aerospace_dump(name)
        window = load_window(fake_mac, recordings.aerospace_window(dump))
        window.app.write("AXEnhancedUserInterface", True)  # So that its empty tree is not waited for.
        fake_mac.activate(window.app)
        if problem := problem_with(client, window, name, dump):
            wrong[name] = problem
        window.app.quit()
    assert wrong == {}


# AeroSpace calls these pop-ups because it would not tile them, but a user must be able to work them.
ALSO_NEEDED = ("jetbrains_toolbox", "apple_followup_sign_in_to_a_new_device_confirmation", "raycast")
# And it calls every window that cannot fill the screen a dialog.
FIXED_SIZE_WINDOWS = ("about_this_mac", "calculator", "system_settings")
CLEAR_CASES = (
    "chrome_extensions_popup",
    "finder_quick_look",
    "intellij_native_open_window",
    "macos_join_network",
    "xcode_build_succeeded_popup",
)


def problem_with(client, window, name, dump):
    kind = dump["Aero.AxUiElementWindowType"]
    listed = listed_windows(client).get(window.id)
    if listed is None:
        return "not listed" if kind != "popup" or name in ALSO_NEEDED else None
    if listed["frame"] != list(window.frame):
        return f"at {listed['frame']}"
    observed = client.call("desktop_observe", window=str(window.id), ocr=False)
    # The dumps have no content, and the title bar's buttons must not pass for some.
    why = (
        "the tree has only the window's chrome"
        if window.root and window.root.children
        else "the tree is empty"
    )
    if observed["why"] != why:
        return observed["why"]
    seen_as = observed["window"].get("kind", "window")
    if name in FIXED_SIZE_WINDOWS:
        kind = "window"
    elif name not in CLEAR_CASES and (kind, dump.get("AXSubrole")) != ("window", "AXStandardWindow"):
        return None
    return None if seen_as == kind else f"taken for a {seen_as}"
