"""Conflicts between events, and the free time between them."""

from collections.abc import Iterable, Iterator, Sequence

from macwright.toolsets.calendar.events.schedule import Occurrence
from macwright.toolsets.calendar.events.timing import Span

_MAX_CONFLICTS = 3


def takes_time(occurrence: Occurrence) -> bool:
    return occurrence.item.is_busy and occurrence.end > occurrence.start


def find_conflicts(in_order: Iterable[Occurrence]) -> dict[Occurrence, list[str]]:
    """For each occurrence that overlaps others, the titles of the first few of those."""
    conflicts: dict[Occurrence, list[str]] = {}
    running: list[Occurrence] = []
    for each in filter(takes_time, in_order):
        running = [earlier for earlier in running if earlier.end > each.start]
        for earlier in running:
            if not _is_same_meeting(each, earlier):
                for one, other in ((each, earlier), (earlier, each)):
                    titles = conflicts.setdefault(one, [])
                    if len(titles) < _MAX_CONFLICTS:
                        titles.append(other.item.row.summary)
        running.append(each)
    return conflicts


def find_free_time(
    in_order: Sequence[Occurrence], start: float, stop: float, shortest: float
) -> Iterator[Span]:
    for each in filter(takes_time, in_order):
        if each.start - start >= shortest:
            yield start, each.start
        start = max(start, each.end)
    if stop - start >= shortest:
        yield start, stop


def _is_same_meeting(one: Occurrence, other: Occurrence) -> bool:
    """As when an invitation is both in the user's calendar and in a shared one."""
    return (
        one.start == other.start and one.end == other.end and one.item.row.summary == other.item.row.summary
    )
