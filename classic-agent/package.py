"""Make the linked image into an application, as MacBinary: `package.py IMAGE APPLICATION.bin`."""

import re
import struct
import sys
from datetime import date
from pathlib import Path

from macresources import Resource, make_file

from macwright.toolsets.classic.forks import macbinary
from macwright.toolsets.classic.forks.mac_file import MacFile

PARTITION_BYTES = 384 * 1024
# Takes suspend and resume events, runs in the background, activates its own windows, is 32-bit clean, and
# takes Apple Events.
SIZE_FLAGS = 0x4000 | 0x1000 | 0x0800 | 0x0080 | 0x0040
LOCKED, PRELOADED = 0x10, 0x04
DEVELOPMENT_STAGE = 0x20
# A fixed date, so that the same source always gives the same bytes.
DATE = (date(2001, 1, 1) - date(1904, 1, 1)).days * 86_400


def jump_table() -> bytes:
    """Room for QuickDraw's globals below A5, and one entry above it, which loads segment 1 and starts it."""
    above_a5, below_a5, table_size, table_offset = 40, 256, 8, 32
    return struct.pack(">4I4H", above_a5, below_a5, table_size, table_offset, 0, 0x3F3C, 1, 0xA9F0)


def version() -> bytes:
    header = Path(__file__).with_name("agent.h").read_text(encoding="utf-8")
    [short] = re.findall(r'AGENT_VERSION "(.*)"', header)
    major, minor, fix = map(int, short.split("."))
    texts = (short.encode(), f"{short}, experimental. MIT licence".encode())
    numbers = struct.pack(">4BH", major, minor << 4 | fix, DEVELOPMENT_STAGE, 0, 0)
    return numbers + b"".join(bytes([len(text)]) + text for text in texts)


def application(image: bytes) -> MacFile:
    first_entry, entries = 0, 1
    resources = [
        Resource(b"CODE", 0, data=jump_table()),
        # Locked, since its variables are inside it and a timer may call it.
        Resource(
            b"CODE", 1, attribs=LOCKED | PRELOADED, data=struct.pack(">2H", first_entry, entries) + image
        ),
        Resource(b"SIZE", -1, data=struct.pack(">H2I", SIZE_FLAGS, PARTITION_BYTES, PARTITION_BYTES)),
        Resource(b"vers", 1, data=version()),
    ]
    return MacFile(
        "macwright Agent", b"", make_file(resources), b"APPL", b"mwAg", created=DATE, modified=DATE
    )


if __name__ == "__main__":
    source, destination = map(Path, sys.argv[1:])
    destination.write_bytes(macbinary.encode(application(source.read_bytes())))
