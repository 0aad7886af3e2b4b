"""Paging cursors. They hold all that the next call needs, so they work from one process to the next."""

import base64
import struct
import zlib
from collections.abc import Sequence

from macwright.core.errors import ToolError


def make_cursor(kind: str, numbers: Sequence[int], extra: bytes = b"") -> str:
    """Pack 64-bit numbers and any extra bytes into text. Only a reader of the same `kind` accepts it."""
    content = struct.pack(f">{len(numbers)}q", *numbers) + extra
    return base64.urlsafe_b64encode(_checksum(kind, content) + content).decode().rstrip("=")


def read_cursor(kind: str, cursor: str, count: int) -> tuple[tuple[int, ...], bytes]:
    """The `count` numbers and the extra bytes that `make_cursor` was given."""
    try:
        raw = base64.urlsafe_b64decode(cursor.strip() + "==")
        if raw[:3] == _checksum(kind, raw[3:]):
            return struct.unpack_from(f">{count}q", raw, 3), raw[3 + 8 * count :]
    except (ValueError, struct.error):
        pass
    remedy = "Pass it back exactly as this tool returned it, or leave it out to start afresh."
    raise ToolError("invalid_argument", "`cursor` is not one that this tool gave out.", remedy)


def _checksum(kind: str, content: bytes) -> bytes:
    # The first byte is fixed so that a cursor never starts with a dash, like a command-line option.
    return b"c" + (zlib.crc32(kind.encode() + content) & 0xFFFF).to_bytes(2)
