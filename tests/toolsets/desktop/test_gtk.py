"""Real GTK apps, through MCP."""

import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from PIL import Image

from macwright.core.context import CallContext
from macwright.core.locks import lock_file, locked
from macwright.gui.lock import DESKTOP_LOCK
from tests.support import MACWRIGHT, eventually, needs_ocr
from tests.toolsets.desktop.conftest import appears, frame_of, outline, picture, serving

LONG_TEXT = ('Café 北京 🏳️‍🌈 👍🏽\n\ttab "quoted" ' * 20)[:500]


@pytest.fixture
def calculator(session, client):
    with session.running("galculator") as process:
        appears(client, "sqrt", app="galculator")
        yield process


@pytest.fixture
def editor(session, client):
    with session.running("mousepad", "--disable-server"):
        appears(client, "File", app="mousepad")
        yield


def display(client):
    return next(line for line in outline(client, app="galculator").splitlines() if "text_area" in line)


def test_a_calculation(calculator, client):
    results = [client.call("desktop_click", text=key, app="galculator") for key in "12*7="]
    assert '="84"' in display(client)
    assert results[-1]["outcome"] == "confirmed"
    assert '="84"' in " ".join(results[-1]["changed"])


def test_editing_and_saving_a_file_through_its_dialog_with_the_clipboard_kept(editor, client, session):
    client.call("desktop_set_clipboard", text="mine")
    typed = client.call("desktop_type", text=LONG_TEXT, app="mousepad")
    assert (typed["outcome"], typed["method"]) == ("confirmed", "paste")
    assert client.call("desktop_get_clipboard")["text"] == "mine"
    client.call("desktop_menu", path=["file", "Save As"], app="mousepad")
    appears(client, "Name:", window="Save As")
    client.call(
        "desktop_type", text=str(session.folder / "é.txt"), field="Name:", window="Save As", replace=True
    )
    saved = client.call("desktop_click", text="Save", role="button", window="Save As")
    assert saved["outcome"] == "confirmed"
    assert (
        eventually(lambda: (session.folder / "é.txt").exists() and (session.folder / "é.txt").read_text())
        == LONG_TEXT
    )


def test_a_covered_window_is_raised_for_input_and_never_shows_its_cover(calculator, editor, client):
    for app in ("galculator", "mousepad"):
        client.call("desktop_window", action="move", app=app, to=[100, 100])
    client.call("desktop_window", action="focus", app="mousepad")
    covered = client.raw("desktop_screenshot", app="galculator")
    assert (picture(covered).getcolors()[0][1], "covered" in covered.content[0].text) == (
        (128, 128, 128),
        True,
    )

    client.call("desktop_click", text="7", app="galculator")
    client.call("desktop_window", action="focus", app="mousepad")
    client.call("desktop_key", keys="5", app="galculator")
    assert '="75"' in display(client)
    assert outline(client, app="mousepad", text="5") == ""


def test_a_ref_follows_a_window_that_moved_and_works_from_another_process(calculator, client, session):
    ref = outline(client, text="9", app="galculator").split()[0]
    moved = client.call("desktop_window", action="move", app="galculator", to=[20, 300])
    assert (moved["outcome"], moved["window"]["frame"][:2]) == ("confirmed", [20, 300])
    command = [MACWRIGHT, "call", "desktop_click", json.dumps({"ref": ref, "count": 2})]
    result = json.loads(
        subprocess.run(command, env=session.environment, capture_output=True, check=True).stdout
    )
    assert (result["method"], '="99"' in display(client)) == ("pointer", True)
    client.call("desktop_window", action="move", app="galculator", to=[1200, 300])
    assert "off the screen" in client.error("desktop_click", point=[1300, 400])["cause"]


def test_a_repeat_gives_only_what_changed(calculator, client, session):
    outline(client, app="galculator")
    assert client.call("desktop_observe", app="galculator", changes=True)["changes"] == ""
    ref = display(client).split()[0]
    assert outline(client, ref=ref).split()[:2] == [ref, "text_area"]
    with serving(session, home=session.folder / "someone else") as other:
        other.call("desktop_key", keys="4", app="galculator")
    assert client.call("desktop_wait", app="galculator")["met"]
    assert client.call("desktop_observe", app="galculator", changes=True)["changes"].startswith(
        f'{ref} text_area ="4"'
    )


def test_refs_are_drawn_at_their_controls(calculator, client):
    x, y, _, _ = client.call("desktop_observe")["window"]["frame"]
    left, top, _, height = frame_of(client, "sqrt")
    plain, marked = (picture(client.raw("desktop_screenshot", refs=refs)) for refs in (False, True))
    edge = (left - x, top - y + height // 2)
    assert marked.getpixel(edge) == (214, 0, 110) != plain.getpixel(edge)


def test_the_desktop_is_not_used_while_another_process_has_it(calculator, client, session):
    with ThreadPoolExecutor() as pool:
        with locked(lock_file(session.folder / "macwright/state/locks", DESKTOP_LOCK), CallContext()):
            pressed = pool.submit(client.call, "desktop_key", keys="3", app="galculator")
            assert not wait([pressed], timeout=2.5).done
        assert '="3"' in pressed.result()["changed"][0]


def test_sorting_a_list_is_a_change(session, client):
    with session.running("zenity", "--list", "--height=300", "--column=Name", "Cy", "Ann", "Bob"):
        appears(client, "Bob", app="zenity")
        assert client.call("desktop_click", text="Name")["reordered"]


@needs_ocr
def test_a_frozen_app_is_read_from_its_pixels_and_gets_no_input(calculator, editor, client):
    client.call("desktop_window", action="focus", app="galculator")
    calculator.send_signal(signal.SIGSTOP)
    observed = client.call("desktop_observe", app="galculator")
    assert (observed["channel"], observed["why"], "sqrt" in observed["outline"]) == (
        "ocr",
        "the app did not answer in time",
        True,
    )
    refusal = client.error("desktop_key", keys="1", app="galculator")
    assert (refusal["code"], refusal["retryable"]) == ("busy", True)
    assert len(client.call("desktop_list_apps")["apps"]) == 2
    calculator.send_signal(signal.SIGCONT)
    assert eventually(lambda: "text_area" in outline(client, app="galculator"))
    assert '="0"' in display(client)


def test_a_list_of_10000_rows(session, client):
    rows = [f"Invoice {number}" for number in range(1000, 11_000)]
    with session.running(
        "zenity", "--list", "--width=400", "--height=400", "--column=Name", *rows, stdout=subprocess.PIPE
    ) as app:
        appears(client, "Invoice 1002", app="zenity")
        observed = client.call("desktop_observe", app="zenity")
        assert (observed["channel"], len(observed["outline"]) < 1500) == ("accessibility", True)
        assert "below" in observed["more"]
        read = client.call("desktop_read", app="zenity", max_chars=3000)
        assert "\n".join(f"- {row}" for row in rows[:100]) in read["text"]
        assert client.call("desktop_scroll", app="zenity", amount=10)["outcome"] == "confirmed"
        shown_rows = [line for line in outline(client, app="zenity").splitlines() if "Invoice" in line]
        ref, _, row = shown_rows[3].split(maxsplit=2)
        client.call("desktop_click", ref=ref, count=2)
        assert app.communicate(timeout=20)[0].strip() == json.loads(row) != "Invoice 1003"


def test_a_row_off_screen_is_scrolled_to(session, client):
    rows = [f"Invoice {number}" for number in range(300)]
    with session.running(
        "zenity", "--list", "--height=400", "--column=Name", *rows, stdout=subprocess.PIPE
    ) as app:
        appears(client, "Invoice 2", app="zenity")
        assert "Invoice 250" in client.call("desktop_scroll", text="Invoice 250", app="zenity")["target"]
        client.call("desktop_click", text="Invoice 0", count=2, app="zenity")
        assert app.communicate(timeout=20)[0].strip() == "Invoice 0"


def test_a_context_menu_is_in_the_outline_and_in_the_way(editor, client):
    client.call("desktop_type", text="keep me", app="mousepad")
    document = appears(client, "keep me")
    x, y, width, height = client.call("desktop_observe")["window"]["frame"]
    client.call("desktop_click", point=[x + width / 2 - 30, y + height / 2 - 60], button="right")
    refusal = client.error("desktop_click", ref=document)
    assert (refusal["code"], refusal["retryable"]) == ("busy", False)
    client.call("desktop_click", text="Select All")
    client.call("desktop_key", keys="A ? a")
    assert '="A?a"' in outline(client)


def test_a_path_is_typed_into_a_file_dialog_and_waiting_for_it_to_go_is_no_race(session, client):
    with session.running("zenity", "--file-selection", stdout=subprocess.PIPE) as app:
        appears(client, "Cancel", app="zenity")
        client.call("desktop_type", text="/etc/passwd", app="zenity")
        client.call("desktop_key", keys="enter", app="zenity")
        assert app.communicate(timeout=20)[0] == "/etc/passwd\n"
    assert "No window" in client.call("desktop_wait", text="Cancel", gone=True, app="zenity")["note"]


def test_a_menu_lists_its_items_and_an_item_is_chosen(calculator, client):
    listed = client.error("desktop_menu", path=["File"], app="galculator")
    assert listed["candidates"] == [{"name": "Quit"}]
    assert client.error("desktop_menu", path=["Nothing"], app="galculator")["code"] == "not_found"
    assert (
        client.call("desktop_menu", path=["File", "Quit"], app="galculator")["closed"][0]["title"]
        == "galculator"
    )


def test_an_app_is_launched_resized_and_quit_and_unsaved_work_stops_a_close(client, editor):
    assert client.call("desktop_window", action="launch", app="galculator")["window"]["title"] == "galculator"
    assert client.call("desktop_window", action="quit", app="galculator")["outcome"] == "confirmed"
    assert (
        client.call("desktop_window", action="resize", app="mousepad", to=[500, 300])["outcome"]
        == "confirmed"
    )
    client.call("desktop_type", text="unsaved", app="mousepad")
    closing = client.call("desktop_window", action="close", app="mousepad")
    assert (closing["outcome"], len(closing["still_open"])) == ("unconfirmed", 2)


def test_settings_bound_the_walk_and_save_a_picture_of_each_click(calculator, session):
    with serving(session, desktop_max_nodes=12, desktop_debug=True) as client:
        observed = client.call("desktop_observe", app="galculator")
        assert "too many nodes" in observed["left_out"]
        x, y, width, _ = observed["window"]["frame"]
        client.call("desktop_click", point=[x + width / 2, y + 50])
    (saved,) = (session.folder / "macwright/cache/clicks").iterdir()
    with Image.open(saved) as image:
        assert image.convert("RGB").getpixel((round(width / 2), 50)) == (255, 0, 0)


def test_a_masked_app_can_be_neither_seen_nor_used(calculator, session):
    with serving(session, desktop_masked_apps="Galculator") as client:
        (window,) = client.call("desktop_list_apps")["apps"][0]["windows"]
        point = [window["frame"][0] + 50, window["frame"][1] + 50]
        errors = [
            client.error("desktop_observe"),
            client.error("desktop_screenshot"),
            client.error("desktop_click", point=point),
        ]
    assert (window["title"], {error["code"] for error in errors}) == ("(masked)", {"denied"})


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("desktop_observe", {"app": "absent"}, "not_found"),
        ("desktop_click", {}, "invalid_argument"),
        ("desktop_click", {"ref": "e999999"}, "stale_ref"),
        ("desktop_click", {"point": [5, 5]}, "not_found"),
        ("desktop_window", {"action": "move", "app": "a"}, "invalid_argument"),
        ("desktop_window", {"action": "launch", "app": "no-such-program"}, "not_found"),
        ("desktop_window", {"action": "launch", "app": "1Password"}, "denied"),
        ("desktop_wait", {"text": "never", "timeout": 0}, "timeout"),
    ],
)
def test_a_call_that_cannot_work_gets_the_right_error(client, tool, arguments, code):
    assert client.error(tool, **arguments)["code"] == code
