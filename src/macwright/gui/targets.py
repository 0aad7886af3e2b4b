"""Resolving a ref, some text or a point to one thing on the screen as it is now. It never guesses."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.cell_addresses import parse_address
from macwright.gui.desktop import MAX_CANDIDATES, Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Point, Rect
from macwright.gui.observe.observer import OcrMode, WindowObservation
from macwright.gui.observe.outline import EDITABLE_ROLES, OutlineItem
from macwright.gui.observe.outline_format import OCR_REF_PREFIX
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.read.search import Hit, search, without_repeats
from macwright.gui.reveal import cell_of, reveal
from macwright.gui.text_match import Closeness, Match, best, match

_LABEL_REACH_POINTS = 40
_ADDRESSED_COLUMNS = 702
"""Up to ZZ. With three letters, a text such as `SKU12` is more likely something that a cell shows."""
_TYPED_ROLES = (*EDITABLE_ROLES, "combo_box", "slider")


@dataclass(frozen=True)
class TargetQuery:
    """A target as a tool's arguments name it: at most one of `ref`, `text` and `point`, and its window."""

    ref: str | None = None
    text: str | None = None
    role: str | None = None
    point: list[float] | None = None
    app: str | None = None
    window: str | None = None
    ocr: OcrMode = None
    is_field: bool = False
    """The text names something to type into."""


@dataclass(frozen=True)
class Target:
    """An element or a point in an observed window. With neither, it is the whole window."""

    observation: WindowObservation
    item: OutlineItem | None = None
    given_point: Point | None = None

    @property
    def frame(self) -> Rect:
        if self.given_point:
            return Rect(*self.given_point, 0, 0)
        if self.item and self.item.node.frame:
            return self.item.node.frame
        return self.observation.window.frame

    @property
    def point(self) -> Point:
        return self.frame.centre


def find_target(desktop: Desktop, query: TargetQuery, call: CallContext, *, required: bool = True) -> Target:
    """Observe the query's window and find the target in it. Unless `required`, the query may name none."""
    given = [part for part in (query.ref, query.text, query.point) if part is not None]
    if len(given) > 1 or (required and not given):
        raise ToolError("invalid_argument", "There must be one target.", "Give a ref, some text, or a point.")
    if query.ref is not None:
        return _find_by_ref(desktop, query.ref.strip().lower(), query.ocr, call)
    if query.point is not None:
        return _find_by_point(desktop, query, (query.point[0], query.point[1]), call)
    observation = desktop.observer.observe(desktop.choose(query.app, query.window), call, ocr=query.ocr)
    if query.text is None:
        return Target(observation)
    if _is_in_name_box(observation, query.text) and (
        cell := _find_cell(desktop, observation, query.text, call)
    ):
        return cell
    if query.is_field and (fields := _fields_named(observation, query.text)):
        return _only(observation, fields, query.text)
    return find_text(desktop, observation, query.text, query.role, call)


def find_text(
    desktop: Desktop, observation: WindowObservation, text: str, role: str | None, call: CallContext
) -> Target:
    """The element that the text names. One that is off screen is scrolled to."""
    match_of = partial(match, text=text, role=role)
    shown = best(observation.items, lambda item: match_of(item.node))
    on_screen = match_of(shown[0].node) if shown else None
    if on_screen and on_screen.closeness < Closeness.IN_PART:
        return _only(observation, shown, text)
    if cell := _find_cell(desktop, observation, text, call):
        return cell
    hits, is_cut_short = search(observation.root, lambda node: match_of(node) is not None, call)
    hits = without_repeats(best(hits, lambda hit: match_of(hit.node)))
    off_screen = match_of(hits[0].node) if hits else None
    if off_screen and (on_screen is None or off_screen.closeness < on_screen.closeness):
        return _scroll_to(desktop, observation, hits, text, match_of, call)
    if not shown and role is None and observation.channel != "ocr":
        # The text may be painted, as on a canvas that is too small to count as a blind spot.
        observation = desktop.observer.observe(observation.window, call, ocr="undescribed")
        shown = best(observation.items, lambda item: match_of(item.node))
    if shown:
        return _only(observation, shown, text)
    window = observation.window
    cause = f"Nothing in {window.title or window.app} matches {text!r}."
    if is_cut_short:
        cause += " There was no time to search all that is off screen."
    raise ToolError("not_found", cause, "Observe the window. Some lists load more when they are scrolled.")


def require_enabled(target: Target) -> Node | None:
    """The target's node, if it is an element. A disabled one is an error."""
    node = target.item.node if target.item else None
    if node and "disabled" in node.states:
        remedy = "Enable it first, for example by filling in a required field or selecting something."
        raise ToolError("unsupported", f"{node.name or node.role} is disabled.", remedy)
    return node


def labelled_field(target: Target) -> Target:
    """If the target is a label, the field just right of it or just below. Some apps do not link the two."""
    if target.item is None or target.item.node.role != "static_text":
        return target
    observation = target.observation
    fields = [
        Target(observation, item)
        for item in observation.items
        if item.node.role in _TYPED_ROLES and item.node.frame
        if not _has_other_label(observation, item.node, target.item.node)
    ]
    x, y, width, height = target.frame
    to_the_right = Rect(x + width, y + height / 2, _LABEL_REACH_POINTS, 1)
    below = Rect(x, y + height, width, _LABEL_REACH_POINTS / 2)
    for area in (to_the_right, below):
        if _is_label_of_another_control(observation, target.item.node, area):
            return target
        found = [field for field in fields if field.frame.intersection(area).area]
        if found:  # A combo box may hold a field of its own. Of a date's parts, none is the field.
            return found[0] if all(found[0].frame.contains(field.point) for field in found) else target
    return target


def fields_like(observation: WindowObservation, label: str) -> list[OutlineItem]:
    """The fields whose names hold a label's text, as the parts of a date do."""
    fields = (item for item in observation.items if item.node.role in _TYPED_ROLES)
    return [item for item in fields if label and label in item.node.name][:MAX_CANDIDATES]


def _is_label_of_another_control(observation: WindowObservation, label: Node, area: Rect) -> bool:
    """Whether something in the area that takes no text, such as a list, is named after the label."""
    others = (item.node for item in observation.items if item.node.role in ("list", "button"))
    return any(
        node.name.startswith(label.name) and node.frame and node.frame.intersection(area).area
        for node in others
    )


def _has_other_label(observation: WindowObservation, field: Node, label: Node) -> bool:
    """Whether the field is named after some other text in the window, and not just after its placeholder."""
    if not field.name or label.name.rstrip(": ") in field.name:
        return False
    inside = set(descendants(field))
    texts = (node for node in descendants(observation.root) if node.role == "static_text")
    return any(node.name == field.name and node not in inside for node in texts)


def _find_by_ref(desktop: Desktop, ref: str, mode: OcrMode, call: CallContext) -> Target:
    window = desktop.current(desktop.ref_store.window_of(ref) or 0)
    if window:
        # A ref to text in pixels may come from an observation for which OCR was forced.
        ocr_modes: tuple[OcrMode, ...] = (
            (None, "undescribed", True) if ref.startswith(OCR_REF_PREFIX) else (mode,)
        )
        for ocr in ocr_modes:
            observation = desktop.observer.observe(desktop.require_unmasked(window), call, ocr=ocr)
            for item in observation.items:
                if item.ref == ref:
                    return Target(observation, item)
    cause = f"`{ref}` is gone, has changed, or is no longer on screen. Nothing was done."
    raise ToolError("stale_ref", cause, "Observe the window again.")


def _find_by_point(desktop: Desktop, query: TargetQuery, point: Point, call: CallContext) -> Target:
    if query.app or query.window:
        windows = [desktop.choose(query.app, query.window)]
        searched = "that window"
    else:
        windows = [window for window in desktop.platform.windows() if window.on_screen]
        searched = "every window"
    windows = [window for window in windows if window.frame.contains(point)]
    # A transparent overlay may be in front, and would not get the click.
    owner = next((each for each in windows if desktop.platform.owns_point(each, point)), None)
    if owner is None and not (query.app or query.window):
        owner = next((bar for bar in desktop.platform.bars() if bar.frame.contains(point)), None)
    if window := owner or next(iter(windows), None):
        observation = desktop.observer.observe(desktop.require_unmasked(window), call, ocr=query.ocr)
        return Target(observation, given_point=point)
    cause = f"{list(point)} is outside {searched}. Nothing was done."
    raise ToolError("not_found", cause, "The window may have moved. Observe it again.")


def _fields_named(observation: WindowObservation, text: str) -> list[OutlineItem]:
    """The fields that have this whole name, or else this label. A column or a tab may have it too."""
    matches: dict[str, Match] = {}
    for item in observation.items:
        found = match(item.node, text, None)
        if found and found.closeness < Closeness.IN_PART:
            field = labelled_field(Target(observation, item)).item
            if field and field.node.role in _TYPED_ROLES:
                matches[field.ref] = min(found, matches.get(field.ref, found))
    return best(observation.items, lambda item: matches.get(item.ref))


def _only(observation: WindowObservation, items: list[OutlineItem], text: str) -> Target:
    if len(items) == 1:
        return Target(observation, items[0])
    candidates = [
        {"name": item.line(), "at": list(map(round, Target(observation, item).point))}
        for item in items[:MAX_CANDIDATES]
    ]
    cause = f"{len(items)} elements match {text!r}. Nothing was done."
    raise ToolError("ambiguous", cause, "Pass the `ref` of one of the `candidates`.", candidates=candidates)


def _scroll_to(
    desktop: Desktop,
    observation: WindowObservation,
    hits: list[Hit],
    text: str,
    match_of: Callable[[Node], Match | None],
    call: CallContext,
) -> Target:
    if len(hits) > 1:
        candidates = [{"name": OutlineItem(hit.node, 0, "").line()} for hit in hits[:MAX_CANDIDATES]]
        cause = f"{len(hits)} elements off screen match {text!r}. Nothing was done."
        remedy = "Give more of its text, or use desktop_scroll with the `text` of something beside it."
        raise ToolError("ambiguous", cause, remedy, candidates=candidates)

    def found_in(now: WindowObservation) -> list[OutlineItem]:
        wanted = match_of(hits[0].node)
        items = best(now.items, lambda item: match_of(item.node))
        found = match_of(items[0].node) if items else None
        return items if found and wanted and found.closeness <= wanted.closeness else []

    after = reveal(desktop, observation, hits[0], lambda now: bool(found_in(now)), call)
    if after is None:
        raise _not_scrolled_to(text)
    return _only(after, found_in(after), text)


def _find_cell(
    desktop: Desktop, observation: WindowObservation, text: str, call: CallContext
) -> Target | None:
    """The cell at an address, if the window has one sheet. An empty cell has no line, so it is a point."""
    position = parse_address(text)
    tables = [item.node for item in observation.items if item.node.sheet]
    if position is None or position.column >= _ADDRESSED_COLUMNS or len(tables) != 1:
        return None

    def found_in(now: WindowObservation) -> Target | None:
        table = next((item.node for item in now.items if item.node.sheet), None)
        cell = cell_of(table.sheet, position) if table and table.sheet else None
        if not (table and table.frame and cell and cell.frame):
            return None
        shown = cell.frame.intersection(table.frame)
        return Target(now, given_point=shown.centre) if shown.area else None

    if found := found_in(observation):
        return found
    hit = Hit(Node("table_cell", position.address), tuple(tables), tables[0])
    after = reveal(desktop, observation, hit, lambda now: found_in(now) is not None, call)
    if after and (found := found_in(after)):
        return found
    raise _not_scrolled_to(text)


def _is_in_name_box(observation: WindowObservation, text: str) -> bool:
    """Whether a field shows this address, as one in a spreadsheet does for the current cell."""
    position = parse_address(text)
    fields = (item.node for item in observation.items if item.node.role in _TYPED_ROLES)
    return position is not None and any(parse_address(field.value) == position for field in fields)


def _not_scrolled_to(text: str) -> ToolError:
    cause = f"{text!r} is off screen, and its app did not scroll to it on request."
    return ToolError("not_found", cause, "Scroll to it with desktop_scroll and a `direction`.")
