"""What `doctor` says about the desktop."""

from collections.abc import Iterator

from macwright.core.context import CallContext
from macwright.core.toolset import Finding
from macwright.gui.desktop import Desktop


def diagnose(desktop: Desktop, call: CallContext) -> Iterator[Finding]:
    """It takes no picture, which can make macOS ask."""
    windows = [window for window in desktop.platform.windows() if not desktop.is_masked(window)]
    yield Finding("windows", "ok", f"{len(windows)} open.")
    if refusal := desktop.platform.accessibility_refusal():
        yield Finding("accessibility", "problem", refusal.cause, refusal.remedy)
