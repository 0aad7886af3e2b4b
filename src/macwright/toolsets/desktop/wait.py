"""What desktop_wait waits for: text to appear or go, or a window to be still."""

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.locks import locked
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Window
from macwright.gui.verify.capture import wait_until_stable
from macwright.toolsets.desktop.results import DesktopWaitResult

_STILL_SECONDS = 0.5
_MAX_FOUND_LINES = 20


def wait_for_text(
    desktop: Desktop,
    app: str | None,
    window: str | None,
    text: str,
    timeout: float,
    call: CallContext,
    *,
    gone: bool,
) -> DesktopWaitResult:
    """Observe a window until it has the text, or no longer has it. The window need not exist yet."""

    def result_if_met() -> DesktopWaitResult | None:
        try:
            chosen = desktop.choose(app, window)
        except ToolError as error:
            if error.code != "not_found":
                raise
            # The note keeps a misspelt name from passing for success in silence.
            return {"met": True, "note": error.cause} if gone else None
        with locked(desktop.lock_file, call):  # Only while observing, so that others can act meanwhile.
            observation = desktop.observer.observe(chosen, call)
        found = [item.line() for item in observation.items if item.mentions(text)]
        if gone:
            # What could not be read may still be there.
            return None if found or observation.notes or observation.left_out else {"met": True}
        return {"met": True, "found": found[:_MAX_FOUND_LINES]} if found else None

    result = until(result_if_met, timeout, call)
    if result is None:
        raise _timed_out(f"{text!r} had not {'gone' if gone else 'appeared'}", timeout)
    return result


def wait_until_still(
    desktop: Desktop, window: Window, timeout: float, call: CallContext
) -> DesktopWaitResult:
    if not wait_until_stable(desktop, window.id, call, _STILL_SECONDS, timeout):
        raise _timed_out("The window was not still", timeout)
    return {"met": True}


def _timed_out(what: str, timeout: float) -> ToolError:
    return ToolError("timeout", f"{what} after {timeout:g} seconds.", "Observe the window, or wait again.")
