"""A real web form in Chromium, through MCP. What the page received is the measure."""

import json

import pytest

from tests.support import eventually, needs_ocr
from tests.toolsets.desktop.conftest import accessible_page, appears, frame_of, outline, picture
from tests.toolsets.desktop.test_gtk import LONG_TEXT


@pytest.fixture
def form(session, client, site):
    with accessible_page(session, client, f"{site.url}/form.html", "Reserve", window="Booking"):
        yield


def test_a_form(form, client, site):
    steps = [
        client.call("desktop_type", field="Guest name", text="Ann Lee"),
        client.call("desktop_type", field="Any wishes", text=LONG_TEXT),
        client.call("desktop_click", text="Send me news"),
        client.call("desktop_click", text="Seating"),
        client.call("desktop_click", text="Terrace"),
        client.call("desktop_type", field="Guest name", text="Zoë", replace=True),
        client.call("desktop_click", text="Reserve"),
    ]
    assert [step["outcome"] for step in steps] == ["confirmed"] * len(steps)
    assert "Thank you" in " ".join(steps[-1]["changed"])
    assert site.log == [
        {"guest": "Zoë", "secret": "hunter2hunter2", "seating": "Terrace", "news": "on", "notes": LONG_TEXT}
    ]


@needs_ocr
def test_the_same_form_with_accessibility_off(session, client, site):
    with session.chromium(f"{site.url}/form.html", accessible=False):
        appears(client, "Reserve", window="Booking")
        observed = client.call("desktop_observe")
        assert (observed["channel"], observed["why"]) == ("ocr", "the tree is empty")
        client.call("desktop_type", field="Guest name", text="Ann Lee")
        client.call("desktop_type", field="Any wishes", text="窗边 😀")
        outcomes = [
            client.call("desktop_click", text=text)["outcome"]
            for text in ("Send me news", "Inert", "Reserve")
        ]
    assert outcomes == ["confirmed", "unconfirmed", "confirmed"]
    assert [(sent["guest"], sent["notes"], sent["news"]) for sent in site.log] == [
        ("Ann Lee", "窗边 😀", "on")
    ]


def test_nothing_is_confirmed_by_a_clock_a_caret_a_hover_or_a_focus_ring(form, watching_server):
    client = watching_server
    client.call("desktop_click", text="Guest name")
    x, y, width, height = frame_of(client, "Guest name")
    again = client.call("desktop_click", point=[x + width / 2, y + height / 2])
    inert = [client.call("desktop_click", text="Inert", count=count) for count in (1, 2)]
    assert [result["outcome"] for result in (again, *inert)] == ["unconfirmed"] * 3, (again, inert)
    # By point, a ring that moves counts only for a click into a field.
    frames = (frame_of(client, text) for text in ("Any wishes", "Inert"))
    field, inert = [client.call("desktop_click", point=[x + 9, y + 9]) for x, y, _, _ in frames]
    assert (field["outcome"], inert["outcome"]) == ("confirmed", "unconfirmed"), (field, inert)


def test_neither_an_ambiguous_target_nor_a_stale_ref_is_clicked(form, client, site):
    error = client.error("desktop_click", text="Twin")
    assert (error["code"], len(error["candidates"])) == ("ambiguous", 2)
    vanishing = appears(client, "Vanish")
    assert client.call("desktop_click", ref=vanishing)["gone"] == [f'{vanishing} button "Vanish"']
    assert client.error("desktop_click", ref=vanishing)["code"] == "stale_ref"
    client.call("desktop_click", ref=error["candidates"][1]["name"].split()[0])
    assert eventually(lambda: site.log) == ["second twin"]


def test_a_password_is_masked_and_a_picture_says_what_it_shows(form, client):
    assert 'password "Password"\n' in outline(client)
    x, y, width, height = frame_of(client, "Password")
    result = client.raw("desktop_screenshot", ref=appears(client, "Password"), zoom=2)
    assert json.loads(result.content[0].text)["shows"] == [x - 20, y - 20, width + 40, height + 40]
    image = picture(result)
    assert image.size == (2 * (width + 40), 2 * (height + 40))
    assert [colour for _, colour in image.crop((46, 46, 2 * width + 34, 2 * height + 34)).getcolors()] == [
        (128, 128, 128)
    ]


def test_a_covered_button_is_pressed_without_taking_the_front_and_a_hidden_page_may_be_stale(
    form, client, session, site
):
    with session.running("galculator"):
        appears(client, "sqrt", app="galculator")
        client.call("desktop_window", action="move", app="galculator", to=[45, 200])
        assert client.call("desktop_click", text="Reserve", window="Booking")["method"] == "accessibility"
        assert client.call("desktop_list_apps")["apps"][0]["app"] == "Galculator"
    assert len(site.log) == 1
    assert "note" not in client.call("desktop_observe")
    with session.running("zenity", "--text-info", "--width=1270", "--height=770"):
        appears(client, "Cancel", app="zenity")
        pressed = client.call("desktop_click", text="Inert", window="Booking")
        assert "wholly covered" in pressed.get("note", ""), pressed


def test_text_is_not_typed_where_no_field_takes_the_focus(form, client):
    client.call("desktop_type", field="Guest name", text="kept")
    x, y, _, _ = frame_of(client, "Book a table")
    assert (
        client.error("desktop_type", point=[x + 5, y + 5], text="stray", replace=True)["code"] == "not_found"
    )
    assert '="kept"' in outline(client)


def test_a_modifier_is_held_for_its_click_and_no_longer(form, client, site):
    client.call("desktop_click", text="Book a table", count=2, modifiers=["Shift"])
    client.call("desktop_click", text="Guest name")
    client.call("desktop_click", text="Book a table", count=2)
    assert site.log == [[2, True], [2, False]]


def test_dragging_selects_text_and_a_copy_is_seen_on_the_clipboard(form, client):
    x, y, width, height = frame_of(client, "Book a table")
    client.call("desktop_drag", point=[x + 1, y + height / 2], to_point=[x + width / 2, y + height / 2])
    assert client.call("desktop_key", keys="cmd+c")["clipboard_changed"]
    assert client.call("desktop_get_clipboard")["text"].strip() == "Book a table"
    assert client.error("desktop_key", keys="cmd+nonsense")["code"] == "invalid_argument"
