"""MacBinary II: a header, the data fork and the resource fork, each padded to a whole block."""

import struct
from binascii import crc_hqx

from macwright.toolsets.classic.forks.mac_file import MacFile

_BLOCK = 128
_VERSION = 129
_VERSION_OFFSET = 122
_MAX_NAME_BYTES = 63
_HEADER = struct.Struct(">x64p4s4sB9xIIII2xB18xHBB")
"""The part of the header that the checksum covers."""


def encode(file: MacFile) -> bytes:
    header = _HEADER.pack(
        file.name.encode("mac_roman"),
        file.type,
        file.creator,
        file.finder_flags >> 8,
        len(file.data),
        len(file.resources),
        file.created,
        file.modified,
        file.finder_flags & 0xFF,
        0,  # The length of a secondary header.
        _VERSION,
        _VERSION,  # The oldest version that can read it.
    )
    parts = (header + crc_hqx(header, 0).to_bytes(2), file.data, file.resources)
    return b"".join(part.ljust(_round_up_to_block(len(part)), b"\0") for part in parts)


def is_macbinary(content: bytes) -> bool:
    """Whether this is MacBinary II or III. Version I has no checksum, and cannot be told from other data."""
    header = content[: _HEADER.size]
    checksum = content[_HEADER.size : _HEADER.size + 2]
    is_named = len(content) >= _BLOCK and content[0] == 0 and 1 <= content[1] <= _MAX_NAME_BYTES
    return is_named and content[_VERSION_OFFSET] >= _VERSION and crc_hqx(header, 0).to_bytes(2) == checksum


def decode(content: bytes) -> MacFile:
    """The file inside. Raises ValueError, which says what is wrong."""
    if not is_macbinary(content):
        raise ValueError("it is not MacBinary II or III")
    (
        name,
        kind,
        creator,
        high_flags,
        data_size,
        resource_size,
        created,
        modified,
        low_flags,
        secondary_size,
        *_,
    ) = _HEADER.unpack_from(content)
    data_start = _BLOCK + _round_up_to_block(secondary_size)
    data = content[data_start : data_start + data_size]
    resources = content[data_start + _round_up_to_block(data_size) :][:resource_size]
    if (len(data), len(resources)) != (data_size, resource_size):
        raise ValueError("it is shorter than its MacBinary header says")
    flags = high_flags << 8 | low_flags
    return MacFile(name.decode("mac_roman"), data, resources, kind, creator, flags, created, modified)


def _round_up_to_block(size: int) -> int:
    return size + -size % _BLOCK
