"""What the `send` commands share: their options, and reading the text."""

import sys

import click

from macwright.cli import options

_MAX_TEXT_BYTES = 1_000_000

send_options = options.combine(
    click.option("--allow-duplicate", is_flag=True, help="Send even if the same was just sent."),
    click.option("--dry-run", is_flag=True, help="Show what would be sent, and send nothing."),
)


def read_text(given: str) -> str:
    """The text itself or, for `-`, what is on stdin without its last line break."""
    from macwright.core.errors import ToolError
    from macwright.core.text import decode_saved_text

    if given != "-":
        return given
    raw = sys.stdin.buffer.read(_MAX_TEXT_BYTES + 1)
    if len(raw) > _MAX_TEXT_BYTES:
        raise ToolError("too_large", "The text on stdin is over 1 MB.", "Send a shorter text.")
    try:
        return decode_saved_text(raw).removesuffix("\n")
    except UnicodeDecodeError:
        raise ToolError("invalid_argument", "What is on stdin is not UTF-8 text.", "Convert it.") from None
