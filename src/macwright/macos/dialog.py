"""Asking the user a yes-or-no question in a macOS dialog."""

from macwright.core.context import CallContext
from macwright.macos.osascript import USER_CANCELLED, run_applescript
from macwright.macos.process import ProcessRunner

_ANSWER_TIMEOUT_SECONDS = 110
# Longer, so that the dialog closes by itself before osascript is ended.
_SCRIPT_TIMEOUT_SECONDS = _ANSWER_TIMEOUT_SECONDS + 5
# A dialog does not scroll, and nobody should approve text that they cannot see.
_MAX_CHARS = 1_500
_MAX_LINES = 35

ASK = """
on run argv
    set reply to display dialog (item 2 of argv) with title "macwright" ¬
        buttons {"Don't Allow", "Allow"} default button "Don't Allow" cancel button "Don't Allow" ¬
        with icon caution giving up after ((item 3 of argv) as integer)
    return button returned of reply
end run
"""


def ask_in_dialog(programs: ProcessRunner, question: str, call: CallContext) -> bool | None:
    """Return the user's answer, or None if no dialog could show the question."""
    if not programs.has("osascript") or len(question) > _MAX_CHARS or question.count("\n") > _MAX_LINES:
        return None
    inputs = [question, str(_ANSWER_TIMEOUT_SECONDS)]
    reply = run_applescript(programs, ASK, "ask", inputs, call, timeout=_SCRIPT_TIMEOUT_SECONDS)
    if reply.ok:
        return reply.text == "Allow"
    if reply.error_number == USER_CANCELLED:
        return False
    return None
