"""Parsing the replies and heartbeats that a Mac writes, which may be half written.

Names and clipboard text arrive raw, so a line break is not always the end of a value, nor `---` the end of
the message. Values that can hold one are therefore read by their shape.
"""

import re
from dataclasses import dataclass, field

from macwright.toolsets.classic.protocol.text import ENCODING

CLIPBOARD_CUT_AT = 1018
"""The AgentBridge application stops a clipboard here, and runs on into `LENGTH` without a line break."""

_END = r"(?:\r\n?|\n)"
_NAME = r".{0,255}?"
_CODE = r"[^|]{0,4}"
_NUMBER = r"-?\d{1,20}"
_INDEX = rf"(?P<index>{_NUMBER})"
BOUNDS = rf"{_NUMBER}(?:,{_NUMBER}){{3}}"
_ROW_FIELDS = {
    "WINDOW": (
        _INDEX,
        r"(?P<app>[^|\r\n]*)",
        f"(?P<title>{_NAME})",
        f"(?P<bounds>{BOUNDS})",
        r"(?P<layer>\w+)",
    ),
    "PROCESS": (
        _INDEX,
        f"(?P<name>{_NAME})",
        f"(?P<creator>{_CODE})",
        f"(?P<pid>{_NUMBER})",
        f"(?P<kb>{_NUMBER})",
    ),
    "MENUBAR": (_INDEX, f"(?P<title>{_NAME})"),
    "MENUITEM": (
        _INDEX,
        f"(?P<name>{_NAME})",
        "(?P<state>enabled|disabled|0|1)",
        r"(?P<shortcut>Cmd-.|[^|\r\n]*)",
    ),
    "VOLUME": (_INDEX, f"(?P<name>{_NAME})", f"(?P<free>{_NUMBER})", f"(?P<total>{_NUMBER})"),
    "FILEENTRY": (
        _INDEX,
        f"(?P<name>{_NAME})",
        f"(?P<type>{_CODE})",
        f"(?P<creator>{_CODE})",
        f"(?P<bytes>{_NUMBER})",
        "(?P<folder>[01])",
    ),
}
_ROW_PATTERNS = {key: re.compile(r"\|".join(parts) + _END, re.DOTALL) for key, parts in _ROW_FIELDS.items()}
_LINE = re.compile(rf"(?P<key>[^ \r\n]*) ?(?P<value>[^\r\n]*)(?:{_END}|\Z)")
_TITLE = re.compile(rf"(?P<value>{_NAME}){_END}(?=BOUNDS {BOUNDS}{_END})", re.DOTALL)
_MENU_TITLE = re.compile(
    rf"{_INDEX}\|(?P<title>{_NAME}){_END}(?=MENUBAR {_NUMBER}\||COUNT {_NUMBER}{_END})", re.DOTALL
)
_CONTINUED = re.compile(rf"(?P<value>[^\r\n]*(?:{_END}\+[^\r\n]*)*){_END}")
_CLIPBOARD_TAIL = re.compile(rf"LENGTH (\d{{1,10}}){_END}(?:.*{_END})?---{_END}?\Z", re.DOTALL)
_NUMERIC_KEYS = ("SEQ", "COUNT", "LENGTH")
_SINGLE_VALUED_KEYS = (*_NUMERIC_KEYS, "STATUS", "ERRCODE", "RESULT", "TEXT", "TITLE", "BOUNDS")

Row = dict[str, str]


@dataclass
class WireMessage:
    """A parsed reply or heartbeat: its single values, and its rows, both by key."""

    values: dict[str, str] = field(default_factory=dict)
    rows: dict[str, list[Row | None]] = field(default_factory=dict)
    """None stands for a malformed row."""
    fault: str | None = None
    """Why the message cannot be trusted, although it is complete."""

    @property
    def may_be_cut(self) -> bool:
        """Whether this could be half a reply, since a clipboard or a name can imitate the end of one."""
        has_bad_row = any(None in rows for rows in self.rows.values())
        is_open_ended = "TEXT" in self.values or "MENUBAR" in self.rows
        return is_open_ended or has_bad_row or ("TITLE" in self.values and "BOUNDS" not in self.values)

    def add(self, key: str, value: str) -> None:
        first = self.values.setdefault(key, value)
        if key in _SINGLE_VALUED_KEYS and first != value:
            self.fault = f"it gives {key} twice, and differently"
        elif key in _NUMERIC_KEYS and not re.fullmatch(r"\d{1,20}", value.strip()):
            self.fault = f"its {key} is not a whole number"

    def number(self, key: str) -> int | None:
        value = self.values.get(key, "").strip()
        return int(value) if re.fullmatch(_NUMBER, value) else None


def parse_reply(content: bytes, sequence: int) -> WireMessage | None:
    """The reply, if it is whole and answers the command with this number."""
    reply = parse_message(content)
    is_answer = reply and reply.number("SEQ") == sequence and "STATUS" in reply.values
    return reply if is_answer else None


def parse_message(content: bytes) -> WireMessage | None:
    """Everything up to the terminator, or None if that has not been written yet."""
    text = content.decode(ENCODING)
    message = WireMessage()
    position: int | None = 0
    while position is not None and position < len(text):
        line = _LINE.match(text, position)
        assert line
        if line[0].rstrip("\r\n") == "---":
            return message
        position = _read_field(message, text, line)
    return None


def _read_field(message: WireMessage, text: str, line: re.Match[str]) -> int | None:
    """Add the field that starts on this line, and say where the next one starts, if that can be told."""
    # Only ASCII has a case here: MacRoman's dotless i and its ligatures would turn into letters of a key.
    key = line["key"].upper() if line["key"].isascii() else line["key"]
    start = line.start("value")
    if key in _ROW_PATTERNS:
        row = _match_row(message, key, text, start)
        message.rows.setdefault(key, []).append(row.groupdict() if row else None)
        return (row or line).end()
    if key == "TEXT" and key not in message.values:
        return _read_text(message, text, start)
    found = line
    if key == "TITLE":
        found = _TITLE.match(text, start) or line
    message.add(key, found["value"])
    return found.end()


def _match_row(message: WireMessage, key: str, text: str, start: int) -> re.Match[str] | None:
    # A menu's title is its row's last field, so only what follows tells where it ends.
    is_followed = key == "MENUBAR" and message.values.keys().isdisjoint(("COUNT", "STATUS"))
    if is_followed and (row := _MENU_TITLE.match(text, start)):
        return row
    return _ROW_PATTERNS[key].match(text, start)


def _read_text(message: WireMessage, text: str, start: int) -> int | None:
    """Add the TEXT field, which may be a raw clipboard followed by its LENGTH. Return where it ends."""
    if message.values.get("RESULT", "").strip().lower() == "text":
        if tail := _CLIPBOARD_TAIL.match(text, max(text.rfind("LENGTH "), start)):
            body = text[start : tail.start()]
            length = int(tail[1])
            if body[length:] in ("\r", "\n", "\r\n") or len(body) == CLIPBOARD_CUT_AT <= length:
                message.values["TEXT"] = body[:length]
                return tail.start()
        if "STATUS" not in message.values:
            return None
    # The form in the specification, where further lines start with `+`.
    continued = _CONTINUED.match(text, start)
    if not continued:
        return None
    message.values["TEXT"] = re.sub(rf"{_END}\+", "\r", continued["value"])
    return continued.end()
