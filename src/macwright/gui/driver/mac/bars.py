"""The Dock, and each app's items at the right of the menu bar, presented as windows.

They are found through accessibility. To the window server the Dock is as large as its display, and from
macOS 26 on every menu bar item belongs to Control Center. A bar's id is minus its app's process id.
"""

import time
from functools import reduce

from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.mac import apps, ax, window_server
from macwright.gui.driver.mac.elements import read_node
from macwright.gui.driver.mac.survey import AppSurvey
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect

_FRESH_SECONDS = 2


class BarList:
    """Finds every bar. That means asking every app, so the answer is kept for a moment."""

    def __init__(self) -> None:
        self._survey = AppSurvey[Window | None]()
        self._bars: list[Window] = []
        self._expires_at = 0.0

    def bars(self) -> list[Window]:
        """The bars, from left to right."""
        if time.monotonic() >= self._expires_at:
            pids = apps.known_pids() | {surface.pid for surface in window_server.everywhere()}
            found = filter(None, self._survey.ask(pids, bar_of).values())
            self._bars = sorted(found, key=lambda bar: bar.frame.x)
            self._expires_at = time.monotonic() + _FRESH_SECONDS
        return self._bars


def bar_of(pid: int) -> Window | None:
    root = root_of(pid)
    if root is None or root.frame is None:
        return None
    app = apps.identify(pid)
    title = "Dock" if app.bundle_id == apps.DOCK else "Menu bar items"
    return Window(-pid, pid, app.name, title, root.frame, app_aliases=app.aliases)


def root_of(pid: int) -> Node | None:
    """The element that holds an app's items, with a frame around just those."""
    bundle_id = apps.identify(pid).bundle_id
    if not bundle_id:
        return None
    app = ax.application(pid)
    if bundle_id == apps.DOCK:
        return read_node(next(iter(ax.children_with_role(app, "AXList")), None))
    root = read_node(ax.related(app, "AXExtrasMenuBar"))
    items = root.handle.children() if root and root.handle else []
    frames = [item.frame for item in items if item.frame and item.has_size]
    if root is None or not frames:
        return None
    root.role = "toolbar"  # It is not the app's menu bar.
    root.frame = reduce(Rect.union, frames)
    return root
