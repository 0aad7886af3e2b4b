"""AppleDouble: a second file that holds a file's Finder information and resource fork."""

import struct
from dataclasses import replace

from macwright.toolsets.classic.forks.mac_file import FINDER_INFO_BYTES, MacFile

_MAGIC_AND_VERSION = bytes.fromhex("0005160700020000")
_HEADER = struct.Struct(">8s16sH")
_ENTRY = struct.Struct(">III")
_RESOURCE_FORK = 2
_FINDER_INFO = 9


def encode(file: MacFile) -> bytes:
    # macOS and file servers expect this filler, and these two entries in this order.
    start = _HEADER.size + 2 * _ENTRY.size
    return (
        _HEADER.pack(_MAGIC_AND_VERSION, b"Mac OS X".ljust(16), 2)
        + _ENTRY.pack(_FINDER_INFO, start, FINDER_INFO_BYTES)
        + _ENTRY.pack(_RESOURCE_FORK, start + FINDER_INFO_BYTES, len(file.resources))
        + file.finder_info
        + file.resources
    )


def decode_onto(file: MacFile, content: bytes) -> MacFile:
    """The file with the resource fork and Finder information in `content`. Raises ValueError if damaged."""
    if not content.startswith(_MAGIC_AND_VERSION):
        raise ValueError("it is not AppleDouble")
    try:
        *_, count = _HEADER.unpack_from(content)
        entries = [_ENTRY.unpack_from(content, _HEADER.size + at * _ENTRY.size) for at in range(count)]
    except struct.error:
        raise ValueError("its AppleDouble header is cut short") from None
    parts = {}
    for kind, start, size in entries:
        if kind in (_RESOURCE_FORK, _FINDER_INFO):
            if size and start + size > len(content):
                raise ValueError("it is shorter than its AppleDouble header says")
            parts[kind] = content[start : start + size]
    file = replace(file, resources=parts.get(_RESOURCE_FORK, b""))
    return file.with_finder_info(parts.get(_FINDER_INFO, b""))
