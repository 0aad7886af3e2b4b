"""A real web form in Chromium, through MCP. What the page received is the measure."""

import json

import pytest

from tests.support import eventually, needs_ocr
from tests.toolsets.desktop.conftest import accessible_page, appears, frame_of, outline, picture
from tests.toolsets.desktop.test_gtk import LONG_TEXT


@pytest.fixture
def form(session, agent, site):
    with accessible_page(session, agent, f"{site.url}/form.html", "Reserve", window="Booking"):
        yield


def test_a_form(form, agent, site):
    steps = [
        agent.call("desktop_type", field="Guest name", text="Ann Lee"),
        agent.call("desktop_type", field="Any wishes", text=LONG_TEXT),
        agent.call("desktop_click", text="Send me news"),
        agent.call("desktop_click", text="Seating"),
        agent.call("desktop_click", text="Terrace"),
        agent.call("desktop_type", field="Guest name", text="Zoë", replace=True),
        agent.call("desktop_click", text="Reserve"),
    ]
    assert [step["outcome"] for step in steps] == ["confirmed"] * len(steps)
    assert "Thank you" in " ".join(steps[-1]["changed"])
    assert site.log == [
        {"guest": "Zoë", "secret": "hunter2hunter2", "seating": "Terrace", "news": "on", "notes": LONG_TEXT}
    ]


@needs_ocr
def test_the_same_form_with_accessibility_off(session, agent, site):
    with session.chromium(f"{site.url}/form.html", accessible=False):
        appears(agent, "Reserve", window="Booking")
        seen = agent.call("desktop_observe")
        assert (seen["channel"], seen["why"]) == ("ocr", "the tree is empty")
        agent.call("desktop_type", field="Guest name", text="Ann Lee")
        agent.call("desktop_type", field="Any wishes", text="窗边 😀")
        outcomes = [
            agent.call("desktop_click", text=text)["outcome"] for text in ("Send me news", "Inert", "Reserve")
        ]
    assert outcomes == ["confirmed", "unconfirmed", "confirmed"]
    assert [(sent["guest"], sent["notes"], sent["news"]) for sent in site.log] == [
        ("Ann Lee", "窗边 😀", "on")
    ]


def test_nothing_is_confirmed_by_a_clock_a_caret_a_hover_or_a_focus_ring(form, agent):
    agent.call("desktop_click", text="Guest name")
    x, y, width, height = frame_of(agent, "Guest name")
    again = agent.call("desktop_click", point=[x + width / 2, y + height / 2])
    inert = [agent.call("desktop_click", text="Inert", count=count) for count in (1, 2)]
    assert [result["outcome"] for result in (again, *inert)] == ["unconfirmed"] * 3, (again, inert)
    # By point, a ring that moves counts only for a click into a field.
    frames = (frame_of(agent, text) for text in ("Any wishes", "Inert"))
    field, inert = [agent.call("desktop_click", point=[x + 9, y + 9]) for x, y, _, _ in frames]
    assert (field["outcome"], inert["outcome"]) == ("confirmed", "unconfirmed"), (field, inert)


def test_neither_an_ambiguous_target_nor_a_stale_ref_is_clicked(form, agent, site):
    error = agent.error("desktop_click", text="Twin")
    assert (error["code"], len(error["candidates"])) == ("ambiguous", 2)
    vanishing = appears(agent, "Vanish")
    assert agent.call("desktop_click", ref=vanishing)["gone"] == [f'{vanishing} button "Vanish"']
    assert agent.error("desktop_click", ref=vanishing)["code"] == "stale_ref"
    agent.call("desktop_click", ref=error["candidates"][1]["name"].split()[0])
    assert eventually(lambda: site.log) == ["second twin"]


def test_a_password_is_masked_and_a_picture_says_what_it_shows(form, agent):
    assert 'password "Password"\n' in outline(agent)
    x, y, width, height = frame_of(agent, "Password")
    result = agent.raw("desktop_screenshot", ref=appears(agent, "Password"), zoom=2)
    assert json.loads(result.content[0].text)["shows"] == [x - 20, y - 20, width + 40, height + 40]
    image = picture(result)
    assert image.size == (2 * (width + 40), 2 * (height + 40))
    assert [colour for _, colour in image.crop((46, 46, 2 * width + 34, 2 * height + 34)).getcolors()] == [
        (128, 128, 128)
    ]


def test_a_covered_button_is_pressed_without_taking_the_front_and_a_hidden_page_may_be_stale(
    form, agent, session, site
):
    with session.running("galculator"):
        appears(agent, "sqrt", app="galculator")
        agent.call("desktop_window", action="move", app="galculator", to=[45, 200])
        assert agent.call("desktop_click", text="Reserve", window="Booking")["method"] == "accessibility"
        assert agent.call("desktop_list_apps")["apps"][0]["app"] == "Galculator"
    assert len(site.log) == 1
    assert "note" not in agent.call("desktop_observe")
    with session.running("zenity", "--text-info", "--width=1270", "--height=770"):
        appears(agent, "Cancel", app="zenity")
        pressed = agent.call("desktop_click", text="Inert", window="Booking")
        assert "wholly covered" in pressed.get("note", ""), pressed


def test_text_is_not_typed_where_no_field_takes_the_focus(form, agent):
    agent.call("desktop_type", field="Guest name", text="kept")
    x, y, _, _ = frame_of(agent, "Book a table")
    assert agent.error("desktop_type", point=[x + 5, y + 5], text="stray", replace=True)["code"] == "busy"
    assert '="kept"' in outline(agent)


def test_a_modifier_is_held_for_its_click_and_no_longer(form, agent, site):
    agent.call("desktop_click", text="Book a table", count=2, modifiers=["Shift"])
    agent.call("desktop_click", text="Guest name")
    agent.call("desktop_click", text="Book a table", count=2)
    assert site.log == [[2, True], [2, False]]


def test_dragging_selects_text_and_a_copy_is_seen_on_the_clipboard(form, agent):
    x, y, width, height = frame_of(agent, "Book a table")
    agent.call("desktop_drag", point=[x + 1, y + height / 2], to_point=[x + width / 2, y + height / 2])
    assert agent.call("desktop_key", keys="cmd+c")["clipboard_changed"]
    assert agent.call("desktop_get_clipboard")["text"].strip() == "Book a table"
    assert agent.error("desktop_key", keys="cmd+nonsense")["code"] == "invalid_argument"
