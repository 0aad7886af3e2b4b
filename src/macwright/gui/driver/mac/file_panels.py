"""Recognising the Open and Save panels, by identifiers that are the same in every language."""

from collections.abc import Iterator

from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import FileDialog

_PANELS = ("open-panel", "save-panel")
_NAME_FIELD = "saveAsNameTextField"
"""A whole path that is typed here becomes a name with slashes in it."""
_PANEL = FileDialog("cmd+shift+g", has_path_sheet=True, accept_button="OKButton")


def recognise(root: Node) -> FileDialog | None:
    if _NAME_FIELD in _identifiers(root):
        return _PANEL._replace(name_field=_NAME_FIELD)
    return _PANEL if root.identifier in _PANELS else None


def _identifiers(node: Node) -> Iterator[str]:
    yield node.identifier
    for child in node.children:
        # A page chooses its own identifiers, and a sheet is a window of its own.
        if child.role != "web_area" and not child.has_own_window:
            yield from _identifiers(child)
