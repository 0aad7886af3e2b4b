"""Scrolling to some text."""

from dataclasses import replace

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.desktop import Desktop
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import TargetQuery, find_target, find_text
from macwright.gui.verify.verifier import ActionVerifier


def scroll_to(desktop: Desktop, query: TargetQuery, call: CallContext) -> DesktopActionResult:
    """Bring the query's text into view, and report what came with it. It takes neither pointer nor focus."""
    if query.ref is not None or query.point is not None:
        raise ToolError("invalid_argument", "`text` cannot go with `ref` or `point`.", "Give only one.")
    window = find_target(desktop, replace(query, text=None), call, required=False)
    verifier = ActionVerifier(desktop, window, call)
    found = find_text(desktop, window.observation, query.text or "", None, call)
    result = verifier.report("accessibility", lambda _observation: True)
    if found.item:
        result["target"] = found.item.line()
    return result
