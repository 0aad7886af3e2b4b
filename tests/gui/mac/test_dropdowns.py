"""Typing into a dropdown chooses the option."""

import pytest

from tests.fake_frameworks.apps.controls import label
from tests.fake_frameworks.apps.menus import pop_up_button
from tests.fake_frameworks.apps.web import Page
from tests.fake_frameworks.model.element import Element
from tests.gui.mac.conftest import add

CHOICES = ["None", "Female", "Guinea", "Guinea-Bissau", "Norway", "North Korea"]


@pytest.fixture
def dropdown(window):
    add(window, label("Choice:", (20, 60, 60, 22)))
    return add(window, pop_up_button((90, 60, 120, 22), CHOICES))


@pytest.mark.parametrize(("text", "chosen"), [("guinea", "Guinea"), ("Norw", "Norway"), ("None", "None")])
def test_an_option_is_chosen_by_its_name_or_its_start(fake_mac, client, dropdown, text, chosen):
    assert client.call("desktop_type", field="Choice", text=text)["outcome"] == "confirmed"
    assert (dropdown.get("AXValue"), fake_mac.open_menu) == (chosen, None)


@pytest.mark.parametrize(("text", "code"), [("Male", "not_found"), ("Nor", "ambiguous"), ("Oz", "not_found")])
def test_otherwise_the_options_are_listed_and_the_list_is_closed(fake_mac, client, dropdown, text, code):
    error = client.error("desktop_type", field="Choice", text=text)
    assert (error["code"], "outcome" in error) == (code, False)
    assert error["candidates"][0]["name"] in CHOICES
    assert (dropdown.get("AXValue"), fake_mac.open_menu) == ("None", None)


def test_a_choice_that_the_app_takes_back_is_not_confirmed(client, dropdown):
    dropdown.get = lambda name: "None" if name == "AXValue" else Element.get(dropdown, name)
    assert client.call("desktop_type", field="Choice", text="Norway")["outcome"] == "unconfirmed"


def test_a_dropdown_that_a_page_draws_itself(client, window):
    page = Page("WebKit")

    def option(name, y):
        def choose():
            box.attributes["AXValue"] = name
            options.remove()

        return Element("AXMenuItem", (20, y, 120, 20), on_press=choose, AXTitle=name)

    options = Element("AXList", (20, 90, 120, 40), option("Small", 90), option("Large", 110))
    box = Element("AXPopUpButton", (20, 60, 120, 22), AXDescription="Size", AXValue="Small")
    box.on_click = lambda: body.add(options)  # It listens for the mouse alone.
    body = page.group((0, 28, 400, 272), box)
    add(window, page.area("Shop", (0, 28, 400, 272), body))
    assert client.call("desktop_type", field="Size", text="Large")["outcome"] == "confirmed"
    assert box.get("AXValue") == "Large"
