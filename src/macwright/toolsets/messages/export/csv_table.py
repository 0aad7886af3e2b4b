"""The CSV export: one message a row, in cells that a spreadsheet leaves as text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from macwright.toolsets.messages.export import labels
from macwright.toolsets.messages.export.stream import ChatStream
from macwright.toolsets.messages.results.message_types import AppleChat, AppleMessage

_COLUMNS = (
    *("date", "chat", "sender", "text", "attachments", "tapbacks", "details"),
    *("handle", "service", "is_from_me", "id", "chat_id", "reply_to_id"),
)
_BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel does not read the file as UTF-8."""
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_WEEKDAY = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_NO_LETTER = r"[\W\d_]"
_NOT_LEFT_AS_TEXT = re.compile(
    # A formula, also in full-width characters. A quote is here so that the one added can always be removed.
    r"[\t\n]|\s*[-=+@'\uff0d\uff1d\uff0b\uff20]"
    r"|\s*(?:true|false|#[a-z/0]+[!?]?)\s*\Z"
    # A number, amount, date or time: digits with at most one word, as in 007, 1e5, $5, 3 May and 5 pm.
    rf"|[\W_]*(?:{_WEEKDAY}\W*)?(?:{_MONTH}\W*)?"
    rf"\d{_NO_LETTER}*+(?:[^\W\d_]++{_NO_LETTER}*+)?(?:[ap]m|z)?\s*\Z",
    re.IGNORECASE,
)


def render_csv(chats: ChatStream) -> Iterator[str]:
    yield csv_header(_COLUMNS)
    for chat, messages in chats:
        for message in messages:
            yield csv_line(_cells(chat, message))


def csv_header(columns: Iterable[str]) -> str:
    return f"{_BYTE_ORDER_MARK}{','.join(columns)}\r\n"


def csv_line(cells: Iterable[str | int]) -> str:
    line = io.StringIO()
    # Every text is quoted, since spreadsheets may also split at a semicolon or a tab.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return line.getvalue()


def text_cell(text: str) -> str:
    """The text, after a `'` if a spreadsheet would run it or turn it into a number or a date."""
    text = labels.spell_controls(text)
    return f"'{text}" if _NOT_LEFT_AS_TEXT.match(text) else text


def _cells(chat: AppleChat, message: AppleMessage) -> list[str | int]:
    details = [*labels.flags(message), *labels.context_lines(message)]
    details += [*labels.card_lines(message), *labels.history_lines(message)]
    if "event" in message:
        details.insert(0, message["event"]["text"])
    texts = (
        chat["name"],
        message["sender"],
        message.get("text", ""),
        "\n".join(attachment.get("name", "no name") for attachment in message.get("attachments", ())),
        "\n".join(labels.tapback_lines(message)),
        "\n".join(details),
        message.get("handle", ""),
        message.get("service", ""),
    )
    return [
        message["date"] or "",
        *map(text_cell, texts),
        int(message["is_from_me"]),
        message["id"],
        chat["id"],
        message.get("reply_to", {}).get("id", ""),
    ]
