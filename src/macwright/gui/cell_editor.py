"""The field that a spreadsheet opens over a cell at the first key, and closes at Return or Escape."""

from macwright.core.errors import busy_error
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import EDITABLE_ROLES, OutlineItem
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.targets import Target

CLOSE_IT = "Press `enter` to keep that, or `escape` to drop it."


def open_cell_editor(observation: WindowObservation) -> OutlineItem | None:
    sheets = [item.node for item in observation.items if item.node.sheet]
    for item in observation.items:
        node = item.node
        is_focused_field = node.role in EDITABLE_ROLES and "focused" in node.states
        if is_focused_field and node.frame and any(sheet.contains(node.frame.centre) for sheet in sheets):
            return item
    return None


def names_a_cell(target: Target) -> bool:
    sheets = [item.node for item in target.observation.items if item.node.sheet]
    if target.item:
        return target.item.node.role == "table_cell" and any(
            target.item.node in descendants(sheet) for sheet in sheets
        )
    return target.given_point is not None and any(sheet.contains(target.point) for sheet in sheets)


def require_no_cell_editor(observation: WindowObservation) -> None:
    """While a formula is open, a click on another cell puts its address into the formula."""
    if editor := open_cell_editor(observation):
        raise busy_error(
            f"A cell is being edited: {editor.line()}. Nothing was done.", CLOSE_IT, retryable=False
        )
