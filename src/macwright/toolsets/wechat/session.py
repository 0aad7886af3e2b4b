"""One call's use of WeChat: observing its windows, and sending input that is sure to reach them."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from typing import TypeVar

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, busy_error
from macwright.gui.actions.actionability import bring_forward, try_accessibility_action
from macwright.gui.actions.keyboard import on_clipboard
from macwright.gui.driver.accessibility import Node, children_of, start_query
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Point
from macwright.gui.observe.tree_walk import TreeWalk, WalkLimits
from macwright.toolsets.wechat.service import WeChat
from macwright.toolsets.wechat.window_tree import WindowTree

T = TypeVar("T")
FieldFinder = Callable[[WindowTree], Node | None]
"""Finds a text field again in each new observation of its window."""

WINDOW_SECONDS = 5
"""How long a window may take to open or close."""
CHECK_WINDOW = "Check what WeChat's window shows, then try again."

_WALK_LIMITS = WalkLimits(nodes=2000, depth=40, seconds=0.4)
_REOPEN_SECONDS = 2
_LIST_SECONDS = 10
_ACTION_SECONDS = 0.3
"""How long an accessibility action may take to show, before real input is used instead."""
_PASTE_SECONDS = 3
_FOCUS_SECONDS = 1
_CLEANUP_SECONDS = 20


class WeChatSession:
    """WeChat's windows, pointer and keyboard, under one call's time limit."""

    def __init__(self, wechat: WeChat, call: CallContext) -> None:
        self.wechat = wechat
        self.call = call
        self.desktop = wechat.desktop
        self.platform = wechat.desktop.platform
        self.labels = wechat.labels
        self.today = datetime.now(UTC).astimezone().date()
        self.warnings: list[str] = []
        """What this call did by accident, which the user must hear of. They name chats: never log them."""

    def for_cleanup(self) -> "WeChatSession":
        """A session with its own time limit, for steps that even a cancelled call must finish."""
        call = CallContext()
        call.limit_time(_CLEANUP_SECONDS)
        session = WeChatSession(self.wechat, call)
        session.warnings = self.warnings
        return session

    def until(self, condition: Callable[[], T], seconds: float) -> T:
        """Wait for the condition. Return its first true value, or its last false one."""
        return self.wechat.clock.until(condition, seconds, self.call)

    # Observing

    @cached_property
    def pid(self) -> int:
        pids = map(self.platform.pid_of, self.labels["identifiers.app"])
        pid = next(filter(None, pids), None)
        if pid is None:
            raise ToolError(
                "app_not_running", "WeChat is not running.", "Ask the user to open it and log in."
            )
        if refusal := self.platform.accessibility_refusal():
            raise refusal
        return pid

    def windows(self) -> list[Window]:
        pid = self.pid
        windows = (each for each in self.platform.windows() if each.pid == pid and each.on_screen)
        return [self.desktop.require_unmasked(each) for each in windows]

    def observe(self, window: Window) -> WindowTree:
        """Read a window's tree, without the rows of the sidebar and the chat, which are most of the cost."""
        long_lists = self.labels["identifiers.sidebar"] + self.labels["identifiers.messages"]

        def children_outside_lists(node: Node) -> list[Node]:
            return [] if node.identifier in long_lists else children_of(node)

        window = self.desktop.current(window.id) or window
        root = self.desktop.observer.root_of(window)
        if root.handle:
            TreeWalk(_WALK_LIMITS, children_outside_lists, ()).fill(root, window.frame, self.call)
        return WindowTree(window, root, self.labels)

    def observe_all(self) -> list[WindowTree]:
        return [self.observe(window) for window in self.windows()]

    def find_window(self, matches: Callable[[WindowTree], object]) -> WindowTree | None:
        """Observe WeChat's windows one by one, and return the first that matches."""
        return next(filter(matches, map(self.observe, self.windows())), None)

    def main_window(self) -> WindowTree:
        def find() -> WindowTree | None:
            return self.find_window(lambda tree: tree.by_identifier("sidebar"))

        if found := find():
            return found
        # It may be closed, minimised or on another desktop. Opening the app brings it back.
        self.platform.launch(self.labels["identifiers.app"][0], self.call)
        if found := self.until(find, _REOPEN_SECONDS):
            return found
        raise self.no_sidebar_error(self.observe_all())

    def children(self, node: Node) -> list[Node]:
        return self.query(lambda: children_of(node))

    def query(self, read: Callable[[], T]) -> T:
        """Read from WeChat's tree on another thread, so that a frozen WeChat cannot hang the call."""
        self.call.check()
        try:
            return start_query(read).result(_LIST_SECONDS)
        except TimeoutError:
            raise _not_answering_error() from None

    # Input

    def prepare_pointer(self, window: Window, point: Point) -> None:
        """Make sure that pointer input at that point goes to that window."""
        bring_forward(self.desktop, window, self.call, point)
        now = self.desktop.current(window.id)
        if now is None or now.frame != window.frame:
            raise busy_error("WeChat's window moved or closed just now.", "Try again.", retryable=True)

    def click(self, tree: WindowTree, node: Node, *, takes_keyboard: bool = True) -> None:
        """Click with the pointer, since WeChat ignores most presses through accessibility."""
        point = centre_of(node)
        if takes_keyboard:
            self.prepare_pointer(tree.window, point)
        elif not self.platform.owns_point(tree.window, point):
            raise busy_error("Another window covers WeChat's.", "Try again.", retryable=True)
        self.desktop.input.click(point)

    def set_text(self, tree: WindowTree, find_field: FieldFinder, text: str) -> None:
        """Make a field hold exactly this text.

        Setting the value can report success and do nothing, so it is read back, and pasting is the fallback.
        """

        def has_text() -> bool:
            current = find_field(self.observe(tree.window))
            return current is not None and current.exact_value == text

        if field := find_field(tree):
            if field.exact_value == text:
                return
            if try_accessibility_action(field, "set_value", text) and self.until(has_text, _ACTION_SECONDS):
                return
        with on_clipboard(self.platform, text, self.call):
            if self.focus(tree.window, find_field):
                self.press("cmd+a")
                self.press("cmd+v" if text else "backspace")
                if self.until(has_text, _PASTE_SECONDS):
                    return
        raise ToolError("send_failed", "A field in WeChat did not take the text.", CHECK_WINDOW)

    def focus(self, window: Window, find_field: FieldFinder) -> bool:
        """Try to give a field the keyboard, and return whether it has it."""

        def has_focus() -> bool:
            current = find_field(self.observe(window))
            return current is not None and "focused" in current.states and self.platform.has_keyboard(window)

        bring_forward(self.desktop, window, self.call)
        tree = self.observe(window)
        field = find_field(tree)
        if field and "focused" not in field.states:
            try_accessibility_action(field, "focus")
            if not self.until(has_focus, _ACTION_SECONDS):
                self.click(tree, field)
        return self.until(has_focus, _FOCUS_SECONDS)

    def press(self, chord: str) -> None:
        self.desktop.input.press(self.desktop.input.chord(chord))

    # Errors

    def unrecognised_error(self, what: str, key: str) -> ToolError:
        """The error for an identifier that WeChat seems to have changed."""
        return ToolError(
            "unsupported",
            f"macwright does not recognise {what} in this version of WeChat.",
            f"Set `{key}` under [identifiers] in {self.wechat.labels_file}, and restart the server.",
        )

    def no_sidebar_error(self, trees: list[WindowTree]) -> ToolError:
        """The error that best explains why none of these windows has the list of chats."""
        if not trees:
            return ToolError("not_found", "WeChat shows no window.", "Ask the user to open its main window.")
        nodes = [node for tree in trees for node in tree.nodes()]
        if any(node.unread for node in nodes):
            return _not_answering_error()
        if any(tree.by_label("controls.log_in") for tree in trees):
            return ToolError(
                "logged_out", "WeChat is logged out.", "Ask the user to log in with their phone."
            )
        if not any(node.name or node.value for node in nodes if _is_content(node)):
            return ToolError(
                "empty_tree",
                "WeChat's accessibility tree is empty, although permission is granted. That happens for some "
                "accounts from version 4.1.5 on, and reinstalling does not help.",
                "Use desktop_observe, which reads the window by OCR. The desktop tools can act on that.",
            )
        return ToolError(
            "unsupported",
            "WeChat shows no list of chats. Another tab may be open, or the version is not 4.x.",
            f"Open its Chats tab. If its identifiers have changed, correct them in {self.wechat.labels_file} "
            "and restart the server.",
        )


def centre_of(node: Node) -> Point:
    if node.frame is None or not node.frame.area:
        raise ToolError("not_found", f"WeChat does not say where its {node.role} is.", CHECK_WINDOW)
    return node.frame.centre


def _is_content(node: Node) -> bool:
    return node.role not in ("window", "dialog", "title_bar_button")


def _not_answering_error() -> ToolError:
    return ToolError("timeout", "WeChat does not answer.", "Wait for it to recover, then try again.")
