"""What an observation says of the rest, and targets that are off screen or have no label."""

import pytest

from tests.fake_frameworks.apps.controls import TextField, button, label, scrolling_table
from tests.fake_frameworks.apps.web import ENGINES, Page
from tests.fake_frameworks.model.element import Element
from tests.gui.mac.conftest import add, lines


@pytest.fixture(params=ENGINES)
def page(request):
    return Page(request.param)


def show(window, page, *elements):
    return add(window, page.area("Shop", (0, 28, 400, 272), page.text("Top", (20, 40, 80, 18)), *elements))


def test_an_observation_says_on_which_side_more_lies(client, window, page):
    area = show(window, page, page.text("needle 4711", (20, 2000, 90, 18)))
    observed = client.call("desktop_observe", text="needle")
    assert (observed["outline"], observed["off_screen"]) == ("", ['"needle 4711"'])
    assert "below in e1." in observed["more"]
    assert area.scrolled == 0
    assert client.call("desktop_scroll", text="needle")["outcome"] == "confirmed"
    observed = client.call("desktop_observe")
    assert ("needle" in observed["outline"], ": above in e1." in observed["more"]) == (True, True)


def test_a_page_that_fits_has_no_more(client, window, page):
    show(window, page)
    assert "more" not in client.call("desktop_observe")


def test_a_whole_name_off_screen_beats_part_of_a_name_on_screen(client, window, page):
    pressed = []
    show(
        window,
        page,
        page.button("Save as draft", (20, 80, 120, 24), lambda: pressed.append("draft")),
        page.button("Save", (20, 2000, 120, 24), lambda: pressed.append("save")),
    )
    client.call("desktop_click", text="Save")
    assert pressed == ["save"]


def test_nothing_moves_for_text_that_is_twice_off_screen_or_nowhere(client, window, page):
    area = show(window, page, *(page.link("Remove", (20, top, 80, 18)) for top in (900, 2000)))
    error = client.error("desktop_click", text="Remove")
    assert (error["code"], len(error["candidates"])) == ("ambiguous", 2)
    assert client.error("desktop_click", text="Absent")["code"] == "not_found"
    assert area.scrolled == 0


def test_a_field_off_screen_is_typed_into(client, window, page):
    caption = page.text("Town", (20, 2000, 60, 22))
    field = page.field((90, 2000, 200, 22), label=caption)
    show(window, page, caption, field)
    client.call("desktop_type", text="Oslo", field="Town")
    assert field.stored == "Oslo"


@pytest.mark.parametrize("number", [11, 250, 499])
def test_a_row_of_a_native_list_is_reached_by_its_scroll_bar(client, window, number):
    area = add(window, scrolling_table((0, 28, 400, 240), [f"Invoice {each}" for each in range(500)]))
    client.call("desktop_click", text=f"Invoice {number}")
    assert area.children[0].selected == f"Invoice {number}"


def test_controls_without_a_label_are_listed_with_a_hint(client, window, page):
    clicked = []
    trash = page.icon_button("", (20, 80, 24, 24), lambda: clicked.append("trash"))
    trash.attributes["AXDOMClassList"] = ["fa", "fa-trash"]
    trash.add(Element("AXImage", (22, 82, 20, 20)))
    star = Element("AXImage", (60, 80, 24, 24), AXURL="https://example.com/icons/star.png?v=2")
    star.on_click = lambda: clicked.append("star")
    show(window, page, trash, star, Element("AXImage", (100, 80, 16, 16)))
    assert lines(client)[2:] == ["button #trash", "icon #star", "icon"]
    client.call("desktop_click", text="#trash")
    client.call("desktop_click", text="star")
    assert clicked == ["trash", "star"]


def test_a_field_beats_a_column_of_the_same_name(client, window):
    field = TextField((80, 40, 200, 22))
    window.root.add(label("Name:", (20, 40, 50, 22)), field, button("Name", (20, 120, 200, 22)))
    client.call("desktop_type", text="Plan", field="Name")
    assert field.stored == "Plan"


def show_form(window, page, on_press):
    """A button at the bottom of the view, and a place for its answer below that."""
    answer = page.group((20, 320, 300, 18))
    form = page.group((20, 270, 300, 24), page.button("Claim", (20, 270, 120, 24), lambda: on_press(answer)))
    show(window, page, form, answer, page.text("Footer", (20, 400, 80, 18)))
    return answer


def test_a_click_is_confirmed_by_text_that_appears_just_below_the_view(client, window, page):
    show_form(window, page, lambda answer: answer.add(page.text("Received.", (20, 320, 90, 18))))
    result = client.call("desktop_click", text="Claim")
    assert (result["outcome"], '"Received."' in result["note"]) == ("confirmed", True)


def test_text_that_is_replaced_off_screen_is_quoted_and_confirms_nothing(client, window, page):
    def tick(answer):
        answer.children[0].remove()
        answer.add(page.text("8 visitors", (20, 320, 90, 18)))

    show_form(window, page, tick).add(page.text("7 visitors", (20, 320, 90, 18)))
    result = client.call("desktop_click", text="Claim")
    assert (result["outcome"], '"8 visitors"' in result["note"]) == ("unconfirmed", True)


def test_no_second_click_is_suggested_if_the_effect_may_be_off_screen(client, window, page):
    show_form(window, page, lambda answer: None)
    result = client.call("desktop_click", text="Claim")
    assert result["outcome"] == "unconfirmed"
    assert ("off screen" in result["note"], "pointer" in result["note"]) == (True, False)


def test_steps_do_not_list_the_lines_that_only_scrolled(client, window, page):
    terms = [page.text(f"Term {number}", (20, 70 + 30 * number, 90, 18)) for number in range(60)]
    show(window, page, *terms, page.field((20, 1900, 200, 22), placeholder="Code"))
    result = client.call("desktop_steps", steps=[{"tool": "type", "field": "Code", "text": "W42"}])
    assert ['="W42"' in line for line in result["changed"]] == [True]
    assert (result["scrolled"], "gone" in result) == (True, False)
    result = client.call("desktop_steps", steps=[{"tool": "scroll", "text": "Term 20"}])
    assert any("Term 20" in line for line in result["changed"])
