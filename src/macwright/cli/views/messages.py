"""How chats and messages look on a terminal."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from macwright.cli.views.console import console, literal, show_table
from macwright.core.results import Json
from macwright.core.text import one_line
from macwright.toolsets.messages.export.labels import day_of, details, flags, members, time_of

_TERMINAL_STYLES = {"bold": "bold", "italic": "italic", "underline": "underline", "strikethrough": "strike"}


def show_result(tool: str, arguments: Json, result: Json, *, hints: bool = True) -> None:
    VIEWS[tool](arguments, result)
    ways_on = {
        "next_offset": "More: --offset",
        "older": "Older: --cursor",
        "newer": "Newer: --cursor",
        "cursor": "More: --cursor",
    }
    for field, hint in ways_on.items():
        if hints and field in result:
            console().print(literal(f"{hint} {result[field]}", "dim"), soft_wrap=True)


def show_messages(messages: Sequence[Json], *, with_days: bool, highlight: str = "") -> None:
    out, day = console(), None
    for message in messages:
        if with_days and day != (day := day_of(message)):
            out.print(literal(f"\n{day}", "bold dim"))
        when = literal(time_of(message) if with_days else _date_and_time(message.get("date")), "dim")
        chat = literal(
            f" in {message['chat']}" if message.get("chat", message["sender"]) != message["sender"] else ""
        )
        if "event" in message:
            out.print(Text.assemble(when, " ", literal(message["event"]["text"], "italic dim"), chat))
            continue
        sender = literal(message["sender"], "bold blue" if message["is_from_me"] else "bold green")
        notes = literal(" · ".join([f"#{message['id']}", *flags(message)]), "dim")
        out.print(Text.assemble(when, " ", sender, chat, "  ", notes))
        for line in (_text(message, highlight), *(literal(detail, "dim") for detail in details(message))):
            if line:
                out.print(Padding.indent(line, 6) if out.is_terminal else _indented(line))


def _chats(_arguments: Json, result: Json) -> None:
    if not result["chats"]:
        console().print("No chats.")
        return
    table = Table(box=None, pad_edge=False, header_style="dim", expand=console().is_terminal)
    table.add_column("Id", justify="right", style="dim", no_wrap=True)
    table.add_column("Chat", style="bold", no_wrap=True, max_width=24 if console().is_terminal else None)
    table.add_column("Unread", justify="right", style="bold blue", no_wrap=True)
    table.add_column("Latest", style="dim", no_wrap=True)
    table.add_column("", no_wrap=True, ratio=1)
    for chat in result["chats"]:
        last = chat["last_message"] or {}
        cells = (
            chat["id"],
            one_line(chat["name"], 80),
            chat["unread"] or "",
            _date_and_time(last.get("date")),
        )
        table.add_row(*map(literal, cells), literal(last.get("preview", "")))
    show_table(table)


def _conversation(_arguments: Json, result: Json) -> None:
    chat = result["chat"]
    console().print(Text.assemble(literal(chat["name"], "bold"), literal(f"  {members(chat)}", "dim")))
    show_messages(result["messages"], with_days=True)
    if not result["messages"]:
        console().print("No messages.")


def _hits(arguments: Json, result: Json) -> None:
    show_messages(result["messages"], with_days=False, highlight=arguments.get("query", ""))
    if not result["messages"]:
        console().print("No messages match.")
    if "note" in result:
        console().print(literal(result["note"], "dim"))


VIEWS: dict[str, Callable[[Json, Json], None]] = {
    "messages_list_chats": _chats,
    "messages_read_chat": _conversation,
    "messages_search": _hits,
    "messages_wait": _hits,
}


def _date_and_time(date: str | None) -> str:
    return f"{datetime.fromisoformat(date):%Y-%m-%d %H:%M}" if date else "undated"


def _text(message: Json, highlight: str) -> Text:
    text = literal(message.get("text", ""))
    if text.plain == message.get("text"):  # Otherwise escaping has moved the offsets.
        for run in message.get("styles", ()):
            for style in run["styles"]:
                text.stylize(_TERMINAL_STYLES.get(style, ""), run["start"], run["start"] + len(run["text"]))
    if highlight.strip():
        text.highlight_regex(re.compile(re.escape(highlight), re.IGNORECASE), "reverse")
    return text


def _indented(text: Text) -> str:
    return "\n".join(f"      {line}" for line in text.plain.split("\n"))
