"""What osascript's errors mean. Their text is localised, so the final number decides wherever it can."""

import re
from typing import NamedTuple

from macwright.core.errors import Code, ToolError
from macwright.core.results import omit_empty
from macwright.core.text import one_line
from macwright.macos.osascript import NOT_AUTHORISED, error_number
from macwright.macos.permissions import (
    accessibility_denied,
    automation_denied,
    protected_file_denied,
    screen_recording_denied,
)
from macwright.macos.process import ProcessResult
from macwright.toolsets.scripts.running.script import Script

MAX_MESSAGE_CHARS = 2000
"""How much of a program's error message or log an error carries."""
_MAX_CAUSE_CHARS = 500
_MAX_SOURCE_LINE_CHARS = 200
_MAX_OFFSET_DIGITS = 12


class ScriptFailure(NamedTuple):
    """Why osascript ended with an error."""

    error: ToolError
    did_nothing: bool
    """The script is known to have changed nothing."""


class _Meaning(NamedTuple):
    code: Code
    cause: str
    remedy: str


_SEE_DICTIONARY = "get_app_dictionary shows the app's terms."
_COMPILE_ERROR = _Meaning(
    "syntax_error",
    "The script does not compile, so none of it ran.",
    f"Look for a term that the app lacks, or a bad escape such as \\'. {_SEE_DICTIONARY}",
)
# JXA reports a script that does not compile in the same way as a bad `eval` or `RegExp` halfway through.
_JXA_SYNTAX_ERROR = _Meaning(
    "syntax_error",
    "JavaScript found a syntax error.",
    "Correct it. If it is in the script itself, none of it ran.",
)
# JXA gives this the generic number (epilande/alfred-be-quiet#1).
_MISSING_APP = _Meaning("not_found", "That app is not installed.", "Check its name, or give its bundle id.")
_GENERIC_ERROR = -2700
_ADDRESSED_APP = re.compile(r"""\b(?:Application|\w+App|appCalled|documentOf)\(["']([^"'\n]+)["']""")
_APP_NAMES = {
    "com.apple.AddressBook": "Contacts",
    "com.apple.iCal": "Calendar",
    "com.apple.Notes": "Notes",
    "com.apple.reminders": "Reminders",
}
_BROWSER_PERMISSION = "JavaScript from Apple Events"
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
        f"Inside `tell`, call your own handlers with `my`. {_SEE_DICTIONARY}",
    ),
    -1712: _Meaning(
        "timeout",
        "The app did not answer in time, and may still finish.",
        "Ask for less, or fetch in bulk. See whether a dialog or a permission prompt is open.",
    ),
    -1719: _Meaning(
        "not_found",
        "There is no element at that index.",
        "Count the elements first. If the message mentions assistive access, grant Accessibility.",
    ),
    -1728: _Meaning(
        "not_found",
        "That object does not exist.",
        "List its container, or test `exists` first.",
    ),
    -1731: _Meaning(
        "not_found", "The app has no such object now.", "Choose another. Music says this of streamed tracks."
    ),
    -1744: _Meaning(
        "permission_denied",
        "macOS has not yet asked for the Automation permission.",
        "Run it once while someone is at the Mac to answer the prompt.",
    ),
    -2700: _Meaning(
        "script_failed", "The script raised an error.", "Its message says why. Fix that, and run it again."
    ),
    -2740: _COMPILE_ERROR,
    -2741: _COMPILE_ERROR,
    -2753: _Meaning(
        "script_failed", "A variable is not defined.", f"It is often a misspelt term. {_SEE_DICTIONARY}"
    ),
    -10000: _Meaning("script_failed", "The app's own handler failed.", "Try another way of doing it."),
    -10004: _Meaning(
        "script_failed",
        "The app may not do that (a privilege violation).",
        "Move scripting additions out of `tell`.",
    ),
    -10006: _Meaning(
        "script_failed", "That property cannot be set.", f"It may be read-only. {_SEE_DICTIONARY}"
    ),
    -30720: _Meaning(
        "script_failed",
        "A date string is not valid in this Mac's region.",
        "Build dates from numbers: see the guide `guide_dates`.",
    ),
}
_UNKNOWN = _Meaning(
    "script_failed", "The script failed.", "Its message says why. Fix that, and run it again."
)
_NO_ACCESSIBILITY = (-25211, 1002)
_ERROR_PREFIX = re.compile(
    r"(?:(?P<offset>\d+):\d+: )?(?P<stage>syntax|script|execution) error: (?:Error: )*"
)
_BROWSER_REMEDY = (
    "In Safari, turn on Settings > Advanced > Show features for web developers, then Settings > Developer > "
    "Allow JavaScript from Apple Events. In Chrome, it is in the menu View > Developer."
)


def explain_failure(process: ProcessResult, script: Script) -> ScriptFailure:
    report = _parse_stderr(process)
    details = omit_empty({"number": report.number, "message": report.message, "log": report.log})
    # A recipe is refused at its first Apple event. A free-form script may have got further.
    is_recipe = script.uses_json
    if denied := _permission_error(report.number, report.message, script):
        denied.details.update(details)
        blocks_every_event = denied.details.get("permission") in ("Automation", _BROWSER_PERMISSION)
        return ScriptFailure(denied, did_nothing=is_recipe and blocks_every_event)

    meaning = _meaning_of(report)
    cause = f"{meaning.cause} {one_line(report.message, _MAX_CAUSE_CHARS)}"
    lines = script.source.split("\n")
    line = _line_number(script.source, report)
    if script.source and 0 < line <= len(lines):
        source_line = one_line(lines[line - 1], _MAX_SOURCE_LINE_CHARS)
        cause += f" At line {line}: {source_line}"
        details.update(line=line, source_line=source_line)
    did_nothing = meaning is _COMPILE_ERROR or (is_recipe and meaning.code == "declined")
    return ScriptFailure(ToolError(meaning.code, cause, meaning.remedy, **details), did_nothing)


def timeout_error(seconds: float, log: str) -> ToolError:
    return ToolError(
        "timeout",
        f"The script did not finish within {seconds:g} seconds, and was ended. The app may still finish.",
        "Raise `timeout_seconds` or ask for less. See whether a dialog or a permission prompt is open.",
        **omit_empty({"log": log.strip()[-MAX_MESSAGE_CHARS:]}),
    )


class _ErrorReport(NamedTuple):
    """The parts of what osascript wrote to stderr."""

    number: int | None
    message: str
    log: str = ""
    """What the script logged before it failed."""
    offset: str | None = None
    """Where in the source it failed."""
    failed_to_compile: bool = False


def _parse_stderr(process: ProcessResult) -> _ErrorReport:
    stderr = process.stderr
    number = error_number(stderr)
    fallback = f"osascript ended with status {process.status}."
    prefixes = list(_ERROR_PREFIX.finditer(stderr))
    if not prefixes:
        return _ErrorReport(number, stderr.strip()[-MAX_MESSAGE_CHARS:] or fallback)
    prefix = prefixes[-1]
    earlier_lines = stderr[: prefix.start()].rpartition("\n")[0]
    return _ErrorReport(
        number,
        message=stderr[prefix.end() :].strip()[-MAX_MESSAGE_CHARS:] or fallback,
        log=earlier_lines[-MAX_MESSAGE_CHARS:],
        offset=prefix["offset"],
        failed_to_compile=prefix["stage"] != "execution",
    )


def _meaning_of(report: _ErrorReport) -> _Meaning:
    is_jxa_syntax_error = re.match(r"(Error on line \d+: )?SyntaxError(?!: JSON)", report.message)
    if report.number == _GENERIC_ERROR and is_jxa_syntax_error:
        return _JXA_SYNTAX_ERROR
    if report.number == _GENERIC_ERROR and re.search("Application can.t be found", report.message):
        return _MISSING_APP
    if report.failed_to_compile:
        return _COMPILE_ERROR
    return _MEANINGS.get(report.number or 0, _UNKNOWN)


def _permission_error(number: int | None, message: str, script: Script) -> ToolError | None:
    """The error for a missing permission, if that is what the failure was."""
    if number == NOT_AUTHORISED:
        app = re.search(r"Apple events to (.+?)\.? \(", message)
        return automation_denied(app[1] if app else _apps_addressed(script))
    if number in _NO_ACCESSIBILITY or "assistive access" in message:
        return accessibility_denied()
    if re.search(rf"{_BROWSER_PERMISSION}|JavaScript through AppleScript|chrome/\?p=applescript", message):
        cause = "The browser's switch “Allow JavaScript from Apple Events” is off."
        return ToolError("permission_denied", cause, _BROWSER_REMEDY, permission=_BROWSER_PERMISSION)
    if "Operation not permitted" in message:
        return protected_file_denied(one_line(message, _MAX_CAUSE_CHARS))
    if "could not create image" in message:
        return screen_recording_denied()
    return None


def _apps_addressed(script: Script) -> str:
    """The apps that a JXA script names. Its errors, unlike AppleScript's, do not say which was refused."""
    names = [_APP_NAMES.get(name, name) for name in _ADDRESSED_APP.findall(script.source)]
    if "browserNamed(" in script.source:
        names += ["Safari", "Google Chrome"]
    if not names and isinstance(chosen := script.inputs.get("app"), str):
        names.append(chosen)
    return " or ".join(dict.fromkeys(names)) or "the app"


def _line_number(source: str, report: _ErrorReport) -> int:
    """The line that failed, or 0 if it is not known.

    AppleScript gives an offset in UTF-16 units. JXA and the compiler at most name a line.
    """
    if report.offset:
        byte_offset = 2 * int(report.offset[:_MAX_OFFSET_DIGITS])
        before = source.encode("utf-16-le")[:byte_offset].decode("utf-16-le", errors="ignore")
        return before.count("\n") + 1
    named = re.match(r"(?:Error on line |.*?:(?=\d+: error))(\d{1,9})", report.message)
    return int(named[1]) if named else 0
