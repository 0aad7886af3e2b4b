"""A parser for NSArchiver's typedstream format, in which Messages stores bodies.

A stream is a series of groups: a string of Objective-C type codes, then one value for each code. Strings,
and objects with their classes, are numbered as they first appear, and later repeated by that number.
"""

import re
import struct
from typing import Any, Literal

from macwright.appdata.errors import DecodeError
from macwright.toolsets.messages.decode.foundation import to_python

MAX_DEPTH = 64
_MAX_TYPE_LENGTH = 256

_SIGNATURE_BYTES = 13
_BYTE_ORDERS: dict[bytes, Literal["little", "big"]] = {
    b"\x04\x0bstreamtyped": "little",
    b"\x04\x0btypedstream": "big",
}
# A value's first byte, its `head`, is either one of these tags or a small number.
_TAGS = range(0x80, 0x92)
_REAL = 0x83
_NEW = 0x84
_NIL = 0x85
_END = 0x86
_INTEGER_WIDTHS = {0x81: 2, 0x82: 4, 0x87: 8}
_FIRST_REFERENCE = -110
"""The number of the first string or object: the byte after the last tag, read as signed."""
# A structure is just its fields in order, so its name and braces are matched and skipped.
_TYPE_CODE = re.compile(rb"\{[^={}]*=|\}|\[(\d{1,9})([^\]])\]|(.)", re.DOTALL)


def unarchive(blob: bytes) -> list[Any]:
    """The stream's top-level values, with Foundation objects as their Python counterparts."""
    return _Reader(blob).stream()


class _Reader:
    """Reads one stream, and keeps the tables of the strings and objects that it has met."""

    def __init__(self, blob: bytes) -> None:
        signature = blob[:_SIGNATURE_BYTES]
        if signature not in _BYTE_ORDERS:
            raise DecodeError("not a typedstream")
        self._blob = blob
        self._byte_order = _BYTE_ORDERS[signature]
        self._offset = _SIGNATURE_BYTES
        self._depth = 0
        self._strings: list[bytes] = []
        self._objects: list[Any] = []

    def stream(self) -> list[Any]:
        self._integer(self._byte(), signed=False)  # The version of the system that wrote it.
        values: list[Any] = []
        while self._offset < len(self._blob):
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
        if len(codes) > _MAX_TYPE_LENGTH:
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
            return self._follow_reference(head, self._objects)
        slot = self._begin_object()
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
            lineage = () if head == _NIL else self._follow_reference(head, self._objects)
            if type(lineage) is not tuple or len(lineage) > MAX_DEPTH:
                raise DecodeError("a reference to a class names something else")
            return lineage
        slot = self._begin_object()
        name = self._string(self._byte()) or b""
        self._integer(self._byte(), signed=True)  # The class's version.
        ancestors = self._class(self._byte())
        lineage = (name.decode(errors="replace"), *ancestors)
        self._objects[slot] = lineage
        self._depth -= 1
        return lineage

    def _begin_object(self) -> int:
        """Go one level deeper, and reserve the number of the object or class that starts here."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise DecodeError(f"nested more than {MAX_DEPTH} deep")
        self._objects.append(None)
        return len(self._objects) - 1

    def _c_string(self, head: int) -> Any:
        if head != _NEW:
            return self._follow_reference(head, self._objects)
        self._objects.append(self._string(self._byte()))
        return self._objects[-1]

    def _string(self, head: int) -> bytes | None:
        if head != _NEW:
            earlier: bytes | None = self._follow_reference(head, self._strings)
            return earlier
        length = self._integer(self._byte(), signed=False)
        self._strings.append(self._take(length))
        return self._strings[-1]

    def _follow_reference(self, head: int, table: list[Any]) -> Any:
        if head == _NIL:
            return None
        index = self._integer(head, signed=True) - _FIRST_REFERENCE
        if not 0 <= index < len(table):
            raise DecodeError("a reference points nowhere")
        return table[index]

    def _real(self, head: int, code: str) -> float:
        if head != _REAL:
            return float(self._integer(head, signed=True))
        layout = ("<" if self._byte_order == "little" else ">") + code
        return float(struct.unpack(layout, self._take(struct.calcsize(layout)))[0])

    def _integer(self, head: int, *, signed: bool) -> int:
        if head not in _TAGS:
            return head - 256 if signed and head > 127 else head
        if head not in _INTEGER_WIDTHS:
            raise DecodeError(f"tag {head:#x} stands where a number should")
        return int.from_bytes(self._take(_INTEGER_WIDTHS[head]), self._byte_order, signed=signed)

    def _byte(self) -> int:
        try:
            byte = self._blob[self._offset]
        except IndexError:
            raise DecodeError("it ends too soon") from None
        self._offset += 1
        return byte

    def _take(self, count: int) -> bytes:
        start = self._offset
        self._offset += count
        if self._offset > len(self._blob):
            raise DecodeError("it ends too soon")
        return self._blob[start : self._offset]
