"""Finding the user's Shortcuts, with the `shortcuts` program."""

import re
from typing import NamedTuple

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, suggest
from macwright.macos.process import ProcessRunner, require_program

# A name may hold parentheses too, so only the identifier at the end is relied on.
_NAME_AND_ID = re.compile(r"(.*) \(([0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12})\)")
_LIST_TIMEOUT_SECONDS = 30


class Shortcut(NamedTuple):
    """One of the user's Shortcuts."""

    name: str
    id: str | None
    """None if `shortcuts list` printed no identifier for it."""


def installed_shortcuts(
    programs: ProcessRunner, call: CallContext, folder: str | None = None
) -> list[Shortcut]:
    require_program(programs, "shortcuts", "Using Shortcuts")
    arguments = ["list", "--show-identifiers"]
    if folder:
        arguments.append(f"--folder-name={folder}")
    result = programs.run("shortcuts", arguments, call, timeout=_LIST_TIMEOUT_SECONDS)
    if result.status != 0:
        cause = f"The shortcuts could not be listed: {result.stderr.strip() or 'no answer'}"
        raise ToolError("script_failed", cause, "Open the Shortcuts app once, and check the folder's name.")
    return [_parse_line(line) for line in result.stdout.split("\n") if line]


def find_shortcut(programs: ProcessRunner, wanted: str, call: CallContext) -> Shortcut:
    """Return the one shortcut with this name or identifier. Case is ignored unless a name matches exactly."""
    installed = installed_shortcuts(programs, call)
    found = [shortcut for shortcut in installed if shortcut.name == wanted]
    if not found:
        found = [shortcut for shortcut in installed if _matches_ignoring_case(shortcut, wanted)]
    if not found:
        names = [shortcut.name for shortcut in installed]
        raise ToolError("not_found", f"There is no shortcut {wanted!r}.", suggest(wanted, names))
    if len(found) > 1:
        candidates = [shortcut._asdict() for shortcut in found]
        raise ToolError(
            "ambiguous", f"Several shortcuts are called {wanted!r}.", "Give its id.", candidates=candidates
        )
    return found[0]


def _parse_line(line: str) -> Shortcut:
    if match := _NAME_AND_ID.fullmatch(line):
        return Shortcut(match[1], match[2])
    return Shortcut(line, None)


def _matches_ignoring_case(shortcut: Shortcut, wanted: str) -> bool:
    return wanted.casefold() in (shortcut.name.casefold(), (shortcut.id or "").casefold())
