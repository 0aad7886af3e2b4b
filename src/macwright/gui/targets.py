"""From a ref, some text or a point to one thing on the screen as it is now. It never guesses."""

from dataclasses import dataclass

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Point, Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import CONTROL_ROLES, EDITABLE_ROLES, OutlineItem
from macwright.gui.observe.tree_walk import descendants

_LABEL_REACH = 40


@dataclass(frozen=True)
class TargetQuery:
    ref: str | None = None
    text: str | None = None
    role: str | None = None
    point: list[float] | None = None
    app: str | None = None
    window: str | None = None
    ocr: bool | None = None


@dataclass(frozen=True)
class Target:
    observation: WindowObservation
    item: OutlineItem | None = None
    given_point: Point | None = None

    @property
    def frame(self) -> Rect:
        if self.given_point:
            return Rect(*self.given_point, 0, 0)
        return (self.item and self.item.node.frame) or self.observation.window.frame

    @property
    def point(self) -> Point:
        return self.frame.centre


def find_target(desktop: Desktop, wanted: TargetQuery, call: CallContext, *, required: bool = True) -> Target:
    count = sum(each is not None for each in (wanted.ref, wanted.text, wanted.point))
    if count > 1 or (required and not count):
        raise ToolError("invalid_argument", "There must be one target.", "Give a ref, some text, or a point.")
    if wanted.ref is not None:
        return _by_ref(desktop, wanted.ref.strip().lower(), call)
    if wanted.point is not None:
        return _by_point(desktop, wanted, (wanted.point[0], wanted.point[1]), call)
    observation = desktop.observer.observe(desktop.choose(wanted.app, wanted.window), call, ocr=wanted.ocr)
    if wanted.text is None:
        return Target(observation)
    try:
        return Target(observation, by_text(observation, wanted.text, wanted.role))
    except ToolError as error:
        if error.code != "not_found" or wanted.role or observation.channel == "ocr":
            raise
        # It may be painted, as on a canvas that is too small to count as a blind part.
        observation = desktop.observer.observe(observation.window, call, ocr=True)
        return Target(observation, by_text(observation, wanted.text, None))


def require_enabled(target: Target) -> Node | None:
    node = target.item.node if target.item else None
    if node and "disabled" in node.states:
        raise ToolError(
            "unsupported", f"{node.name or node.role} is disabled.", "Do first what it is waiting for."
        )
    return node


def _by_ref(desktop: Desktop, ref: str, call: CallContext) -> Target:
    window = desktop.current(desktop.ref_store.window_of(ref) or 0)
    # A ref to text in pixels may come from a look at which OCR was asked for.
    for ocr in (None, True) if ref.startswith("t") else (None,):
        observation = window and desktop.observer.observe(desktop.unmasked(window), call, ocr=ocr)
        if observation and (item := next((each for each in observation.items if each.ref == ref), None)):
            return Target(observation, item)
    cause = f"`{ref}` is gone, has changed, or is no longer on screen. Nothing was done."
    raise ToolError("stale_ref", cause, "Observe the window again.")


def _by_point(desktop: Desktop, wanted: TargetQuery, point: Point, call: CallContext) -> Target:
    if wanted.app or wanted.window:
        windows = [desktop.choose(wanted.app, wanted.window)]
    else:
        windows = [each for each in desktop.platform.windows() if each.on_screen]
    for window in windows:
        if window.frame.contains(point):
            return Target(
                desktop.observer.observe(desktop.unmasked(window), call, ocr=wanted.ocr), None, point
            )
    which = "that" if wanted.app or wanted.window else "every"
    cause = f"{list(point)} is outside {which} window. Nothing was done."
    raise ToolError("not_found", cause, "The window may have moved. Look again.")


def by_text(observation: WindowObservation, text: str, role: str | None) -> OutlineItem:
    wanted = _plain(text)
    items = [
        item
        for item in observation.items
        if role is None or role.lower() in (item.node.role, item.line().split()[1])
    ]
    found = [item for item in items if wanted in (_plain(item.node.name), _plain(item.label))]
    found = [item for item in found if text in (item.node.name, item.label)] or found
    found = found or [item for item in items if wanted and wanted in _plain(item.label)]
    # A control, rather than a heading or a label with the same words.
    found = [item for item in found if item.node.role in CONTROL_ROLES] or found
    if len(found) == 1:
        return found[0]
    if found:
        candidates = [
            {"name": item.line(), "at": [round(each) for each in Target(observation, item).point]}
            for item in found[:20]
        ]
        raise ToolError(
            "ambiguous",
            f"{len(found)} elements match {text!r}. Nothing was done.",
            "Use one's ref.",
            candidates=candidates,
        )
    cause = f"Nothing on screen in {observation.window.title or observation.window.app} matches {text!r}."
    raise ToolError("not_found", cause, "Observe the window, or scroll to it.")


def in_the_way(observation: WindowObservation, ref: str, point: Point) -> OutlineItem | None:
    """The tree does not say what is on top. A menu is, and so is whatever lies beyond a parent's edge."""
    node = next(item.node for item in observation.items if item.ref == ref)
    parents = [each for each in descendants(observation.root) if node in descendants(each)]
    is_cut_off = any(each.frame and each.frame.area and not each.frame.contains(point) for each in parents)
    is_in_menu = any(each.role in ("menu", "menu_item", "combo_box", "dialog") for each in parents[1:])
    roles = () if is_in_menu else ("menu", *CONTROL_ROLES) if is_cut_off else ("menu",)
    others = (item for item in observation.items if item.node not in (*parents, *descendants(node)))
    return next(
        (
            item
            for item in others
            if item.node.role in roles and Target(observation, item).frame.contains(point)
        ),
        None,
    )


def labelled_field(target: Target) -> Target:
    """For a label that the app has not tied to its field: the field just right of it, or just below."""
    if target.item is None or target.item.node.role != "static_text":
        return target
    x, y, width, height = target.frame
    fields = [
        item for item in target.observation.items if item.node.role in EDITABLE_ROLES and item.node.frame
    ]
    for reach in (
        Rect(x + width, y + height / 2, _LABEL_REACH, 1),
        Rect(x, y + height, width, _LABEL_REACH / 2),
    ):
        found = [item for item in fields if Target(target.observation, item).frame.intersection(reach).area]
        if len(found) == 1:
            return Target(target.observation, found[0])
    return target


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(":.…") or text.strip()
