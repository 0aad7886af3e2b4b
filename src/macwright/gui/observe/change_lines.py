"""Choosing which lines an action's result quotes for what has changed or gone."""

from dataclasses import replace

from macwright.gui.observe.outline import OutlineItem
from macwright.gui.observe.tree_walk import descendants

_MAX_GONE_LINES = 5
_MAX_NAME_CHARS = 60


def changed_lines(changed: list[OutlineItem], before: list[OutlineItem], room: int) -> list[str]:
    """If not all will fit, those that changed in place come first: the others may only have scrolled in."""
    if len(changed) > room:
        old_refs = {item.ref for item in before}
        changed = sorted(changed, key=lambda item: item.ref not in old_refs)
    return [item.line() for item in changed]


def gone_lines(gone: list[OutlineItem]) -> list[str]:
    """A few short lines, since the caller has seen them before. An element stands for all that it held."""
    held = {node for item in gone for child in item.node.children for node in descendants(child)}
    outermost = [item.element() for item in gone if item.node not in held][:_MAX_GONE_LINES]
    return [replace(each, name=_start(each.name), value=_start(each.value)).summary for each in outermost]


def _start(text: str) -> str:
    return text if len(text) <= _MAX_NAME_CHARS else f"{text[:_MAX_NAME_CHARS]}…"
