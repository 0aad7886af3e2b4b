"""How chats and messages look on a terminal."""

import re
import shlex
from collections.abc import Callable, Sequence
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from macwright.appdata.words.query import parse_words
from macwright.appdata.words.snippets import matching_spans
from macwright.cli.views.console import console, literal, show_table
from macwright.cli.views.lists import date_and_time, show_hint, show_indented, show_range
from macwright.core.text import one_line
from macwright.toolsets.messages.export import labels
from macwright.toolsets.messages.results.history_span import HistorySpan
from macwright.toolsets.messages.results.message_types import AppleMessage
from macwright.toolsets.messages.results.tool_types import ChatList, ChatPage, LeftOut, MessageSearchPage

_Highlight = Callable[[Text], None]

_TERMINAL_STYLES = {"bold": "bold", "italic": "italic", "underline": "underline", "strikethrough": "strike"}
_MAX_NAME_CHARS = 80
_NAME_COLUMN_WIDTH = 24


def show_chat_list(result: ChatList, *, hints: bool = True) -> None:
    """Print a table of chats. `hints`, here and below, adds the option that gets the next page."""
    out = console()
    show_range(result.get("range"))
    if not result["chats"]:
        out.print("No chats.")
        _show_left_out(result.get("left_out"))
        return
    table = Table(box=None, pad_edge=False, header_style="dim", expand=out.is_terminal)
    table.add_column("Id", justify="right", style="dim", no_wrap=True)
    name_width = _NAME_COLUMN_WIDTH if out.is_terminal else None
    table.add_column("Chat", style="bold", no_wrap=True, max_width=name_width)
    table.add_column("Unread", justify="right", style="bold blue", no_wrap=True)
    table.add_column("Latest", style="dim", no_wrap=True)
    table.add_column("", no_wrap=True, ratio=1)
    for chat in result["chats"]:
        last = chat["last_message"]
        folder = chat.get("filed_as") or (last and last.get("filed_as"))
        mark = literal(f"[{folder}] " if folder else "", "yellow")
        table.add_row(
            literal(chat["id"]),
            literal(one_line(chat["name"], _MAX_NAME_CHARS)),
            literal(chat["unread"] or ""),
            literal(date_and_time(last["date"] if last else None)),
            Text.assemble(mark, literal(last["preview"] if last else "")),
        )
    show_table(table)
    _show_left_out(result.get("left_out"))
    if hints:
        show_hint("More: --offset", result.get("next_offset"))


def show_chat_page(page: ChatPage, *, hints: bool = True) -> None:
    out = console()
    chat = page["chat"]
    out.print(Text.assemble(literal(chat["name"], "bold"), literal(f"  {labels.members(chat)}", "dim")))
    show_range(page.get("range"))
    for day, messages in groupby(page["messages"], labels.day_of):
        out.print(literal(f"\n{day}", "bold dim"))
        for message in messages:
            _show_message(out, message, labels.time_of(message))
    if not page["messages"]:
        out.print("No messages.")
    if hints:
        show_hint("Older: --cursor", page.get("older"))
        show_hint("Newer: --cursor", page.get("newer"))


def show_search_page(
    page: MessageSearchPage,
    query: str,
    *,
    words: str | None = None,
    is_by_words: bool = False,
    hints: bool = True,
) -> None:
    """Print hits. `is_by_words` says that `query` found nothing as it is, and was then read as `words`."""
    out = console()
    show_range(page.get("range"))
    if is_by_words and page["messages"]:
        out.print(literal(f"No message contains “{query}” exactly. These have its words:", "yellow"))
    wanted = parse_words(query if is_by_words else words)

    def highlight(text: Text) -> None:
        if query.strip():
            text.highlight_regex(re.compile(re.escape(query), re.IGNORECASE), "reverse")
        for start, end in matching_spans(wanted, text.plain):
            text.stylize("reverse", start, end)

    show_messages(page["messages"], highlight=highlight)
    if not page["messages"]:
        out.print("No messages match.")
    _show_left_out(page.get("left_out"))
    if "words_finds_more" in page:
        out.print(literal(f"More messages have these words: --words {shlex.quote(query)}", "dim"))
    elif "note" in page:
        out.print(literal(page["note"], "dim"))
    show_history_span(page.get("history"))
    if hints and "cursor" in page:
        total = f"{page['total']:,}"
        if "total_is_lower_bound" in page:
            total = f"at least {total}. To count them all: --exact-total"
        out.print(literal(f"{len(page['messages'])} of {total}", "dim"))
        show_hint("More: --cursor", page["cursor"])


def show_messages(messages: Sequence[AppleMessage], *, highlight: _Highlight | None = None) -> None:
    """Print messages that may be from any chat and day, each with its full date."""
    out = console()
    for message in messages:
        _show_message(out, message, date_and_time(message["date"]), highlight)


def show_history_span(span: HistorySpan | None) -> None:
    if span:
        console().print(
            literal(f"The history runs from {span['oldest'][:10]} to {span['newest'][:10]}.", "dim")
        )


def _show_left_out(left_out: LeftOut | None) -> None:
    if left_out:
        counts = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
        console().print(literal(f"Left out: {counts}. To see them: --include-junk", "dim"))


def _show_message(
    out: Console, message: AppleMessage, time_label: str, highlight: _Highlight | None = None
) -> None:
    time = literal(time_label, "dim")
    chat = Text()
    if "chat" in message and message["chat"] != message["sender"]:
        chat = literal(f" in {message['chat']}")
    if "event" in message:
        out.print(Text.assemble(time, " ", literal(message["event"]["text"], "italic dim"), chat))
        return
    sender = literal(message["sender"], "bold blue" if message["is_from_me"] else "bold green")
    notes = literal(" · ".join([f"#{message['id']}", *labels.flags(message)]), "dim")
    out.print(Text.assemble(time, " ", sender, chat, "  ", notes))
    show_indented(out, _styled_text(message, highlight))
    for detail in labels.detail_lines(message):
        show_indented(out, literal(detail, "dim"))


def _styled_text(message: AppleMessage, highlight: _Highlight | None) -> Text:
    text = literal(message.get("text", ""))
    if text.plain == message.get("text"):  # Otherwise escaping has moved the offsets.
        for styled in message.get("styles", ()):
            end = styled["start"] + len(styled["text"])
            for style in styled["styles"]:
                text.stylize(_TERMINAL_STYLES.get(style, ""), styled["start"], end)
    if highlight:
        highlight(text)
    return text
