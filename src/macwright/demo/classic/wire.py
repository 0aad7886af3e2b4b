"""How the simulated Classic agent reads commands and writes replies, with AgentBridge's faults."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from itertools import takewhile

_LINE_BYTES = 1022
_VALUE_BYTES = 959
_PATH_BYTES = 255
_LAST_VALUE_WINS = ("CMD", "SEQ", "TEXT")
"""For any other key that is repeated, the first value wins."""


class ErrorCode(IntEnum):
    """The values of ERRCODE that the simulated Mac gives."""

    UNKNOWN_COMMAND = 100
    BAD_PARAMETERS = 200
    APP_NOT_FOUND = 300
    APP_NOT_RUNNING = 301
    FILE_NOT_FOUND = 400
    NAME_TAKEN = 403


class RefusalError(Exception):
    """A command was refused. The reply gives `code` as ERRCODE and `message` as ERRMSG."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message


@dataclass(frozen=True)
class Request:
    """A command as the simulated Mac read it."""

    fields: dict[str, str]
    raw: bytes

    @property
    def name(self) -> str:
        return self.get("CMD").lower()

    def get(self, key: str) -> str:
        return self.fields.get(key, "")

    def number(self, key: str, absent: int = 0) -> int:
        """A field's digits up to the first other character, so a word reads as 0."""
        if key not in self.fields:
            return absent
        value = self.fields[key]
        digits = "".join(takewhile("0123456789".__contains__, value.removeprefix("-")))
        magnitude = int(digits or 0)
        return -magnitude if value.startswith("-") else magnitude


def read_request(raw: bytes, *, exact: bool) -> Request:
    """Parse a command, even one with no terminator. Unless `exact`, mangle long lines and leading breaks."""
    lines = [line.decode("mac_roman") for line in raw.splitlines()]
    if not exact:
        lines = [
            line[at : at + _LINE_BYTES] for line in lines for at in range(0, len(line) or 1, _LINE_BYTES)
        ]
    fields: dict[str, str] = {}
    is_in_text = False
    for line in takewhile(lambda line: line != "---", lines):
        if is_in_text and line.startswith("+"):
            if fields["TEXT"] or exact:
                fields["TEXT"] += "\r"
            fields["TEXT"] += line[1:]
            continue
        key, _, value = line.partition(" ")
        key = key.upper()
        is_in_text = key == "TEXT"
        if key in _LAST_VALUE_WINS or key not in fields:
            limit = _PATH_BYTES if key == "PATH" else _VALUE_BYTES
            fields[key] = value if exact else value[:limit]
    return Request(fields, raw)


def line(key: str, *parts: object) -> str:
    value = "|".join(map(str, parts))
    return f"{key} {value}\r" if value else f"{key}\r"


def rows(key: str, items: Iterable[Iterable[object]]) -> str:
    lines = [line(key, index, *item) for index, item in enumerate(items, 1)]
    return "".join(lines) + line("COUNT", len(lines))


def message(body: str, clock: datetime) -> bytes:
    return f"BRIDGE 0.1\r{body}TS {clock:%Y%m%dT%H%M%S}\r---\r".encode("mac_roman")
