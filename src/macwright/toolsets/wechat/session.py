"""One call's use of WeChat: looking at its windows, and input that is sure to reach them."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from typing import TypeVar

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.actions.actionability import bring_forward, owns_point, try_accessibility_action
from macwright.gui.actions.keyboard import on_clipboard
from macwright.gui.driver.accessibility import Node, children_of, run_in_daemon_thread
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Point
from macwright.gui.observe.tree_walk import TreeWalk, WalkLimits
from macwright.toolsets.wechat.service import WeChat
from macwright.toolsets.wechat.window_tree import WindowTree, exact_value, identifier

T = TypeVar("T")
WINDOW_SECONDS = 5
_LIMITS = WalkLimits(nodes=2000, depth=40, seconds=0.4)
_LIST_SECONDS, _ECHO_SECONDS, _PASTE_SECONDS = 10, 0.3, 3


class WeChatSession:
    def __init__(self, wechat: WeChat, call: CallContext) -> None:
        self.wechat, self.call = wechat, call
        self.desktop, self.platform, self.labels = wechat.desktop, wechat.desktop.platform, wechat.labels
        self.today = datetime.now(UTC).astimezone().date()
        self.mishaps: list[str] = []
        """What this call did by accident, which the user must hear of. They name chats: never log them."""

    def until(self, condition: Callable[[], T], seconds: float) -> T:
        return self.wechat.clock.until(condition, seconds, self.call)

    @cached_property
    def pid(self) -> int:
        pid = next(filter(None, map(self.platform.pid_of, self.labels["identifiers.app"])), None)
        if pid is None:
            raise ToolError(
                "app_not_running", "WeChat is not running.", "Ask the user to open it and log in."
            )
        if refusal := self.platform.accessibility_refusal():
            raise refusal
        return pid

    def windows(self) -> list[Window]:
        pid = self.pid
        return [self.desktop.unmasked(each) for each in self.platform.windows() if each.pid == pid]

    def look(self, window: Window) -> WindowTree:
        """Without the rows of the two long lists, which are most of the cost."""
        lists = self.labels["identifiers.sidebar"] + self.labels["identifiers.messages"]
        window = self.desktop.current(window.id) or window
        root = self.desktop.observer.root_of(window)
        if root.handle:
            walk = TreeWalk(_LIMITS, lambda node: [] if identifier(node) in lists else children_of(node), ())
            walk.fill(root, window.frame, self.call)
        return WindowTree(window, root, self.labels)

    def pane(self, is_it: Callable[[WindowTree], object]) -> WindowTree | None:
        return next(filter(is_it, map(self.look, self.windows())), None)

    def main(self) -> WindowTree:
        if found := self.pane(lambda pane: pane.identified("sidebar")):
            return found
        # It may be closed, minimised or on another desktop. Opening the app brings it back.
        self.platform.launch(self.labels["identifiers.app"][0], self.call)
        found = self.until(lambda: self.pane(lambda pane: pane.identified("sidebar")), 2)
        if not found:
            raise self.why_no_sidebar([self.look(window) for window in self.windows()])
        return found

    def children(self, node: Node) -> list[Node]:
        self.call.check()
        try:
            return run_in_daemon_thread(lambda: children_of(node)).result(_LIST_SECONDS)
        except TimeoutError:
            raise _not_answering() from None

    def aim(self, window: Window, point: Point) -> None:
        """Make sure that pointer input there goes to that window."""
        bring_forward(self.desktop, window, self.call, point)
        now = self.desktop.current(window.id)
        if now is None or now.frame != window.frame:
            raise ToolError("busy", "WeChat's window moved or closed just now.", "Try again.")

    def click(self, pane: WindowTree, node: Node, *, takes_keyboard: bool = True) -> None:
        """With the pointer, since WeChat ignores most presses through accessibility."""
        point = centre_of(node)
        if takes_keyboard:
            self.aim(pane.window, point)
        elif not owns_point(self.platform, pane.window, point):
            raise ToolError("busy", "Another window covers WeChat's.", "Try again.")
        self.desktop.input.click(point)

    def write(self, pane: WindowTree, find: Callable[[WindowTree], Node | None], text: str) -> None:
        """Make a field hold exactly this. Setting its value can report success and do nothing."""

        def field() -> Node | None:
            return find(self.look(pane.window))

        def holds_it() -> bool:
            return (node := field()) is not None and exact_value(node) == text

        node = find(pane)
        if node and (
            exact_value(node) == text
            or (try_accessibility_action(node, "set_value", text) and self.until(holds_it, _ECHO_SECONDS))
        ):
            return
        with on_clipboard(self.platform, text, self.call):
            if self.focus(pane.window, find):
                for chord in ("cmd+a", "cmd+v" if text else "backspace"):
                    self.press(chord)
                if self.until(holds_it, _PASTE_SECONDS):
                    return
        raise ToolError("send_failed", "A field in WeChat did not take the text.", "Look at its window.")

    def focus(self, window: Window, find: Callable[[WindowTree], Node | None]) -> bool:
        def has_it() -> bool:
            node = find(self.look(window))
            return node is not None and "focused" in node.states and self.platform.has_keyboard(window)

        bring_forward(self.desktop, window, self.call)
        pane = self.look(window)
        if (node := find(pane)) and "focused" not in node.states:
            try_accessibility_action(node, "focus")
            if not self.until(has_it, _ECHO_SECONDS):
                self.click(pane, node)
        return self.until(has_it, 1)

    def press(self, chord: str) -> None:
        self.desktop.input.press(*self.desktop.input.chord(chord))

    def afterwards(self) -> "WeChatSession":
        """For tidying up, which a cancelled call must still do."""
        call = CallContext()
        call.limit_time(20)
        session = WeChatSession(self.wechat, call)
        session.mishaps = self.mishaps
        return session

    def unrecognised(self, what: str, key: str) -> ToolError:
        return ToolError(
            "unsupported",
            f"macwright does not recognise {what} in this version of WeChat.",
            f"Set `{key}` under [identifiers] in {self.wechat.labels_file}, and restart the server.",
        )

    def why_no_sidebar(self, panes: list[WindowTree]) -> ToolError:
        if not panes:
            return ToolError("not_found", "WeChat shows no window.", "Ask the user to open its main window.")
        if any(node.unread for pane in panes for node in pane.all()):
            return _not_answering()
        if any(pane.labelled("controls.log_in") for pane in panes):
            return ToolError(
                "logged_out", "WeChat is logged out.", "Ask the user to log in with their phone."
            )
        if not any(node.name or node.value for pane in panes for node in pane.all() if _is_content(node)):
            return ToolError(
                "empty_tree",
                "WeChat's accessibility tree is empty, although permission is granted. It is so for some "
                "accounts from version 4.1.5 on, and reinstalling does not help.",
                "desktop_observe reads the window by OCR instead, and the desktop tools can act on that.",
            )
        return ToolError(
            "unsupported",
            "WeChat shows no list of chats. Another tab may be open, or the version is not 4.x.",
            f"Open its Chats tab. If its identifiers have changed, mend them in {self.wechat.labels_file} "
            "and restart the server.",
        )


def centre_of(node: Node) -> Point:
    if node.frame is None or not node.frame.area:
        raise ToolError("not_found", f"WeChat does not say where its {node.role} is.", "Look at its window.")
    return node.frame.centre


def _is_content(node: Node) -> bool:
    return node.role not in ("window", "dialog", "title_bar_button")


def _not_answering() -> ToolError:
    return ToolError("timeout", "WeChat does not answer.", "Wait for it to recover.")
