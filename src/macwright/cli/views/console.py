"""The helpers that all views share: a console, escaped text, tables and coloured status words."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from macwright.core.text import printable

_UNWRAPPED_WIDTH = 100_000
STATUS_COLOURS = {
    **dict.fromkeys(("ok", "ready", "confirmed", "read", "alive", "done", "passed"), "green"),
    **dict.fromkeys(("note", "unconfirmed", "act", "stale", "interrupted"), "yellow"),
    **dict.fromkeys(("gave_up", "not_approved", "stuck", "limit", "different"), "red"),
    **dict.fromkeys(("problem", "not_ready", "failed", "outward", "unreachable"), "red"),
}


def console(*, stderr: bool = False) -> Console:
    """Return a console that never reads text as markup. In a pipe it wraps no line, so that grep works."""
    out = Console(markup=False, highlight=False, emoji=False, stderr=stderr)
    if not out.is_terminal:
        out.width = _UNWRAPPED_WIDTH
        out.soft_wrap = True
    return out


def literal(value: object, style: str = "") -> Text:
    """Return the value as text that is safe to print, with its control characters spelt out."""
    return Text(printable(str(value)), style)


def show_table(table: Table) -> None:
    """Print a table. In a pipe, the padding at the end of each line is removed."""
    out = console()
    if out.is_terminal:
        out.print(table)
        return
    with out.capture() as captured:
        out.print(table)
    for line in captured.get().splitlines():
        out.out(line.rstrip())


def status(word: str) -> Text:
    """Return a status, an outcome or an effect in its colour."""
    return literal(word.replace("_", " "), STATUS_COLOURS.get(word, "dim"))
