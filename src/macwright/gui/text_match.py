"""How well an element matches the text by which a caller names it."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple, TypeVar

from macwright.gui.cell_addresses import parse_address
from macwright.gui.driver.accessibility import Node
from macwright.gui.observe.outline import CONTROL_ROLES
from macwright.gui.observe.outline_format import short_role

T = TypeVar("T")


class Closeness(IntEnum):
    """From the best to the worst."""

    EXACT = 0
    BUT_FOR_CASE_AND_PUNCTUATION = 1
    IN_PART = 2
    BY_HINT = 3


class Match(NamedTuple):
    """The lesser is the better. So a control beats a heading or a label with the same words."""

    closeness: Closeness
    is_plain_text: bool


def match(node: Node, text: str, role: str | None) -> Match | None:
    """`role` is either the tree's name for it, or the outline's."""
    if role is not None and role.lower() not in (node.role, short_role(node.role)):
        return None
    closeness = _closeness(node, text)
    return None if closeness is None else Match(closeness, node.role not in CONTROL_ROLES)


def best(candidates: Iterable[T], match_of: Callable[[T], Match | None]) -> list[T]:
    """The candidates that match equally well, and better than all others."""
    matches = [(found, each) for each in candidates if (found := match_of(each))]
    least = min((found for found, _ in matches), default=None)
    return [each for found, each in matches if found == least]


def _closeness(node: Node, text: str) -> Closeness | None:
    # A spreadsheet's cell goes by its whole address, or by what it shows.
    is_addressed = node.role == "table_cell" and parse_address(node.name) is not None
    label = node.value if is_addressed and node.value else node.name or node.value
    wanted = _normalise(text)
    if text in (node.name, label):
        return Closeness.EXACT
    if wanted in map(_normalise, (node.name, label)):
        return Closeness.BUT_FOR_CASE_AND_PUNCTUATION
    if wanted and wanted in _normalise(label):
        return Closeness.IN_PART
    if node.hint and wanted.removeprefix("#") == node.hint.casefold():
        return Closeness.BY_HINT
    return None


def _normalise(text: str) -> str:
    """Fold case and spaces, and drop a final colon or ellipsis, unless that is all there is."""
    return " ".join(text.casefold().split()).rstrip(":.…") or text.strip()
