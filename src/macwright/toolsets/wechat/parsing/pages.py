"""One screen of a list's rows, and fitting two such screens together.

Rows have no ids, and their texts repeat. So two pages fit only where every shared row has the same text and
has moved by the same distance. In a run of equal rows several fits remain, a row's height apart, which is why
`safe_step` keeps a scroll shorter than the distance at which a page repeats itself.
"""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

_SLACK = 1.5
_CUT_POINTS = 8


class Row(NamedTuple):
    identifier: str
    text: str
    top: float
    """From the top of the viewport."""
    height: float
    position: int
    """Among the list's children, the placeholders for rows off screen included."""

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def content(self) -> tuple[str, str]:
        return self.identifier, self.text


@dataclass(frozen=True)
class Page:
    rows: tuple[Row, ...]
    height: float

    def looks_like(self, other: "Page") -> bool:
        """Positions aside, which change when history loads out of sight."""
        return [row[:3] for row in self.rows] == [row[:3] for row in other.rows]

    @property
    def shows_top(self) -> bool:
        return not self.rows or (self.rows[0].position == 0 and self.rows[0].top >= -_SLACK)

    @property
    def hides_bottom(self) -> bool:
        """Its last row is cut off, so the list can surely move on."""
        return bool(self.rows) and self.rows[-1].bottom > self.height + _CUT_POINTS

    @property
    def has_room(self) -> bool:
        """No row can be below it."""
        return not self.rows or self.rows[-1].bottom + self.rows[-1].height < self.height


class Fit(NamedTuple):
    rows: int
    """How many rows the upper page has before the lower one's first."""
    points: float
    """How far apart the two pages are."""


def fit(upper: Page, lower: Page, jump: float = 0) -> Fit | None:
    """`jump` is the distance that every scroll covers, where it is not ours to choose."""
    fits = []
    for offset in range(1 - len(lower.rows), len(upper.rows)):
        pairs = list(zip(upper.rows[max(0, offset) :], lower.rows[max(0, -offset) :], strict=False))
        if pairs and _matching(pairs) == len(pairs):
            fits.append(Fit(offset, pairs[0][0].top - pairs[0][1].top))
    # Positions settle it, unless history was loaded in between: that makes them point backwards.
    by_position = (each for each in fits if each.rows == lower.rows[0].position - upper.rows[0].position)
    shortest = min(fits, key=lambda each: (each.points < -_SLACK, abs(each.points)), default=None)
    by_jump = (each for each in fits if abs(each.points - jump) <= _SLACK)
    return next((each for each in chain(by_jump, by_position) if each.points > _SLACK), shortest)


def new_rows(before: Page, now: Page) -> tuple[Row, ...]:
    """The rows below the last one of `before`."""
    if not before.rows:
        return now.rows
    if moved := fit(before, now):
        return now.rows[len(before.rows) - moved.rows :]
    # No fit. That is new rows only if they have pushed all the old ones out of view.
    if any(row.content == old.content for row in now.rows for old in before.rows):
        return ()
    return tuple(row for row in now.rows if len(now.rows) == 1 or row.position > before.rows[-1].position)


def safe_step(page: Page) -> float:
    """The longest scroll upwards after which only one fit can be the right one."""
    rows, steps = page.rows, [page.height]
    for offset in range(1, len(rows)):
        pairs = list(zip(rows[offset:], rows, strict=False))
        if count := _matching(pairs):
            # A false fit shows itself only while the first row that breaks the repeat is still in view.
            in_view = page.height - rows[count].top if count < len(pairs) else 0
            steps.append(max(rows[offset].top - rows[0].top, in_view) - 2 * _SLACK)
    return min(steps)


def _matching(pairs: list[tuple[Row, Row]]) -> int:
    distance = pairs[0][0].top - pairs[0][1].top
    for count, (one, other) in enumerate(pairs):
        if one.content != other.content or abs(one.top - other.top - distance) > _SLACK:
            return count
    return len(pairs)
