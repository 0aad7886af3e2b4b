"""Running AppleScript, with every input passed as data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from macwright.core.context import CallContext
from macwright.macos.process import ProcessRunner

# AppleScript's error numbers.
NOT_AUTHORISED = -1743
NO_SUCH_OBJECT = -1728
INVALID_INDEX = -1719
NOT_RUNNING = -600
USER_CANCELLED = -128


@dataclass(frozen=True)
class OsascriptReply:
    """What a script returned, or why it failed."""

    ok: bool
    text: str
    """The script's result, or its error message."""
    error_number: int | None = None


def run_applescript(
    programs: ProcessRunner,
    source: str,
    verb: str,
    inputs: Sequence[str],
    call: CallContext,
    *,
    timeout: float,
) -> OsascriptReply:
    """Run a script's `on run argv` with `verb` and then `inputs`.

    osascript reads options up to the first plain word, so a fixed verb keeps an input like `-e` as data.
    """
    result = programs.run("osascript", ["-", verb, *inputs], call, stdin=source, timeout=timeout)
    if result.status == 0:
        return OsascriptReply(True, result.stdout.removesuffix("\n"))
    if result.status is None:
        return OsascriptReply(False, f"no answer within {timeout:g} seconds")
    message = result.stderr.strip() or f"osascript ended with status {result.status}"
    return OsascriptReply(False, message, error_number(result.stderr))


def error_number(stderr: str) -> int | None:
    """Return the number in parentheses that ends an error message of osascript."""
    match = re.search(r"\((-?\d{1,10})\)\s*\Z", stderr)
    return int(match[1]) if match else None
