"""`confirmed` after typing means that the field holds what was asked."""

import pytest

from tests.fake_frameworks.apps.controls import Slider, TextField, label, scrolling_table
from tests.fake_frameworks.model.element import Element
from tests.gui.mac.conftest import add

FRAME = (20, 60, 200, 22)


class ShortField(TextField):
    """It takes no more than three characters."""

    def insert(self, text):
        return super().insert(text[: 3 - len(self.shown) + self.selection.length])


@pytest.mark.parametrize(
    ("held", "text", "replace", "holds", "outcome"),
    [
        ("12", "12", False, "121", "unconfirmed"),
        ("1", "12", False, "112", "confirmed"),
        ("1", "12", True, "12", "confirmed"),
        ("1", "1234", True, "123", "unconfirmed"),
    ],
)
@pytest.mark.parametrize("role", ["AXTextField", "AXComboBox"])
def test_a_field_that_takes_only_part_of_the_text(client, window, role, held, text, replace, holds, outcome):
    field = add(window, ShortField(FRAME, held, role=role, AXDescription="Code"))
    result = client.call("desktop_type", field="Code", text=text, replace=replace)
    assert (field.stored, result["outcome"]) == (holds, outcome)


def test_a_slider_that_rounds(client, window):
    slider = add(window, Slider("Volume", FRAME))
    slider.setters["AXValue"] = lambda value: setattr(slider, "value", round(value, -1))
    outcomes = [client.call("desktop_type", field="Volume", text=text)["outcome"] for text in ("44", "70")]
    assert outcomes == ["unconfirmed", "confirmed"]


def test_replacing_in_a_table_does_not_select_and_delete_all_of_it(client, window):
    table = add(window, scrolling_table((20, 60, 200, 100), ["Budget", "Letters"])).children[0]
    table.attributes["AXFocused"] = True
    window.focused = table
    commands = []
    table.command = commands.append
    table.key = lambda name, _flags: commands.append(name)
    assert client.call("desktop_type", text="7", replace=True)["outcome"] == "unconfirmed"
    assert not {"select all", "backspace"} & set(commands)


def test_a_label_never_stands_for_a_field_that_has_its_own(client, window):
    add(window, label("Born", (20, 60, 40, 20)))
    add(window, label("Count", (230, 84, 60, 20)))
    count = add(window, TextField((20, 84, 200, 22), AXDescription="Count"))
    assert client.error("desktop_type", field="Born", text="1999")["code"] == "invalid_argument"
    assert count.stored == ""


def test_a_label_of_several_fields_lists_them(client, window):
    add(window, label("Born", (20, 60, 40, 20)))
    for left, part in ((62, "Month"), (84, "Day")):
        add(window, TextField((left, 60, 20, 20), AXDescription=f"{part} Born"))
    below = add(window, TextField((20, 84, 200, 22)))
    assert len(client.error("desktop_type", field="Born", text="3/4")["candidates"]) == 2
    assert below.stored == ""


def test_a_lists_label_does_not_stand_for_the_field_below(client, window):
    add(window, label("Pets", (20, 60, 40, 20)))
    add(window, Element("AXList", (62, 40, 80, 40), label("Cat", (62, 40, 80, 20)), AXDescription="Pets"))
    note = add(window, TextField((20, 84, 200, 22), AXDescription="Note"))
    client.error("desktop_type", field="Pets", text="Cat")
    assert note.stored == ""
