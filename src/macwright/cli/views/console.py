"""What every view on a terminal is made of."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from macwright.core.text import printable

COLOURS = {
    **dict.fromkeys(("ok", "ready", "confirmed", "read", "alive", "done", "passed"), "green"),
    **dict.fromkeys(("note", "unconfirmed", "act", "stale", "interrupted"), "yellow"),
    **dict.fromkeys(("gave_up", "not_approved", "stuck", "limit", "different"), "red"),
    **dict.fromkeys(("problem", "not_ready", "failed", "outward", "unreachable"), "red"),
}


def console(*, stderr: bool = False) -> Console:
    """Never takes text for markup. In a pipe, lines stay whole for grep."""
    plain = Console(markup=False, highlight=False, emoji=False, stderr=stderr)
    if not plain.is_terminal:
        plain.width = 100_000
    return plain


def literal(value: object, style: str = "") -> Text:
    return Text(printable(str(value)), style)


def show_table(table: Table) -> None:
    out = console()
    if out.is_terminal:
        out.print(table)
        return
    with out.capture() as captured:
        out.print(table)
    for line in captured.get().splitlines():
        out.out(line.rstrip())


def status(word: str) -> Text:
    return literal(word.replace("_", " "), COLOURS.get(word, "dim"))
