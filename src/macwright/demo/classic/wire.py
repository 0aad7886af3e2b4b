"""How the simulated agent reads commands and writes replies, with the AgentBridge application's faults."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

_LINE_BYTES = 1022
_VALUE_BYTES = 959
_LAST_COUNTS = ("CMD", "SEQ", "TEXT")


class RefusalError(Exception):
    """Its arguments are the ERRCODE and the ERRMSG."""


@dataclass(frozen=True)
class Request:
    fields: dict[str, str]
    raw: bytes

    @property
    def name(self) -> str:
        return self.get("CMD").lower()

    def get(self, key: str) -> str:
        return self.fields.get(key, "")

    def number(self, key: str, absent: int = 0) -> int:
        """Digits up to the first other character, so a word reads as 0."""
        if key not in self.fields:
            return absent
        value = self.fields[key]
        digits = "".join(takewhile("0123456789".__contains__, value.removeprefix("-")))
        return int(digits or 0) * (-1 if value.startswith("-") else 1)


def read_request(raw: bytes, *, exact: bool) -> Request:
    """Needs no terminator. Unless `exact`, long lines and leading breaks are mangled."""
    lines = [line.decode("mac_roman") for line in raw.splitlines()]
    if not exact:
        lines = [
            line[at : at + _LINE_BYTES] for line in lines for at in range(0, len(line) or 1, _LINE_BYTES)
        ]
    fields: dict[str, str] = {}
    is_in_text = False
    for line in takewhile(lambda line: line != "---", lines):
        if is_in_text and line.startswith("+"):
            fields["TEXT"] += ("\r" if fields["TEXT"] or exact else "") + line[1:]
            continue
        key, _, value = line.partition(" ")
        key, is_in_text = key.upper(), key.upper() == "TEXT"
        if key in _LAST_COUNTS or key not in fields:
            fields[key] = value if exact else value[: 255 if key == "PATH" else _VALUE_BYTES]
    return Request(fields, raw)


def line(key: str, *parts: object) -> str:
    value = "|".join(map(str, parts))
    return f"{key} {value}\r" if value else f"{key}\r"


def rows(key: str, items: Iterable[Iterable[object]]) -> str:
    lines = [line(key, index, *item) for index, item in enumerate(items, 1)]
    return "".join(lines) + line("COUNT", len(lines))


def message(body: str, clock: datetime) -> bytes:
    return f"BRIDGE 0.1\r{body}TS {clock:%Y%m%dT%H%M%S}\r---\r".encode("mac_roman")
