"""Building the commands that a host sends.

The format has no escaping, so a value that the Mac would misread is refused when its command is built.
"""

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
    """A checked command, which lacks only its sequence number and time."""

    name: str
    acts: bool
    """It changes something on the Mac, so a missing reply leaves it `unconfirmed`."""
    lines: tuple[str, ...]

    def encode(self, sequence: int, moment: datetime) -> bytes:
        header = ("BRIDGE 0.1", f"SEQ {sequence:05d}", f"CMD {self.name}", f"TS {moment:%Y%m%dT%H%M%S}")
        return "\r".join((*header, *self.lines, "---", "")).encode(ENCODING)


def query(name: str, /, **values: str | int | None) -> Command:
    """A command that only reads. Each keyword is a field, and one that is None is left out."""
    return _build(name, values, text=None, acts=False)


def action(name: str, /, *, text: str | None = None, **values: str | int | None) -> Command:
    """A command that changes something. Only `text` may have several lines."""
    return _build(name, values, text=text, acts=True)


def _build(name: str, values: dict[str, str | int | None], *, text: str | None, acts: bool) -> Command:
    lines = [_field_line(key, str(value)) for key, value in values.items() if value is not None]
    if text is not None:
        first, *further = to_mac(text, "text").split("\r")
        lines += [f"TEXT {first}", *(f"+{line}" for line in further)]
    command = Command(name, acts, tuple(lines))
    size = len(command.encode(LAST_SEQUENCE, _ANY_MOMENT))
    if size > MAX_MESSAGE_BYTES:
        cause = f"This makes a message of {size:,} bytes, and the protocol allows {MAX_MESSAGE_BYTES:,}."
        raise ToolError("too_large", cause, "Send it in parts, or put it in a file in the shared folder.")
    return command


def _field_line(key: str, given: str) -> str:
    value = to_mac(given, key)
    limit = MAX_PATH_BYTES if key in ("path", "dest") else MAX_VALUE_BYTES
    if "\r" in value:
        cause = f"The {key} has a line break, which the Mac would read as the start of another instruction."
        raise ToolError(
            "invalid_argument", cause, "Remove it. The protocol cannot name anything that has one."
        )
    if len(value) > limit:
        cause = f"The {key} has {len(value):,} characters, and the Mac would cut it at {limit}."
        raise ToolError("too_large", cause, "Use a shorter one.")
    return f"{key.upper()} {value}"
