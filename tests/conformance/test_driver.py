"""What every driver must do. The tests use only the tools, and judge by what the app saved or sent."""

import json
import re

import pytest

from tests.support import eventually
from tests.toolsets.desktop.conftest import appears, outline, picture

ANY_SCRIPT = 'Café 北京 👍🏽\n\t"quoted"'


@pytest.fixture
def note(tmp_path):
    path = tmp_path / "note.txt"
    path.write_text("", encoding="utf-8")
    return path


def holds(path, text):
    return eventually(lambda: path.read_text(encoding="utf-8").rstrip("\n") == text)


def button(client, app, *names):
    """The ref of the button with any of these names, which differ between calculators."""
    shown = outline(client, app=app)
    found = re.search(rf'(?i)(e\d+) (?:button|switch) "({"|".join(map(re.escape, names))})"', shown)
    assert found, shown
    return found[1]


def test_a_sum_by_keys_and_clicks(desktop):
    client = desktop.client
    with desktop.calculator() as app:
        client.call("desktop_key", keys="1 2", app=app)
        client.call("desktop_click", ref=button(client, app, "*", "×", "Multiply"))
        client.call("desktop_click", text="7", pointer=True, app=app)
        result = client.call("desktop_click", ref=button(client, app, "=", "Equals"))
    assert result["outcome"] == "confirmed"
    assert '84"' in " ".join(result["changed"])


def test_a_window_is_listed_moved_pictured_and_quit(desktop):
    client = desktop.client
    with desktop.calculator() as app:
        ref = button(client, app, "9")
        moved = client.call("desktop_window", action="move", app=app, to=[60, 200])
        x, y, width, height = frame = moved["window"]["frame"]
        assert (moved["outcome"], x, y) == ("confirmed", 60, 200)
        listed = [window for each in client.call("desktop_list_apps")["apps"] for window in each["windows"]]
        assert (moved["window"]["id"], frame) in [(window["id"], window["frame"]) for window in listed]

        line = outline(client, ref=ref, positions=True).splitlines()[0]
        left, top, across, down = json.loads(f"[{line.rpartition('@')[2]}]")
        assert x <= left < left + across <= x + width
        assert y <= top < top + down <= y + height

        screenshot = client.raw("desktop_screenshot", app=app)
        assert json.loads(screenshot.content[0].text)["shows"] == frame
        assert picture(screenshot).size == (width, height)
        assert picture(screenshot).getcolors(1) is None

        assert client.call("desktop_window", action="quit", app=app)["outcome"] == "confirmed"
        assert client.error("desktop_click", ref=ref)["code"] == "stale_ref"


def test_text_is_typed_replaced_and_saved_with_the_clipboard_kept(desktop, note):
    client = desktop.client
    client.call("desktop_set_clipboard", text="mine 我的")
    with desktop.editor(note) as app:
        assert client.call("desktop_type", text=ANY_SCRIPT, app=app)["outcome"] == "confirmed"
        assert client.call("desktop_get_clipboard")["text"] == "mine 我的"
        client.call("desktop_menu", path=["File", "Save"], app=app)
        assert holds(note, ANY_SCRIPT)

        assert client.call("desktop_type", text="Plain (42)", replace=True, app=app)["outcome"] == "confirmed"
        client.call("desktop_key", keys="backspace cmd+s", app=app)
        assert holds(note, "Plain (42")


def test_keys_go_to_the_window_that_was_named_and_not_to_the_one_over_it(desktop, note):
    client = desktop.client
    with desktop.calculator() as calculator, desktop.editor(note) as editor:
        for app in (calculator, editor):
            client.call("desktop_window", action="move", app=app, to=[100, 100])
        resized = client.call("desktop_window", action="resize", app=editor, to=[520, 420])
        assert (resized["outcome"], resized["window"]["frame"][2:]) == ("confirmed", [520, 420])
        client.call("desktop_window", action="focus", app=editor)

        client.call("desktop_key", keys="5 3", app=calculator)
        assert '53"' in outline(client, app=calculator)
        assert outline(client, app=editor, text="53") == ""


def test_an_item_of_a_context_menu_is_chosen(desktop, note):
    client = desktop.client
    client.call("desktop_set_clipboard", text="from the menu")
    with desktop.editor(note) as app:
        x, y, width, height = client.call("desktop_observe", app=app)["window"]["frame"]
        client.call("desktop_click", point=[x + width / 3, y + height / 3], button="right")
        client.call("desktop_click", text="Paste", app=app)
        appears(client, "from the menu", app=app)
        client.call("desktop_key", keys="cmd+s", app=app)
        assert holds(note, "from the menu")


def test_files_are_opened_through_the_open_dialog_and_by_their_path(desktop, note):
    client = desktop.client
    first, second = (note.with_name(name) for name in ("Zoë's list.txt", "second.txt"))
    first.write_text("Apples", encoding="utf-8")
    second.write_text("Pears", encoding="utf-8")
    with desktop.editor(note) as app:
        assert "Cancel" in client.call("desktop_menu", path=["File", "Open"], app=app)["outline"]
        assert client.call("desktop_choose_file", file=str(first), app=app)["outcome"] == "confirmed"
        appears(client, "Apples", window=first.name)

        opened = client.call("desktop_window", action="open", file=str(second), app=app)
        client.call("desktop_window", action="close", window=str(opened["window"]["id"]))
        assert "Pears" in opened["outline"]


def test_a_page_is_read_and_its_form_is_filled_in(desktop, site):
    client = desktop.client
    with desktop.browser(f"{site.url}/order.html") as app:
        page = outline(client, app=app)
        assert "hunter2" not in page
        assert page.count('link "Remove tea"') == 1
        assert 'link "Delivery times"' in page

        hovered = client.call("desktop_hover", text="Your order", app=app)
        assert any("Free delivery" in line for line in hovered["changed"])

        fields = {"Your name": "Zoë", "Any wishes": "No nuts"}
        steps = [{"tool": "type", "field": field, "text": text} for field, text in fields.items()]
        assert client.call("desktop_steps", steps=steps, app=app)["outcome"] == "confirmed"
        ticked = client.call("desktop_click", text="Gift wrap", app=app)
        assert any('"Gift wrap"' in line and " checked" in line for line in ticked["changed"])
        client.call("desktop_click", text="Send", role="button", app=app)
        appears(client, "Thank you", app=app)
    assert site.log == [{"name": "Zoë", "note": "No nuts", "wrap": True}]


def test_a_long_page_is_read_whole_and_its_end_is_scrolled_to(desktop, site):
    client = desktop.client
    with desktop.browser(f"{site.url}/long.html") as app:
        observed = client.call("desktop_observe", app=app)
        assert ("below" in observed["more"], "Item 150" in observed["outline"]) == (True, False)

        rows = [f"| Item {number} | {number * 3} |" for number in range(200)]
        assert client.call("desktop_read", app=app)["text"].split("\n\n") == [
            "# Your order",
            '[field "Date" ="Monday"]',
            "\n".join(["| Name | Count |", "|---|---|", *rows]),
            '[button "Bottom"]',
        ]
        assert "Item 150" not in outline(client, app=app)

        client.call("desktop_click", text="Date", app=app)  # It is read-only, which is not disabled.
        client.call("desktop_click", text="Bottom", app=app)
        assert "Item 199" in outline(client, app=app)
        assert eventually(lambda: site.log == ["Date", "Bottom"])


def test_nothing_is_pressed_behind_an_overlay_or_a_list_and_an_option_is_chosen(desktop, site):
    client = desktop.client
    with desktop.browser(f"{site.url}/covered.html") as app:
        assert '"Accept"' in client.error("desktop_click", text="Buy now", app=app)["cause"]
        assert client.error("desktop_type", field="Country", text="Canada", app=app)["code"] == "busy"
        client.call("desktop_click", text="Accept", app=app)

        assert client.call("desktop_type", field="Country", text="Albania", app=app)["outcome"] == "confirmed"
        client.call("desktop_click", text="Country", role="combo_box", app=app)
        assert client.error("desktop_click", text="Buy now", app=app)["code"] == "busy"
        assert client.call("desktop_type", field="Country", text="can", app=app)["outcome"] == "confirmed"

        client.call("desktop_click", text="Buy now", app=app)
        eventually(lambda: site.log)
    assert site.log == ["Canada"]
