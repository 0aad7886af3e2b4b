import sys
from collections.abc import Callable, Iterator

from macwright.core.context import CallContext
from macwright.core.settings import Folders, Settings
from macwright.core.toolset import Finding, Toolset
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Platform
from macwright.gui.observe.tree_walk import GRACE
from macwright.macos.process import ProcessRunner
from macwright.toolsets.desktop.tools import INSTRUCTIONS, TOOLS


def make_toolset(settings: Settings, folders: Folders, platform: Callable[[], Platform]) -> Toolset[Desktop]:
    def start() -> Desktop:
        return Desktop(platform(), settings, folders)

    return Toolset("desktop", TOOLS, start, diagnose=_diagnose, instructions=INSTRUCTIONS)


def native_platform(settings: Settings, programs: ProcessRunner) -> Platform:
    if sys.platform == "darwin":
        from macwright.gui.driver.mac import MacPlatform

        return MacPlatform(programs, GRACE * settings.desktop_query_ms / 1000)
    from macwright.gui.driver.x11 import X11Platform

    return X11Platform()


def _diagnose(desktop: Desktop, call: CallContext) -> Iterator[Finding]:
    """It takes no picture, which can make macOS ask."""
    windows = [window for window in desktop.platform.windows() if not desktop.is_masked(window)]
    yield Finding("windows", "ok", f"{len(windows)} open.")
    if refusal := desktop.platform.accessibility_refusal():
        yield Finding("accessibility", "problem", refusal.cause, refusal.remedy)
