"""Printing results and errors."""

import json
import re
import sys

import click

from macwright.core.errors import ToolError
from macwright.core.results import Json
from macwright.core.text import printable

# JSON leaves these as they are, and a terminal would obey them.
_RAW_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def show_json(value: object, *, one_line: bool = False) -> None:
    """Print JSON in UTF-8, indented on a terminal and on one line in a pipe."""
    indent = 2 if sys.stdout.isatty() and not one_line else None
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    escaped = _RAW_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    click.echo(escaped.encode())


def show_error(error: ToolError, as_json: bool) -> None:
    """Print an error as JSON on stdout, or as text on stderr."""
    if as_json:
        show_json(error.as_result())
        return
    lines = [error.cause, error.remedy]
    lines += [f"  {_describe_candidate(candidate)}" for candidate in error.details.get("candidates", ())]
    click.echo(click.style("Error: ", fg="red", bold=True) + printable("\n".join(lines)), err=True)


def _describe_candidate(candidate: Json) -> str:
    """Describe one match of an `ambiguous` error. Its keys depend on the toolset that raised it."""
    line = str(candidate.get("name", candidate.get("title")))
    if "chat_id" in candidate:
        line += f" (chat {candidate['chat_id']})"
    identifiers = candidate.get("handles")
    if not identifiers:
        identifiers = [str(candidate[key]) for key in ("id", "url", "preview") if key in candidate]
    return f"{line}: {', '.join(identifiers)}".removesuffix(": ")
