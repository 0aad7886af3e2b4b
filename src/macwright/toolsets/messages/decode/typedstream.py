"""NSArchiver's typedstream format, in which Messages stores bodies.

A stream is a series of groups: a string of Objective-C type codes, then one value for each code. Strings,
and objects with their classes, are numbered as they first appear, and later repeated by that number.
"""

import re
import struct
from typing import Any, Literal

from macwright.appdata.errors import DecodeError
from macwright.toolsets.messages.decode.foundation import to_python

MAX_DEPTH = 64

_BYTE_ORDERS: dict[bytes, Literal["little", "big"]] = {
    b"\x04\x0bstreamtyped": "little",
    b"\x04\x0btypedstream": "big",
}
_REAL, _NEW, _NIL, _END = 0x83, 0x84, 0x85, 0x86
_TAGS = range(0x80, 0x92)
_INTEGER_WIDTHS = {0x81: 2, 0x82: 4, 0x87: 8}
_FIRST_REFERENCE = -110
# A structure is just its fields in order, so its name and braces are matched and skipped.
_TYPE_CODE = re.compile(rb"\{[^={}]*=|\}|\[(\d{1,9})([^\]])\]|(.)", re.DOTALL)


def unarchive(blob: bytes) -> list[Any]:
    """The stream's top-level values, with Foundation objects as their Python counterparts."""
    return _Reader(blob).stream()


class _Reader:
    def __init__(self, blob: bytes) -> None:
        if blob[:13] not in _BYTE_ORDERS:
            raise DecodeError("not a typedstream")
        self._blob = blob
        self._order = _BYTE_ORDERS[blob[:13]]
        self._at = 13
        self._depth = 0
        self._strings: list[bytes] = []
        self._objects: list[Any] = []

    def stream(self) -> list[Any]:
        self._integer(self._byte(), signed=False)  # The version of the system that wrote it.
        values: list[Any] = []
        while self._at < len(self._blob):
            self._group(self._byte(), values)
        return values

    def _group(self, head: int, values: list[Any]) -> None:
        codes = self._string(head)
        if not codes:
            raise DecodeError("a group has no type")
        if len(codes) == 1:
            values.append(self._value(codes))
            return
        # Every code must stand for some bytes, or a short blob could repeat a long type for ever.
        if len(codes) > 256:
            raise DecodeError("a group's type is too long")
        for count, element, code in _TYPE_CODE.findall(codes):
            if code:
                values.append(self._value(code))
            elif element in (b"c", b"C"):
                values.append(self._take(int(count)))
            elif element:
                values.append([self._value(element) for _ in range(int(count))])

    def _value(self, code: bytes) -> Any:
        head = self._byte()
        if code == b"@":
            return self._object(head)
        if code in b"silqSILQ":
            return self._integer(head, signed=code.islower())
        if code == b"+":
            return self._take(self._integer(head, signed=False))
        if code == b"*":
            return self._c_string(head)
        if code in b"cCB":
            return head - 256 if code == b"c" and head > 127 else head
        if code in b"fd":
            return self._real(head, code.decode())
        if code == b"#":
            return self._class(head)
        if code in b":%":
            return self._string(head)
        raise DecodeError(f"unknown type code {code!r}")

    def _object(self, head: int) -> Any:
        if head != _NEW:
            return self._earlier(head, self._objects)
        slot = self._descend()
        lineage = self._class(self._byte())
        values: list[Any] = []
        while (head := self._byte()) != _END:
            self._group(head, values)
        # The slot was None until now, so an object that contains itself makes no cycle.
        self._objects[slot] = to_python(lineage, values)
        self._depth -= 1
        return self._objects[slot]

    def _class(self, head: int) -> tuple[str, ...]:
        """The names of a class and its ancestors."""
        if head != _NEW:
            lineage = () if head == _NIL else self._earlier(head, self._objects)
            if type(lineage) is not tuple or len(lineage) > MAX_DEPTH:
                raise DecodeError("a reference to a class names something else")
            return lineage
        slot = self._descend()
        name = self._string(self._byte()) or b""
        self._integer(self._byte(), signed=True)  # The class's version.
        self._objects[slot] = lineage = (name.decode(errors="replace"), *self._class(self._byte()))
        self._depth -= 1
        return lineage

    def _descend(self) -> int:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise DecodeError(f"nested more than {MAX_DEPTH} deep")
        self._objects.append(None)
        return len(self._objects) - 1

    def _c_string(self, head: int) -> Any:
        if head != _NEW:
            return self._earlier(head, self._objects)
        self._objects.append(self._string(self._byte()))
        return self._objects[-1]

    def _string(self, head: int) -> bytes | None:
        if head != _NEW:
            earlier: bytes | None = self._earlier(head, self._strings)
            return earlier
        self._strings.append(self._take(self._integer(self._byte(), signed=False)))
        return self._strings[-1]

    def _earlier(self, head: int, table: list[Any]) -> Any:
        if head == _NIL:
            return None
        index = self._integer(head, signed=True) - _FIRST_REFERENCE
        if not 0 <= index < len(table):
            raise DecodeError("a reference points nowhere")
        return table[index]

    def _real(self, head: int, code: str) -> float:
        if head != _REAL:
            return float(self._integer(head, signed=True))
        layout = ("<" if self._order == "little" else ">") + code
        return float(struct.unpack(layout, self._take(struct.calcsize(layout)))[0])

    def _integer(self, head: int, *, signed: bool) -> int:
        if head not in _TAGS:
            return head - 256 if signed and head > 127 else head
        if head not in _INTEGER_WIDTHS:
            raise DecodeError(f"tag {head:#x} stands where a number should")
        return int.from_bytes(self._take(_INTEGER_WIDTHS[head]), self._order, signed=signed)

    def _byte(self) -> int:
        try:
            byte = self._blob[self._at]
        except IndexError:
            raise DecodeError("it ends too soon") from None
        self._at += 1
        return byte

    def _take(self, count: int) -> bytes:
        start, self._at = self._at, self._at + count
        if self._at > len(self._blob):
            raise DecodeError("it ends too soon")
        return self._blob[start : self._at]
