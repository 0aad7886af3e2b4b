"""Building the results of desktop_observe and desktop_screenshot."""

from dataclasses import replace
from itertools import takewhile

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.pictures import DEFAULT_EDGE, encode_picture
from macwright.core.results import Result, omit_empty
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.off_screen import SIDES
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.read.search import search, without_repeats
from macwright.gui.targets import Target
from macwright.toolsets.desktop.results import (
    DesktopObservation,
    DesktopScreenshot,
    ObservationResult,
    ObservedWindow,
)

_ELEMENT_MARGIN_POINTS = 20
_POINT_MARGIN_POINTS = 120
_LABELLED_ROLES = (*CONTROL_ROLES, "ocr", "table_cell", "icon")
_SCROLLED_ROLES = ("web_area", "table", "list", "text_area")
_MAX_HITS = 20


def outline_result(
    desktop: Desktop,
    target: Target,
    text: str | None,
    call: CallContext,
    *,
    only_changes: bool,
    positions: bool,
) -> ObservationResult:
    """The outline of the target's window, narrowed to its element, to `text`, or to what changed."""
    observation = target.observation
    window_id = observation.window.id
    items = observation.items
    changes = desktop.ref_store.changes(window_id, items) if only_changes else None
    if target.item:
        items = _subtree(target.item, items)
    if text:
        items = [item for item in items if item.mentions(text)]
    if changes:
        items = [item for item in items if item in changes.changed]
    if not (target.item or text):
        desktop.ref_store.save_outline(window_id, observation.items)
    elements = tuple(item.element(whole=item is target.item, with_frame=positions) for item in items)
    lines = "\n".join(element.render() for element in elements)

    data = _describe_observation(desktop, observation)
    if changes:
        data["changes"] = lines
        if changes.gone_refs:
            data["gone"] = changes.gone_refs
    else:
        data["outline"] = lines
    if more := _describe_more(observation):
        data["more"] = more
    if more and text and not changes:
        _add_hits_off_screen(data, target, text, call)
    if left_out := observation.left_out:
        data["left_out"] = left_out
    for note in observation.notes:
        _add_note(data, note)
    return ObservationResult(data, elements=elements)


def with_screenshot(
    desktop: Desktop, target: Target, result: ObservationResult, call: CallContext
) -> ObservationResult:
    """Add a picture to an outline. The outline is of use without it, so a failed capture is only a note."""
    data = result.data.copy()
    try:
        captured = screenshot_result(desktop, target, zoom=1, refs=False, call=call)
    except ToolError as error:
        call.check()
        _add_note(data, f"There is no picture. {error}")
        return replace(result, data=data)
    data["shows"] = captured.data["shows"]
    if note := captured.data.get("note"):
        _add_note(data, note)
    return replace(result, data=data, picture=captured.picture)


def screenshot_result(
    desktop: Desktop, target: Target, *, zoom: float, refs: bool, call: CallContext
) -> Result[DesktopScreenshot]:
    """A picture of the target and a margin around it, with passwords painted out."""
    observation = target.observation
    screenshot, covered = desktop.observer.screenshot(observation.window, observation.passwords, call)
    if observation.passwords:  # They may have scrolled since the tree was read.
        screenshot = screenshot.masked(desktop.observer.passwords_now(observation, call))
    margin = _POINT_MARGIN_POINTS if target.given_point else _ELEMENT_MARGIN_POINTS
    screenshot = screenshot.cropped(target.frame.padded(margin))
    wanted_scale = zoom * screenshot.shows.width / screenshot.image.width
    largest_scale = DEFAULT_EDGE / max(screenshot.image.size)
    screenshot = screenshot.scaled(min(wanted_scale, largest_scale))
    if refs:
        screenshot = screenshot.labelled(_ref_labels(observation.items, screenshot.shows))
    notes = []
    if covered:
        notes.append("Grey parts are covered by other windows.")
    if observation.blind_spots or observation.left_out:
        notes.append("Where the tree was not read, passwords are not masked.")
    data = DesktopScreenshot(
        window=desktop.describe(observation.window), shows=screenshot.shows.rounded(), note=" ".join(notes)
    )
    return Result(omit_empty(data), encode_picture(screenshot.image, DEFAULT_EDGE, lossless=True))


def _describe_observation(desktop: Desktop, observation: WindowObservation) -> DesktopObservation:
    kind = observation.kind
    window: ObservedWindow = {
        **desktop.describe(observation.window),
        "kind": None if kind == "window" else kind,
    }
    reasons = dict.fromkeys(spot.why for spot in observation.blind_spots)
    data = DesktopObservation(window=omit_empty(window), channel=observation.channel, why="; ".join(reasons))
    return omit_empty(data)


def _describe_more(observation: WindowObservation) -> str:
    """Such as "More lies below in e1; above and right in e7"."""
    refs = {item.node: item.ref for item in observation.items}
    sides_by_place: dict[str, set[str]] = {}
    for node in descendants(observation.root):
        if node.off_screen and (place := _place_of(node, refs)):
            sides_by_place.setdefault(place, set()).update(node.off_screen)
    places = [
        " and ".join(side for side in SIDES if side in sides) + f" {place}"
        for place, sides in sides_by_place.items()
    ]
    return f"More lies off screen: {'; '.join(places)}. desktop_read gives it." if places else ""


def _place_of(scroller: Node, refs: dict[Node, str]) -> str:
    """A scroll area has no line of its own, so it goes by what fills it, or else by its first line."""
    if scroller in refs:
        return f"in {refs[scroller]}"
    listed = [each for each in descendants(scroller) if each in refs]
    half = scroller.frame.area / 2 if scroller.frame else 0
    filling = [
        each for each in listed if each.role in _SCROLLED_ROLES and each.frame and each.frame.area > half
    ]
    if filling:
        return f"in {refs[filling[-1]]}"
    return f"around {refs[listed[0]]}" if listed else ""


def _add_hits_off_screen(data: DesktopObservation, target: Target, text: str, call: CallContext) -> None:
    root = target.item.node if target.item else target.observation.root
    hits, is_cut_short = search(root, lambda node: OutlineItem(node, 0, "").mentions(text), call)
    lines = [OutlineItem(hit.node, 0, "").line() for hit in without_repeats(hits)]
    if lines:
        data["off_screen"] = lines[:_MAX_HITS]
    if len(lines) > _MAX_HITS:
        _add_note(data, f"{len(lines) - _MAX_HITS} more elements off screen have the text.")
    if is_cut_short:
        _add_note(data, "There was no time to search all that is off screen.")


def _subtree(top: OutlineItem, items: list[OutlineItem]) -> list[OutlineItem]:
    following = items[items.index(top) + 1 :]
    return [top, *takewhile(lambda item: item.depth > top.depth, following)]


def _ref_labels(items: list[OutlineItem], shown: Rect) -> list[tuple[str, Rect]]:
    labels = []
    for item in items:
        frame = item.node.frame
        if item.node.role in _LABELLED_ROLES and frame and frame.intersection(shown).area:
            labels.append((item.ref, frame))
    return labels


def _add_note(data: DesktopObservation, note: str) -> None:
    data["note"] = f"{data.get('note', '')} {note}".strip()
