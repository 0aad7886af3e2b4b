"""Finding the user's Shortcuts."""

import re
from typing import NamedTuple

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, suggest
from macwright.macos.process import ProcessRunner, require_program

# A name may hold parentheses too, so only the identifier at the end is relied on.
_LINE = re.compile(r"(.*) \(([0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12})\)")


class Shortcut(NamedTuple):
    name: str
    id: str | None


def installed_shortcuts(
    programs: ProcessRunner, call: CallContext, folder: str | None = None
) -> list[Shortcut]:
    require_program(programs, "shortcuts", "Using Shortcuts")
    arguments = ["list", "--show-identifiers", *([f"--folder-name={folder}"] if folder else [])]
    ended = programs.run("shortcuts", arguments, call, timeout=30)
    if ended.status != 0:
        cause = f"The shortcuts could not be listed: {ended.stderr.strip() or 'no answer'}"
        raise ToolError("script_failed", cause, "Open the Shortcuts app once, and check the folder's name.")
    matches = ((line, _LINE.fullmatch(line)) for line in ended.stdout.split("\n") if line)
    return [Shortcut(*found.groups()) if found else Shortcut(line, None) for line, found in matches]


def find_shortcut(programs: ProcessRunner, wanted: str, call: CallContext) -> Shortcut:
    """By name or identifier."""
    installed = installed_shortcuts(programs, call)
    found = [each for each in installed if wanted == each.name] or [
        each for each in installed if wanted.casefold() in (each.name.casefold(), (each.id or "").casefold())
    ]
    if len(found) > 1:
        candidates = [each._asdict() for each in found]
        raise ToolError(
            "ambiguous", f"Several shortcuts are called {wanted!r}.", "Give its id.", candidates=candidates
        )
    if not found:
        raise ToolError(
            "not_found",
            f"There is no shortcut {wanted!r}.",
            suggest(wanted, (each.name for each in installed)),
        )
    return found[0]
