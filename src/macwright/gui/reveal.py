"""Scrolling something that is off screen into view, through accessibility alone."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.gui.cell_addresses import CellPosition, parse_address
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Action, Node, Sheet, start_query
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.read.search import Hit

T = TypeVar("T")
IsShown = Callable[[WindowObservation], bool]
_ANSWER_SECONDS = 5
_SCROLL_SECONDS = 3
_ANCESTORS_ASKED = 3


def reveal(
    desktop: Desktop, observation: WindowObservation, hit: Hit, is_shown: IsShown, call: CallContext
) -> WindowObservation | None:
    """Scroll to a hit, and return the window once it shows that and is still. None if it never does."""
    sheet = hit.ancestors[0].sheet
    position = parse_address(hit.node.name) if sheet else None
    nodes = [hit.node, *hit.ancestors[:-1][:_ANCESTORS_ASKED]]
    if sheet and position:
        nodes = list(filter(None, [cell_of(sheet, position)]))
    ways: tuple[Callable[[], bool], ...] = (
        lambda: any(_ask(node, "scroll_into_view") for node in nodes),
        lambda: _move_scroll_bars(observation, hit, sheet, position),
    )
    for has_scrolled in ways:
        if has_scrolled() and (after := _once_still(desktop, observation, is_shown, call)):
            if desktop.on_revealed:
                desktop.on_revealed(observation, after)
            return after
    return None


def cell_of(sheet: Sheet, position: CellPosition) -> Node | None:
    return _query(partial(sheet.cell, position))


def _move_scroll_bars(
    observation: WindowObservation, hit: Hit, sheet: Sheet | None, position: CellPosition | None
) -> bool:
    """AppKit's and GTK's lists do not scroll to a row on request, but their scroll bars can be set."""
    wanted = {True: hit.scroll_position}
    last = _query(sheet.last_cell) if sheet else None
    if position and last:
        wanted = {True: position.row / max(1, last.row), False: position.column / max(1, last.column)}
    holders = [node for node in descendants(observation.root) if hit.scroller in descendants(node)]
    for holder in reversed(holders):
        bars = {
            bar.frame.height > bar.frame.width: bar
            for bar in holder.children
            if bar.frame and bar.scroll_position is not None
        }
        if bars:
            moves = [(bars[side], min(1, wanted[side])) for side in bars.keys() & wanted.keys()]
            return any([_ask(bar, "set_scroll_position", share) for bar, share in moves])  # noqa: C419
    return False


def _once_still(
    desktop: Desktop, before: WindowObservation, is_shown: IsShown, call: CallContext
) -> WindowObservation | None:
    """Scrolling may be animated, so wait for two observations whose frames agree."""
    seen = [before]

    def settled() -> WindowObservation | None:
        desktop.history.note_action()
        seen.append(desktop.observer.observe(before.window, call))
        earlier, now = ({item.ref: item.node.frame for item in each.items} for each in seen[-2:])
        moved = sum(earlier[ref] != now[ref] for ref in earlier.keys() & now.keys())
        return seen[-1] if is_shown(seen[-2]) and is_shown(seen[-1]) and 2 * moved < len(now) else None

    return until(settled, _SCROLL_SECONDS, call) or (settled() if is_shown(seen[-1]) else None)


def _ask(node: Node, action: Action, *arguments: object) -> bool:
    return bool(node.handle and _query(partial(node.handle.perform, action, *arguments)))


def _query(query: Callable[[], T]) -> T | None:
    with suppress(TimeoutError):
        return start_query(query).result(_ANSWER_SECONDS)
    return None
