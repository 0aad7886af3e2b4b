"""The short outline that an action returns of a window that it opened, or returned to."""

from itertools import accumulate

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Window
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import OutlineItem
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.verify.capture import wait_until_stable

_MAX_CHARS = 2_500
_MAX_CHANGED_LINES = 40
_MAX_TOOLBAR_LINES = 15
_ALWAYS_SHOWN_ROLES = ("web_area", "dialog", "alert", "popover")
_QUIET_SECONDS = 0.3
_MAX_SETTLE_SECONDS = 2
_TREE_SECONDS = 1.5
_LOAD_SECONDS = 8
_MAX_SECONDS = 20


def first_outline(desktop: Desktop, window: Window, call: CallContext) -> str:
    """The outline of a window that has just opened, once it has filled. Empty if it cannot be observed."""
    with call.step(_MAX_SECONDS) as bounded:  # The caller is waiting to learn that the action worked.
        observation = _observe_once_filled(desktop, window, bounded)
    if observation is None:
        return ""
    desktop.ref_store.save_outline(window.id, observation.items)
    return _shortened(observation)


def _observe_once_filled(desktop: Desktop, window: Window, call: CallContext) -> WindowObservation | None:
    seen: list[WindowObservation | None] = []

    def look(*, ocr: bool | None = False) -> WindowObservation | None:
        now = desktop.current(window.id)
        seen.append(try_observe(desktop, now, call, ocr=ocr) if now else None)
        return seen[-1]

    try:
        wait_until_stable(desktop, window.id, call, _QUIET_SECONDS, call.clamp(_MAX_SETTLE_SECONDS))
        if not _has_tree(look()):
            until(lambda: _has_tree(look()), call.clamp(_TREE_SECONDS), call)
        if not _has_loaded(seen[-1]):
            until(lambda: _has_loaded(look()), call.clamp(_LOAD_SECONDS), call)
    except ToolError:
        return None  # The time ran out, but the action has been seen to work.
    observation = seen[-1]
    if observation and observation.blind_spots:
        return look(ocr=None) or observation
    return observation


def changed_since_last_seen(desktop: Desktop, window: Window, call: CallContext) -> list[str]:
    """The lines that differ from the window's last outline, if it has had one."""
    try:
        wait_until_stable(desktop, window.id, call, _QUIET_SECONDS, call.clamp(_MAX_SETTLE_SECONDS))
    except ToolError:
        return []
    observation = try_observe(desktop, window, call, ocr=False)
    changes = desktop.ref_store.changes(window.id, observation.items) if observation else None
    if observation is None or changes is None:
        return []
    desktop.ref_store.save_outline(window.id, observation.items)
    return [item.line() for item in changes.changed[:_MAX_CHANGED_LINES]]


def try_observe(
    desktop: Desktop, window: Window, call: CallContext, *, ocr: bool | None = None
) -> WindowObservation | None:
    """An observation, or None if the window is masked or unreadable. That must not fail a finished action."""
    try:
        return desktop.observer.observe(desktop.require_unmasked(window), call, ocr=ocr)
    except ToolError:
        return None


def _has_tree(observation: WindowObservation | None) -> bool:
    return observation is None or bool(observation.items)


def _has_loaded(observation: WindowObservation | None) -> bool:
    """False while it holds a web page that is still empty."""
    pages = [node for node in descendants(observation.root) if node.role == "web_area"] if observation else []
    return not pages or any(page.children for page in pages)


def _shortened(observation: WindowObservation) -> str:
    lines = [item.element().render() for item in _content(observation)]
    fitting = sum(total <= _MAX_CHARS for total in accumulate(len(line) + 1 for line in lines))
    if left_out := len(observation.items) - fitting:
        where = "" if fitting < len(lines) else " around this, such as toolbars"
        lines[fitting:] = [f"… desktop_observe has {left_out} more lines{where}."]
    return "\n".join(lines)


def _content(observation: WindowObservation) -> list[OutlineItem]:
    """The items without a browser's own controls, or an editor's many toolbar buttons."""
    nodes = list(descendants(observation.root))
    if any(node.role == "web_area" and node.children for node in nodes):
        kept = {each for node in nodes[1:] if node.role in _ALWAYS_SHOWN_ROLES for each in descendants(node)}
        if observation.kind == "window":
            return [item for item in observation.items if item.node in kept or item.node.role == "ocr"]
    in_toolbars = {each for node in nodes if node.role == "toolbar" for each in descendants(node)}
    content = [item for item in observation.items if item.node not in in_toolbars]
    return content if len(observation.items) - len(content) > _MAX_TOOLBAR_LINES else observation.items
