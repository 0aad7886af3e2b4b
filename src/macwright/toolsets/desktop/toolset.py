import sys
from collections.abc import Callable, Iterator

from macwright.core.context import Call
from macwright.core.settings import Folders, Settings
from macwright.core.toolset import Finding, Toolset
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import System
from macwright.gui.observe.tree_walk import GRACE
from macwright.macos.process import Programs
from macwright.toolsets.desktop.tools import INSTRUCTIONS, TOOLS


def make_toolset(settings: Settings, folders: Folders, system: Callable[[], System]) -> Toolset[Desktop]:
    def start() -> Desktop:
        return Desktop(system(), settings, folders)

    return Toolset("desktop", TOOLS, start, diagnose=_diagnose, instructions=INSTRUCTIONS)


def own_system(settings: Settings, programs: Programs) -> System:
    if sys.platform == "darwin":
        from macwright.gui.driver.mac import Mac

        return Mac(programs, GRACE * settings.desktop_query_ms / 1000)
    from macwright.gui.driver.x11 import X11

    return X11()


def _diagnose(desktop: Desktop, call: Call) -> Iterator[Finding]:
    """It takes no picture, which can make macOS ask."""
    windows = [window for window in desktop.system.windows() if not desktop.is_masked(window)]
    yield Finding("windows", "ok", f"{len(windows)} open.")
    if refusal := desktop.system.accessibility_refusal():
        yield Finding("accessibility", "problem", refusal.cause, refusal.remedy)
