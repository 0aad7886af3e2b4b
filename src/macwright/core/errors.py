"""The one exception that reaches a caller: a stable code, the cause, and the remedy."""

import difflib
from collections.abc import Iterable
from typing import Any, Literal

Code = Literal[
    "ambiguous",
    "app_not_running",
    "busy",
    "cancelled",
    "database_damaged",
    "database_missing",
    "declined",
    "denied",
    "duplicate_send",
    "empty_tree",
    "encrypted_backup",
    "file_error",
    "internal_error",
    "invalid_argument",
    "invalid_settings",
    "logged_out",
    "mac_error",
    "needs_approval",
    "needs_confirmation",
    "not_a_database",
    "not_found",
    "offline",
    "outside_messages",
    "permission_denied",
    "plan_changed",
    "rate_limited",
    "read_only",
    "script_failed",
    "stale_ref",
    "syntax_error",
    "send_failed",
    "timeout",
    "too_large",
    "toolset_unavailable",
    "unconfirmed",
    "unknown_tool",
    "unsupported",
]

_MAX_CAUSE_CHARS = 2_000
_MAX_LONG_CHARS = 5_000
"""For a script's own error message, and for a remedy, which may list every choice."""
_CHARS_KEPT_AT_EACH_END = 300


class ToolError(Exception):
    """A failure that the caller can act on. `details` are further fields of the error's result."""

    def __init__(self, code: Code, cause: str, remedy: str, **details: Any) -> None:
        self.code = code
        # Either may quote an argument, which can be megabytes long.
        self.cause = _cut_middle(cause, _MAX_LONG_CHARS if code == "script_failed" else _MAX_CAUSE_CHARS)
        self.remedy = _cut_middle(remedy, _MAX_LONG_CHARS)
        super().__init__(f"{self.cause} {self.remedy}")
        self.details = details

    def as_result(self) -> dict[str, Any]:
        return {"code": self.code, "cause": self.cause, "remedy": self.remedy, **self.details}


def _cut_middle(text: str, limit: int) -> str:
    """Keep both ends of a text that is too long: what follows a quoted value often says what is wrong."""
    if len(text) <= limit:
        return text
    kept = _CHARS_KEPT_AT_EACH_END
    return f"{text[:kept]}… [{len(text) - 2 * kept:,} more characters] …{text[-kept:]}"


def busy_error(cause: str, remedy: str, *, retryable: bool, **details: Any) -> ToolError:
    """A `busy` error. `retryable` says whether the same call can succeed later with nobody stepping in."""
    return ToolError("busy", cause, remedy, retryable=retryable, **details)


def file_error(error: OSError) -> ToolError:
    where = f" {error.filename}" if error.filename else " a file"
    return ToolError(
        "file_error",
        f"Could not use{where}: {error.strerror or error}.",
        "Check that the folder exists, is yours to write to, and has free space.",
    )


def suggest(wrong: str, valid: Iterable[str]) -> str:
    """A remedy that names the nearest valid name, then all of them."""
    names = list(valid)
    if not names:
        return "There are none to choose from. Call `doctor` to see what is set up."
    nearest = difflib.get_close_matches(wrong.lower()[:100], names, n=1, cutoff=0.5)
    choices = f"Choose from: {', '.join(names)}."
    return f"Did you mean `{nearest[0]}`? {choices}" if nearest else choices
