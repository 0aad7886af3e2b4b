"""Turning a Mac's error codes into causes and remedies. Its own message is often just a name."""

from macwright.core.errors import Code, ToolError
from macwright.core.results import UNTRUSTED_NOTICE, omit_empty
from macwright.core.text import one_line
from macwright.toolsets.classic.protocol.messages import WireMessage

BAD_PARAMETERS = 200
APP_NOT_FOUND = 300
_ACCESS_DENIED = 401
_NAME_TAKEN = 403
_MAX_MESSAGE_CHARS = 300
_REFUSAL_CODES = (100, 200, 300, 301, 302, 303, 304, 400, 401, 403, 404)

_PATH_HINT = (
    "Paths use colons, as in `Macintosh HD:Applications:SimpleText`; classic_mac_list_folder shows them."
)
_CHECK_SCREEN = "Look at the Mac's screen, and restart the Classic agent if this goes on."
_REMEDIES_BY_COMMAND: dict[tuple[str, int | None], str] = {
    ("open_document", APP_NOT_FOUND): "Launch its application by `path` first, or give another `creator`.",
    ("retrieve_file", _ACCESS_DENIED): "If an application has the file open, close it there and try again.",
    (
        "stage_file",
        _NAME_TAKEN,
    ): "Give another name, or `overwrite` to replace a file. End a folder's `path` in a colon.",
    ("get_menu_items", BAD_PARAMETERS): "Give a title as classic_mac_list_menus shows it.",
    ("menu_select", BAD_PARAMETERS): "Give an enabled item as classic_mac_get_menu_items shows it.",
    (
        "send_appleevent",
        BAD_PARAMETERS,
    ): "See `mac_message`. The Classic agent may know only the events `oapp` and `quit`.",
}
_MEANINGS: dict[int | None, tuple[Code, str, str]] = {
    100: (
        "unsupported",
        "the Classic agent does not know this command",
        "Run one that does, such as macwright Agent.",
    ),
    200: ("invalid_argument", "it did not accept the parameters", "See `mac_message`, and correct them."),
    300: ("not_found", "the application was not found", f"Give its whole `path`. {_PATH_HINT}"),
    301: ("app_not_running", "that application is not running", "See classic_mac_list_processes."),
    302: ("mac_error", "the Apple Event was not delivered", "Check that the application takes Apple Events."),
    303: ("invalid_argument", "the Classic agent is in front", "Bring an application forward first."),
    304: ("not_found", "there is no such menu or item to choose", "See classic_mac_get_menu_items."),
    400: ("not_found", "there is no such file or folder", _PATH_HINT),
    401: ("permission_denied", "access was denied", "Unlock the file or its volume on that Mac."),
    402: ("mac_error", "the disk is full", "Make room on it."),
    403: ("file_error", "that name is taken", "Give another name, or `overwrite` to replace a file."),
    404: ("not_found", "it was not found", "Check the name."),
    500: ("mac_error", "a Toolbox call failed", _CHECK_SCREEN),
    501: ("mac_error", "it is out of memory", "Quit an application on that Mac."),
    600: ("timeout", "it ran out of time", _CHECK_SCREEN),
    900: ("mac_error", "the Classic agent had an internal fault", _CHECK_SCREEN),
}


def is_failure(reply: WireMessage) -> bool:
    return reply.values["STATUS"].strip().lower() != "ok"


def is_refusal(reply: WireMessage) -> bool:
    """Whether the command failed before doing anything, as opposed to part of the way through."""
    return is_failure(reply) and reply.number("ERRCODE") in _REFUSAL_CODES


def to_error(reply: WireMessage, command: str) -> ToolError:
    """The error for a reply that reports a failure, with the Mac's own code and message as details."""
    number = reply.number("ERRCODE")
    code, meaning, remedy = _MEANINGS.get(
        number, ("mac_error", "the protocol gives this no meaning", _CHECK_SCREEN)
    )
    remedy = _REMEDIES_BY_COMMAND.get((command, number), remedy)
    message = one_line(reply.values.get("ERRMSG", ""), _MAX_MESSAGE_CHARS)
    details = omit_empty(
        {"mac_code": number, "mac_message": message, "untrusted": message and UNTRUSTED_NOTICE}
    )
    which = "an unnumbered error" if number is None else f"error {number}"
    return ToolError(code, f"The Mac answered `{command}` with {which}: {meaning}.", remedy, **details)


def bad_reply_error(problem: str) -> ToolError:
    """The error for a reply that is malformed or contradicts itself."""
    return ToolError("mac_error", f"The Mac's reply cannot be trusted: {problem}.", _CHECK_SCREEN)
