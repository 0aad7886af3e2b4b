"""What `doctor` says about the desktop."""

from collections.abc import Iterator

from macwright.core.context import CallContext
from macwright.core.toolset import Finding
from macwright.gui.desktop import Desktop


def diagnose(desktop: Desktop, call: CallContext) -> Iterator[Finding]:
    """Check the windows and the Accessibility permission. A screenshot could make macOS prompt the user."""
    windows = [window for window in desktop.platform.windows() if not desktop.is_masked(window)]
    yield Finding("windows", "ok", f"{len(windows)} open.")
    if refusal := desktop.platform.accessibility_refusal():
        yield Finding("accessibility", "problem", refusal.cause, refusal.remedy)
