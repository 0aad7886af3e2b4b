"""MacBinary II: a header, the data fork and the resource fork, each padded to a whole block."""

import struct
from binascii import crc_hqx

from macwright.toolsets.classic.forks.mac_file import MacFile

_BLOCK = 128
_VERSION = 129
_HEADER = struct.Struct(">x64p4s4sB9xIIII2xB18xHBB")
"""All that the checksum covers."""


def encode(file: MacFile) -> bytes:
    header = _HEADER.pack(
        *(file.name.encode("mac_roman"), file.type, file.creator, file.finder_flags >> 8),
        *(len(file.data), len(file.resources), file.created, file.modified, file.finder_flags & 0xFF),
        *(0, _VERSION, _VERSION),
    )
    parts = (header + crc_hqx(header, 0).to_bytes(2), file.data, file.resources)
    return b"".join(part.ljust(_padded(len(part)), b"\0") for part in parts)


def is_macbinary(content: bytes) -> bool:
    """Version I has no checksum, and so cannot be told from other data."""
    header, checksum = content[: _HEADER.size], content[_HEADER.size : _HEADER.size + 2]
    is_named = len(content) >= _BLOCK and content[0] == 0 and 1 <= content[1] <= 63
    return is_named and content[122] >= _VERSION and crc_hqx(header, 0).to_bytes(2) == checksum


def decode(content: bytes) -> MacFile:
    """Raises ValueError, with what is wrong."""
    if not is_macbinary(content):
        raise ValueError("it is not MacBinary II or III")
    name, kind, creator, high_flags, data_size, resource_size, created, modified, low_flags, extra, *_ = (
        _HEADER.unpack_from(content)
    )
    data_start = _BLOCK + _padded(extra)
    data = content[data_start : data_start + data_size]
    resources = content[data_start + _padded(data_size) :][:resource_size]
    if (len(data), len(resources)) != (data_size, resource_size):
        raise ValueError("it is shorter than its MacBinary header says")
    flags = high_flags << 8 | low_flags
    return MacFile(name.decode("mac_roman"), data, resources, kind, creator, flags, created, modified)


def _padded(size: int) -> int:
    return size + -size % _BLOCK
