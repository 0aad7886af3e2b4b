"""What the views of searches and lists share."""

from datetime import datetime

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from macwright.appdata.words.query import parse_words
from macwright.appdata.words.snippets import matching_spans
from macwright.cli.views.console import console, literal
from macwright.core.time_range import UsedRange

_INDENT = 6


def describe_range(used: UsedRange) -> str:
    """The dates as they were understood, such as `Dates: from Mon 2026-03-02 00:00:00`."""
    ends = (("from", used.get("after")), ("to", used.get("before")))
    return "Dates: " + " ".join(f"{word} {datetime.fromisoformat(end):%a %F %T}" for word, end in ends if end)


def show_range(used: UsedRange | None) -> None:
    if used:
        console().print(literal(describe_range(used), "dim"))


def show_indented(out: Console, text: Text) -> None:
    if not text:
        return
    if out.is_terminal:
        out.print(Padding.indent(text, _INDENT))
    else:
        out.print("\n".join(" " * _INDENT + line for line in text.plain.split("\n")))


def show_hint(option: str, value: str | int | None) -> None:
    if value is not None:
        console().print(literal(f"{option} {value}", "dim"), soft_wrap=True)


def date_and_time(date: str | None) -> str:
    return f"{datetime.fromisoformat(date):%Y-%m-%d %H:%M}" if date else "undated"


def highlighted(text: str, words: str | None, style: str = "") -> Text:
    """The text, safe to print, with the places where `words` match in reverse video."""
    shown = literal(text, style)
    for start, end in matching_spans(parse_words(words), shown.plain):
        shown.stylize("reverse", start, end)
    return shown
