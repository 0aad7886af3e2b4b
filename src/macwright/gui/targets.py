"""Resolving a ref, some text or a point to one thing on the screen as it is now. It never guesses."""

from dataclasses import dataclass

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.desktop import MAX_CANDIDATES, Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Point, Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import CONTROL_ROLES, EDITABLE_ROLES, OutlineItem
from macwright.gui.observe.outline_format import OCR_REF_PREFIX
from macwright.gui.observe.tree_walk import descendants

_LABEL_REACH_POINTS = 40
_ALWAYS_ON_TOP_ROLES = ("menu", "menu_item", "combo_box", "dialog", "popover")


@dataclass(frozen=True)
class TargetQuery:
    """A target as a tool's arguments name it: at most one of `ref`, `text` and `point`, and its window."""

    ref: str | None = None
    text: str | None = None
    role: str | None = None
    point: list[float] | None = None
    app: str | None = None
    window: str | None = None
    ocr: bool | None = None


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
        return _find_by_ref(desktop, query.ref.strip().lower(), call)
    if query.point is not None:
        return _find_by_point(desktop, query, (query.point[0], query.point[1]), call)
    observation = desktop.observer.observe(desktop.choose(query.app, query.window), call, ocr=query.ocr)
    if query.text is None:
        return Target(observation)
    try:
        return _find_by_text(observation, query.text, query.role)
    except ToolError as error:
        if error.code != "not_found" or query.role or observation.channel == "ocr":
            raise
        # The text may be painted, as on a canvas that is too small to count as a blind spot.
        return _find_by_text(desktop.observer.observe(observation.window, call, ocr=True), query.text, None)


def require_enabled(target: Target) -> Node | None:
    """The target's node, if it is an element. A disabled one is an error."""
    node = target.item.node if target.item else None
    if node and "disabled" in node.states:
        remedy = "Enable it first, for example by filling in a required field or selecting something."
        raise ToolError("unsupported", f"{node.name or node.role} is disabled.", remedy)
    return node


def find_obstruction(observation: WindowObservation, ref: str, point: Point) -> OutlineItem | None:
    """Another element that may take a click aimed at `ref`.

    The tree does not say what is on top. An open menu, sheet or popover is taken to be, and so is any
    control at a point that lies outside one of the target's ancestors.
    """
    node = next(item.node for item in observation.items if item.ref == ref)
    path_from_root = [each for each in descendants(observation.root) if node in descendants(each)]
    if any(each.role in _ALWAYS_ON_TOP_ROLES for each in path_from_root[1:]):
        return None
    is_clipped = any(each.has_size and not each.contains(point) for each in path_from_root)
    roles = ("menu", *CONTROL_ROLES) if is_clipped else ("menu",)
    related = {*path_from_root, *descendants(node)}
    for item in observation.items:
        is_there = Target(observation, item).frame.contains(point)
        is_on_top = item.node.role in roles or item.node.has_own_window
        if is_there and is_on_top and item.node not in related:
            return item
    return None


def labelled_field(target: Target) -> Target:
    """If the target is a label, the field just right of it or just below. Some apps do not link the two."""
    if target.item is None or target.item.node.role != "static_text":
        return target
    observation = target.observation
    fields = [
        Target(observation, item)
        for item in observation.items
        if item.node.role in EDITABLE_ROLES and item.node.frame
    ]
    x, y, width, height = target.frame
    to_the_right = Rect(x + width, y + height / 2, _LABEL_REACH_POINTS, 1)
    below = Rect(x, y + height, width, _LABEL_REACH_POINTS / 2)
    for area in (to_the_right, below):
        found = [field for field in fields if field.frame.intersection(area).area]
        if len(found) == 1:
            return found[0]
    return target


def _find_by_ref(desktop: Desktop, ref: str, call: CallContext) -> Target:
    window = desktop.current(desktop.ref_store.window_of(ref) or 0)
    if window:
        # A ref to text in pixels may come from an observation for which OCR was forced.
        ocr_modes = (None, True) if ref.startswith(OCR_REF_PREFIX) else (None,)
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


def _find_by_text(observation: WindowObservation, text: str, role: str | None) -> Target:
    items = observation.items
    if role is not None:
        # Either the tree's name for the role, or the word after the ref in the item's line.
        items = [item for item in items if role.lower() in (item.node.role, item.line().split()[1])]
    found = [Target(observation, item) for item in _best_matches(items, text)]
    if len(found) == 1:
        return found[0]
    if not found:
        window = observation.window
        cause = f"Nothing on screen in {window.title or window.app} matches {text!r}."
        raise ToolError("not_found", cause, "Observe the window, or scroll to it.")
    candidates = [
        {"name": each.item.line(), "at": list(map(round, each.point))}
        for each in found[:MAX_CANDIDATES]
        if each.item
    ]
    cause = f"{len(found)} elements match {text!r}. Nothing was done."
    raise ToolError("ambiguous", cause, "Pass the `ref` of one of the `candidates`.", candidates=candidates)


def _best_matches(items: list[OutlineItem], text: str) -> list[OutlineItem]:
    """The items that match equally well: exactly, else but for case and punctuation, else in part."""
    wanted = _normalise_label(text)
    equal = [item for item in items if wanted in map(_normalise_label, (item.node.name, item.label))]
    exact = [item for item in equal if text in (item.node.name, item.label)]
    found = exact or equal
    if wanted and not found:
        found = [item for item in items if wanted in _normalise_label(item.label)]
    # A control beats a heading or a label with the same words.
    return [item for item in found if item.node.role in CONTROL_ROLES] or found


def _normalise_label(text: str) -> str:
    """Fold case and spaces, and drop a final colon or ellipsis, unless that is all there is."""
    return " ".join(text.casefold().split()).rstrip(":.…") or text.strip()
