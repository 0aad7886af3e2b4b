"""Which differences between two looks at a window count as an action's doing."""

import pytest
from PIL import Image

from macwright.toolsets.desktop.acting.changes import Comparison, Look
from macwright.toolsets.desktop.driver.accessibility import Node
from macwright.toolsets.desktop.driver.system import Window
from macwright.toolsets.desktop.geometry import Rect
from macwright.toolsets.desktop.seeing.observing import View
from macwright.toolsets.desktop.seeing.outline import Item
from macwright.toolsets.desktop.seeing.pictures import Shot

WINDOW = Window(1, 1, "App", "Title", Rect(0, 0, 200, 200))
HERE, THERE = Rect(10, 10, 50, 20), Rect(10, 100, 50, 20)
UNREAD = Node("group", frame=Rect(0, 0, 200, 50), unread="too many nodes")


def look(painted=(), **nodes):
    items = [Item(node, 0, ref, ref) for ref, node in nodes.items()]
    view = View(WINDOW, Node("window", children=list(nodes.values())), items, [])
    return Look(view, Shot(Image.new("RGB", (200, 200)), WINDOW.frame).masked(painted))


def button(name="Stop", frame=HERE, *states):
    return Node("button", name, frame=frame, states=states)


def text(words):
    return Node("static_text", words, frame=HERE)


def refs_that_differ(before, after, later=None):
    comparison = Comparison(before, focus_counts=False)
    if later and comparison.is_only_numbers(after):
        comparison.learn(after, after := later)
    return [item.ref for items in comparison.differences(after) for item in items]


@pytest.mark.parametrize(
    ("after", "refs"),
    [
        (look(e2=button()), []),
        (look(e2=button("Start")), ["e2", "e1"]),
        (look(e2=button("Stop", HERE, "disabled")), ["e2", "e1"]),
        (look(e2=button("Stop", THERE)), ["e2", "e1"]),
        (look(e1=button(), e2=button()), ["e2"]),
    ],
)
def test_a_control_that_is_rebuilt_alike_in_its_place_has_not_changed(after, refs):
    assert refs_that_differ(look(e1=button()), after) == refs


def test_what_one_look_left_out_has_changed_only_if_its_pixels_have():
    assert refs_that_differ(look(e1=UNREAD), look(e2=button())) == []
    assert refs_that_differ(look(e2=button()), look(e1=UNREAD)) == []
    assert refs_that_differ(look(e1=UNREAD), look([HERE], e2=button())) == ["e2"]
    assert refs_that_differ(look(e1=UNREAD), look(e2=button("Stop", THERE))) == ["e2"]


def test_a_state_counts_beside_an_unread_part_even_if_no_pixel_shows_it():
    before, after = (look(e1=UNREAD, e2=button("Stop", HERE, *states)) for states in ((), ("checked",)))
    assert refs_that_differ(before, after) == ["e2"]


@pytest.mark.parametrize("kind", [text, button])
def test_a_number_counts_unless_it_was_there_and_goes_on_changing(kind):
    def showing(number):
        return look([HERE], **{f"e{number}": kind(f"Wait {number} s")})

    assert refs_that_differ(showing(9), showing(8), showing(7)) == []
    assert refs_that_differ(look(e1=UNREAD), showing(8), showing(7)) == []
    assert refs_that_differ(showing(9), showing(8), showing(8)) == ["e8", "e9"]
    assert refs_that_differ(look(), showing(8), showing(7)) == ["e8"]
