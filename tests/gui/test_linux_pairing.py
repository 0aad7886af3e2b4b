"""A tree is used only for the window that it is known to belong to."""

import pytest

from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.linux.pairing import node_for
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect

LARGE = Rect(40, 40, 1200, 760)


def windows(*titles):
    return [Window(number, 7, "Chromium", title, LARGE) for number, title in enumerate(titles)]


def node(name, *, is_active=False):
    return Node("window", name, frame=LARGE.padded(2), is_main=is_active)


@pytest.mark.parametrize("title", ["Open File", ""])
def test_a_dialog_without_a_tree_is_not_given_that_of_a_window_of_its_size(title):
    dialog, *others = every = windows(title, "Upload", "Other")
    nodes = [node("Upload"), node("Other")]
    assert node_for(dialog, True, every, nodes) is None
    assert [node_for(window, False, every, nodes) for window in others] == nodes


def test_a_title_that_has_just_changed_does_not_lose_the_tree():
    (window,) = windows("Loading")
    assert node_for(window, True, [window], [node(""), node("Inbox")]).name == "Inbox"


def test_of_identical_windows_only_the_focus_tells_which_is_which():
    nodes = [node("New Tab"), node("New Tab", is_active=True), node("New Tab")]
    front, behind, _ = every = windows("New Tab", "New Tab", "New Tab")
    assert node_for(front, True, every, nodes) is nodes[1]
    assert node_for(behind, False, every, nodes) is None
    assert node_for(behind, False, every[:2], nodes[:2]) is nodes[0]
