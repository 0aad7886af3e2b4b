"""What osascript's errors mean. Their text is localised, so the final number decides wherever it can."""

import re
from typing import NamedTuple

from macwright.core.errors import Code, ToolError
from macwright.core.results import Json, omit_empty
from macwright.core.text import one_line
from macwright.macos.osascript import NOT_AUTHORISED, error_number
from macwright.macos.permissions import accessibility_denied, automation_denied, host_app
from macwright.macos.process import ProcessResult
from macwright.toolsets.scripts.running.script import Script


class _Meaning(NamedTuple):
    code: Code
    cause: str
    remedy: str


_DICTIONARY = "get_app_dictionary shows the app's terms."
_SYNTAX = _Meaning(
    "syntax_error",
    "The script does not compile, so none of it ran.",
    f"Look for a term that the app lacks, or a bad escape such as \\'. {_DICTIONARY}",
)
# JXA words a script that does not compile just like a bad `eval` or `RegExp` halfway through.
_JXA_SYNTAX = _Meaning(
    "syntax_error", "JavaScript found a syntax error.", "If it is in the script itself, none of it ran."
)
_GENERIC = -2700
_SWITCH = "JavaScript from Apple Events"
_MEANINGS = {
    -128: _Meaning("declined", "The user cancelled.", "Do not try again unless they ask you to."),
    -600: _Meaning("app_not_running", "The app is not running.", "Launch it, and address it by bundle id."),
    -609: _Meaning("app_not_running", "The connection to the app was lost.", "It may have quit. Launch it."),
    -1700: _Meaning(
        "script_failed",
        "A value could not be turned into the type that was needed.",
        "Check the types, and wrap a path in `Path()` or `POSIX file`.",
    ),
    -1708: _Meaning(
        "script_failed",
        "The target does not handle that command.",
        f"Inside `tell`, call your own handlers with `my`. {_DICTIONARY}",
    ),
    -1712: _Meaning(
        "timeout",
        "The app did not answer in time, and may still finish.",
        "Ask for less, or fetch in bulk. See whether a dialog or a permission prompt is open.",
    ),
    -1719: _Meaning(
        "not_found",
        "There is no element at that index.",
        "Count the elements first. If the message speaks of assistive access, grant Accessibility.",
    ),
    -1728: _Meaning(
        "not_found",
        "That object does not exist. In JXA, it can also be the app that is missing.",
        "List its container, or test `exists` first.",
    ),
    -1731: _Meaning("not_found", "The app has no such object now.", "Music says this of streamed tracks."),
    -1744: _Meaning(
        "permission_denied",
        "macOS has not yet asked for the Automation permission.",
        "Run it once while someone is at the Mac to answer the prompt.",
    ),
    -2700: _Meaning("script_failed", "The script raised an error.", "Its message says why."),
    -2740: _SYNTAX,
    -2741: _SYNTAX,
    -2753: _Meaning(
        "script_failed", "A variable is not defined.", f"It is often a misspelt term. {_DICTIONARY}"
    ),
    -10000: _Meaning("script_failed", "The app's own handler failed.", "Try another way to the same end."),
    -10004: _Meaning(
        "script_failed",
        "The app may not do that (a privilege violation).",
        "Move scripting additions out of `tell`.",
    ),
    -10006: _Meaning("script_failed", "That property cannot be set.", f"It may be read-only. {_DICTIONARY}"),
    -30720: _Meaning(
        "script_failed",
        "A date string is not valid in this Mac's region.",
        "Build dates from numbers: see the guide `guide_dates`.",
    ),
}
_UNKNOWN = _Meaning("script_failed", "The script failed.", "Its message says why.")
_NO_ACCESSIBILITY = (-25211, 1002)
_ERROR_LINE = re.compile(r"(?:(\d+):\d+: )?(syntax|script|execution) error: (?:Error: )*", re.MULTILINE)
_BROWSER_SWITCH = (
    "In Safari, turn on Settings > Advanced > Show features for web developers, then Settings > Developer > "
    "Allow JavaScript from Apple Events. In Chrome, it is in the menu View > Developer."
)


def explain(ended: ProcessResult, script: Script) -> ToolError:
    number, lines = error_number(ended.stderr), list(_ERROR_LINE.finditer(ended.stderr))
    found = lines[-1] if lines else None
    message = ended.stderr[found.end() if found else 0 :].strip()[-2000:]
    message = message or f"osascript ended with status {ended.status}."
    place = _place(script, found[1] if found else None, message)
    details = omit_empty(
        {
            "number": number,
            "message": message,
            "log": ended.stderr[: found.start()].rpartition("\n")[0][-2000:] if found else "",
        }
    )
    if refusal := _permission(number, message):
        return ToolError(refusal.code, refusal.cause, refusal.remedy, **refusal.details, **details)
    meaning = _SYNTAX if found and found[2] != "execution" else _MEANINGS.get(number or 0, _UNKNOWN)
    if number == _GENERIC and re.match(r"(Error on line \d+: )?SyntaxError(?!: JSON)", message):
        meaning = _JXA_SYNTAX
    where = f" At line {place['line']}: {place['source_line']}" if place else ""
    return ToolError(
        meaning.code, f"{meaning.cause} {one_line(message, 500)}{where}", meaning.remedy, **details, **place
    )


def surely_did_nothing(error: ToolError, script: Script) -> bool:
    """A recipe meets a refusal at its first event. A free-form script may have got further."""
    is_refusal = error.code == "declined" or error.details.get("permission") in ("Automation", _SWITCH)
    return error.cause.startswith(_SYNTAX.cause) or (script.speaks_json and is_refusal)


def timed_out(seconds: float, log: str) -> ToolError:
    return ToolError(
        "timeout",
        f"The script did not finish within {seconds:g} seconds, and was ended. The app may still finish.",
        "Raise `timeout_seconds` or ask for less. See whether a dialog or a permission prompt is open.",
        **omit_empty({"log": log.strip()[-2000:]}),
    )


def _permission(number: int | None, message: str) -> ToolError | None:
    if number == NOT_AUTHORISED:
        app = re.search(r"Apple events to (.+?)\.? \(", message)
        return automation_denied(app[1] if app else "the app")
    if number in _NO_ACCESSIBILITY or "assistive access" in message:
        return accessibility_denied()
    if re.search(rf"{_SWITCH}|JavaScript through AppleScript|chrome/\?p=applescript", message):
        cause = "The browser's switch “Allow JavaScript from Apple Events” is off."
        return ToolError("permission_denied", cause, _BROWSER_SWITCH, permission=_SWITCH)
    give = f"In System Settings > Privacy & Security, give {host_app()}"
    if "Operation not permitted" in message:
        remedy = f"{give} Files and Folders, or Full Disk Access."
        return ToolError("permission_denied", one_line(message, 500), remedy, permission="Files and Folders")
    if "could not create image" in message:
        remedy = f"{give} Screen Recording, then quit and reopen that app."
        return ToolError(
            "permission_denied", "The screen could not be captured.", remedy, permission="Screen Recording"
        )
    return None


def _place(script: Script, offset: str | None, message: str) -> Json:
    """AppleScript gives an offset in UTF-16 units, and JXA or the compiler at most a line."""
    if offset:
        before = script.source.encode("utf-16-le")[: 2 * int(offset[:12])].decode(
            "utf-16-le", errors="ignore"
        )
        line = before.count("\n") + 1
    else:
        named = re.match(r"(?:Error on line |.*?:(?=\d+: error))(\d{1,9})", message)
        line = int(named[1]) if named else 0
    lines = script.source.split("\n")
    return (
        {"line": line, "source_line": one_line(lines[line - 1], 200)}
        if script.source and 0 < line <= len(lines)
        else {}
    )
