"""Printing results and errors."""

import json
import re
import sys

import click

from macwright.core.errors import ToolError
from macwright.core.text import printable

# JSON leaves these as they are, and a terminal would obey them.
_RAW_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def show_json(value: object, *, one_line: bool = False) -> None:
    indent = 2 if sys.stdout.isatty() and not one_line else None
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    click.echo(_RAW_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode())


def show_error(error: ToolError, as_json: bool) -> None:
    if as_json:
        show_json(error.as_result())
        return
    lines = [error.cause, error.remedy]
    for candidate in error.details.get("candidates", ()):
        chat = f" (chat {candidate['chat_id']})" if "chat_id" in candidate else ""
        facts = candidate.get("handles") or [str(candidate[key]) for key in ("id", "url") if key in candidate]
        name = candidate.get("name", candidate.get("title"))
        lines.append(f"  {name}{chat}: {', '.join(facts)}".removesuffix(": "))
    click.echo(click.style("Error: ", fg="red", bold=True) + printable("\n".join(lines)), err=True)
