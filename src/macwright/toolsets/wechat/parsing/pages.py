"""One screenful of a list's rows, and aligning two such pages to learn how far the list has moved.

Rows have no ids, and their texts repeat. So two pages align only where every shared row has the same text and
has moved by the same distance. In a run of equal rows several alignments remain, a row's height apart, which
is why `safe_step` keeps a scroll shorter than the distance at which a page repeats itself.
"""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

_TOLERANCE_POINTS = 1.5
"""Two distances that differ by no more than this count as equal."""
_CUT_OFF_POINTS = 8


class Row(NamedTuple):
    """One row of the sidebar or of a chat, as the accessibility tree gives it."""

    identifier: str
    text: str
    top: float
    """The distance in points from the top of the viewport."""
    height: float
    position: int
    """Its index among the list's children, which include placeholders for the rows off screen."""

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def content(self) -> tuple[str, str]:
        return self.identifier, self.text


@dataclass(frozen=True)
class Page:
    """The rows that a list shows at one moment, and the height of its viewport."""

    rows: tuple[Row, ...]
    height: float

    def looks_like(self, other: "Page") -> bool:
        """Whether the same rows are in the same places, whatever has loaded out of view above them."""
        places = [(row.content, row.top) for row in self.rows]
        return places == [(row.content, row.top) for row in other.rows]

    @property
    def shows_top(self) -> bool:
        return not self.rows or (self.rows[0].position == 0 and self.rows[0].top >= -_TOLERANCE_POINTS)

    @property
    def hides_bottom(self) -> bool:
        """Whether its last row is cut off, so that the list can surely scroll down."""
        return bool(self.rows) and self.rows[-1].bottom > self.height + _CUT_OFF_POINTS

    @property
    def has_room(self) -> bool:
        """Whether there is space for another row below the last, which means that the list ends here."""
        return not self.rows or self.rows[-1].bottom + self.rows[-1].height < self.height


class Alignment(NamedTuple):
    """How far apart two overlapping pages are."""

    rows: int
    """How many rows the upper page has before the lower one's first."""
    points: float


def align(upper: Page, lower: Page, jump: float = 0) -> Alignment | None:
    """The likeliest alignment of two pages. None if there is none.

    `jump` is the distance that every scroll covers, in versions of WeChat that do not let us choose it.
    """
    candidates = _possible_alignments(upper, lower)
    if not candidates:
        return None
    position_change = lower.rows[0].position - upper.rows[0].position
    by_jump = (each for each in candidates if abs(each.points - jump) <= _TOLERANCE_POINTS)
    by_position = (each for each in candidates if each.rows == position_change)
    for each in chain(by_jump, by_position):
        # Positions settle it, unless history was loaded in between: that makes them point backwards.
        if each.points > _TOLERANCE_POINTS:
            return each
    forwards = [each for each in candidates if each.points >= -_TOLERANCE_POINTS]
    return min(forwards or candidates, key=lambda each: abs(each.points))


def _possible_alignments(upper: Page, lower: Page) -> list[Alignment]:
    alignments = []
    for offset in range(1 - len(lower.rows), len(upper.rows)):
        pairs = list(zip(upper.rows[max(0, offset) :], lower.rows[max(0, -offset) :], strict=False))
        if pairs and _count_matching(pairs) == len(pairs):
            in_upper, in_lower = pairs[0]
            alignments.append(Alignment(offset, in_upper.top - in_lower.top))
    return alignments


def new_rows(before: Page, now: Page) -> tuple[Row, ...]:
    """The rows of `now` that are below the last one of `before`."""
    if not before.rows:
        return now.rows
    if moved := align(before, now):
        return now.rows[len(before.rows) - moved.rows :]
    # The pages do not align. That means new rows only if they have pushed all the old ones out of view.
    if any(row.content == old.content for row in now.rows for old in before.rows):
        return ()
    if len(now.rows) == 1:
        return now.rows
    return tuple(row for row in now.rows if row.position > before.rows[-1].position)


def safe_step(page: Page) -> float:
    """The longest scroll upwards after which only one alignment can be the right one."""
    rows = page.rows
    step = page.height
    for offset in range(1, len(rows)):
        pairs = list(zip(rows[offset:], rows, strict=False))
        if count := _count_matching(pairs):
            period = rows[offset].top - rows[0].top
            # A false alignment shows itself only while the first row that breaks the repeat is still in view.
            in_view = page.height - rows[count].top if count < len(pairs) else 0
            step = min(step, max(period, in_view) - 2 * _TOLERANCE_POINTS)
    return step


def _count_matching(pairs: list[tuple[Row, Row]]) -> int:
    """How many leading pairs have equal content, and are as far apart as the first pair."""
    distance = pairs[0][0].top - pairs[0][1].top
    for count, (one, other) in enumerate(pairs):
        if one.content != other.content or abs(one.top - other.top - distance) > _TOLERANCE_POINTS:
            return count
    return len(pairs)
