"""A Classic Mac file in memory."""

import struct
from dataclasses import dataclass, replace

MAX_NAME_LENGTH = 31
FINDER_INFO_BYTES = 32
NO_CODE = bytes(4)
_FINDER_INFO = struct.Struct(">4s4sH")


@dataclass(frozen=True)
class MacFile:
    """A file with its data fork, its resource fork and its Finder information."""

    name: str
    data: bytes = b""
    resources: bytes = b""
    type: bytes = NO_CODE
    creator: bytes = NO_CODE
    finder_flags: int = 0
    created: int = 0
    """In seconds from 1904, local time, as is `modified`. Zero if it is not known."""
    modified: int = 0

    @property
    def finder_info(self) -> bytes:
        return _FINDER_INFO.pack(self.type, self.creator, self.finder_flags).ljust(FINDER_INFO_BYTES, b"\0")

    @property
    def is_plain(self) -> bool:
        """Whether it has only a data fork, and so needs no side file."""
        return not self.resources and not any(self.finder_info)

    def with_finder_info(self, info: bytes) -> "MacFile":
        kind, creator, flags = _FINDER_INFO.unpack_from(info.ljust(FINDER_INFO_BYTES, b"\0"))
        return replace(self, type=kind, creator=creator, finder_flags=flags)
