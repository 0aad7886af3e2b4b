"""The text format of an outline."""

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Rect
from macwright.gui.observe.outline import OutlineItem
from macwright.gui.observe.outline_format import (
    STATES,
    OutlineElement,
    parse_line,
    parse_outline,
    without_refs,
)

texts = st.text(max_size=20) | st.text('"\\ =@()e1,\n\u2028', max_size=12)
coordinates = st.integers(-5000, 5000)
elements = st.builds(
    OutlineElement,
    ref=st.sampled_from(["e1", "t204"]),
    role=st.sampled_from(["", "button", "check_box", "field"]),
    name=texts,
    value=texts,
    states=st.lists(st.sampled_from(STATES), unique=True).map(tuple),
    depth=st.integers(0, 5),
    frame=st.none() | st.builds(Rect, coordinates, coordinates, coordinates, coordinates),
    unread=st.sampled_from(["", "too many nodes"]),
)


@seed(1)
@given(elements)
def test_every_element_is_parsed_back_from_its_line(element):
    assert parse_outline(element.render()) == [element]


def test_a_stored_line_is_parsed():
    line = '  e7 field "Guest \\"name\\"" ="Zoë" focused (too deep) @-40,120,200,24'
    frame = Rect(-40, 120, 200, 24)
    element = OutlineElement("e7", "field", 'Guest "name"', "Zoë", ("focused",), 2, frame, "too deep")
    assert parse_line(line) == element
    assert element.line == line.partition(" @")[0]
    assert without_refs(f'{line}\nt8 "Total"') == line.removeprefix("  e7 ") + '\n"Total"'
    assert not element.is_from_ocr
    assert parse_line('t8 "Total"').is_from_ocr


@pytest.mark.parametrize("line", ["", "button", 'e1 "open', 'e1 "\\x"', "e1 button @1,2", "… [9 more]"])
def test_other_text_is_not_an_element(line):
    assert parse_line(line) is None


def test_an_element_holds_only_what_its_line_shows():
    item = OutlineItem(Node("static_text", value="x" * 301, frame=Rect(0.4, 0.6, 10, 10)), 1, "", "e1")
    assert item.element() == OutlineElement("e1", name=f"{'x' * 150}… [1 more] …{'x' * 150}", depth=1)
    assert item.element(whole=True, with_frame=True).render() == f' e1 "{"x" * 301}" @0,1,10,10'
