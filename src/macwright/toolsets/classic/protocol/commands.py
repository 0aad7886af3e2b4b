"""Commands. The format has no escaping, so one that exists has been checked to mean only what it says."""

from dataclasses import dataclass
from datetime import UTC, datetime

from macwright.core.errors import ToolError
from macwright.toolsets.classic.protocol.text import ENCODING, to_mac

LAST_SEQUENCE = 99_999
MAX_MESSAGE_BYTES = 32_767
MAX_VALUE_BYTES = 959
MAX_PATH_BYTES = 255
_ANY_MOMENT = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Command:
    name: str
    acts: bool
    """It changes something, so running it and not knowing is not harmless."""
    lines: tuple[str, ...]

    def encode(self, sequence: int, moment: datetime) -> bytes:
        header = ("BRIDGE 0.1", f"SEQ {sequence:05d}", f"CMD {self.name}", f"TS {moment:%Y%m%dT%H%M%S}")
        return "\r".join((*header, *self.lines, "---", "")).encode(ENCODING)


def query(name: str, /, **values: str | int | None) -> Command:
    return _build(name, False, values, None)


def action(name: str, /, *, text: str | None = None, **values: str | int | None) -> Command:
    return _build(name, True, values, text)


def _build(name: str, acts: bool, values: dict[str, str | int | None], text: str | None) -> Command:
    lines = [_line(key, str(value)) for key, value in values.items() if value is not None]
    if text is not None:
        first, *further = to_mac(text, "text").split("\r")
        lines += [f"TEXT {first}", *(f"+{line}" for line in further)]
    command = Command(name, acts, tuple(lines))
    size = len(command.encode(LAST_SEQUENCE, _ANY_MOMENT))
    if size > MAX_MESSAGE_BYTES:
        cause = f"This makes a message of {size:,} bytes, and the protocol allows {MAX_MESSAGE_BYTES:,}."
        raise ToolError("too_large", cause, "Send it in parts, or put it in a file in the shared folder.")
    return command


def _line(key: str, given: str) -> str:
    value, limit = to_mac(given, key), MAX_PATH_BYTES if key in ("path", "dest") else MAX_VALUE_BYTES
    if "\r" in value:
        cause = f"The {key} has a line break, which the Mac would read as the start of another instruction."
        raise ToolError(
            "invalid_argument", cause, "Remove it. The protocol cannot name anything that has one."
        )
    if len(value) > limit:
        cause = f"The {key} has {len(value):,} characters, and the Mac would cut it at {limit}."
        raise ToolError("too_large", cause, "Use a shorter one.")
    return f"{key.upper()} {value}"
