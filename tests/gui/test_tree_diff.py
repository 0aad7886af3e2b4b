"""Which differences between two captures of a window count as the effect of an action."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import OutlineItem
from macwright.gui.observe.screenshot import Screenshot
from macwright.gui.verify.capture import Capture
from macwright.gui.verify.tree_diff import TreeDiff

WINDOW = Window(1, 1, "App", "Title", Rect(0, 0, 200, 200))
HERE = Rect(10, 10, 50, 20)
THERE = Rect(10, 100, 50, 20)
UNREAD = Node("group", frame=Rect(0, 0, 200, 50), unread="too many nodes")


def capture(painted=(), **nodes):
    items = [OutlineItem(node, 0, ref, ref) for ref, node in nodes.items()]
    observation = WindowObservation(WINDOW, Node("window", children=list(nodes.values())), items, [])
    return Capture(observation, Screenshot(Image.new("RGB", (200, 200)), WINDOW.frame).masked(painted))


def button(name="Stop", frame=HERE, *states):
    return Node("button", name, frame=frame, states=states)


def column(*texts, role="table_cell"):
    """A capture of texts, one under another. A text's ref follows its words, as on a Mac."""
    rows = {text: Rect(10, 10 + 20 * row, 50, 20) for row, text in enumerate(texts)}
    return capture(**{text: Node(role, text, frame=frame) for text, frame in rows.items()})


def compare(before, after):
    return TreeDiff(before, after, focus_counts=False)


def refs_that_differ(*captures):
    diff = compare(*captures)
    return [item.ref for item in (*diff.changed, *diff.gone)]


@pytest.mark.parametrize(
    ("after", "refs"),
    [
        (capture(e2=button()), []),
        (capture(e2=button("Stop", THERE)), []),
        (capture(e1=button("Stop", HERE, "focused")), []),
        (capture(e2=button("Start")), ["e2", "e1"]),
        (capture(e2=button("Stop", HERE, "disabled")), ["e2", "e1"]),
        (capture(e1=button(), e2=button()), ["e2"]),
    ],
)
def test_a_control_that_is_rebuilt_identically_has_not_changed(after, refs):
    assert refs_that_differ(capture(e1=button()), after) == refs


def test_sorting_is_a_change():
    diff = compare(column("Cy", "Ann", "Bob"), column("Ann", "Bob", "Cy"))
    assert ([item.label for item in diff.changed], diff.gone, diff.is_reordered) == (["Cy"], [], True)


def test_scrolling_reports_only_the_rows_that_came_and_went():
    before = column("Row 1", "Row 2", "Row 3")
    after = column("Row 2", "Row 3", "Row 4")
    assert refs_that_differ(before, after) == ["Row 4", "Row 1"]


@given(*[st.lists(st.sampled_from(["Ann", "Bob", "1", "2", "Row 1", "Row 2"]), unique=True)] * 2)
def test_no_change_of_text_is_lost_and_none_is_made_up(before, after):
    diff = compare(column(*before), column(*after))
    assert bool(diff.changed or diff.gone) == (before != after)
    assert set(after) - set(before) <= {item.label for item in diff.changed}
    assert set(before) - set(after) == {item.label for item in diff.gone}


def test_what_one_walk_left_out_has_changed_only_if_its_pixels_have():
    assert refs_that_differ(capture(e1=UNREAD), capture(e2=button())) == []
    assert refs_that_differ(capture(e2=button()), capture(e1=UNREAD)) == []
    assert refs_that_differ(capture(e1=UNREAD), capture([HERE], e2=button())) == ["e2"]
    assert refs_that_differ(capture(e1=UNREAD), capture(e2=button("Stop", THERE))) == ["e2"]


def test_where_a_walk_stopped_is_no_change():
    rows = (Node("table_row", frame=frame, unread="too many nodes") for frame in (HERE, THERE))
    assert (
        refs_that_differ(capture(e1=next(rows), e2=button()), capture([THERE], e2=button(), e3=next(rows)))
        == []
    )


@pytest.mark.parametrize("now", [{"e2": button("Stop", HERE, "checked")}, {"e3": button("Start")}])
def test_what_both_walks_reached_counts_even_if_no_pixel_shows_it(now):
    assert refs_that_differ(capture(e1=UNREAD, e2=button()), capture(e1=UNREAD, **now))[0] in now


def test_two_counters_that_step_together_have_not_moved():
    diff = compare(column("6", "7"), column("7", "8"))
    assert [(pair.old.label, pair.new.label) for pair in diff.differences] == [("6", "7"), ("7", "8")]


def test_a_next_minute_is_a_clock_only_if_it_is_the_present_one():
    def counts(minutes_ahead):
        moments = (time.time() + 60 * (minutes_ahead + step) for step in (-1, 0))
        return bool(compare(*(column(time.strftime("%H:%M", time.localtime(at))) for at in moments)).changed)

    assert (counts(0), counts(20)) == (False, True)


def test_when_a_part_times_out_what_was_read_still_counts_and_nothing_has_gone():
    before = capture(e1=button(), e2=button("Play", THERE))
    slow = Node("group", frame=Rect(0, 0, 200, 50), unread="timed out")
    assert refs_that_differ(before, capture([HERE], e3=slow, e2=button("Play", THERE))) == []
    assert refs_that_differ(before, capture([HERE], e3=slow, e2=button("Play", THERE, "disabled"))) == ["e2"]
