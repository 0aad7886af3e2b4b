"""Values as PyObjC hands them over, and checks of those that it is given.

Sources: PyObjC's documentation, "An introduction to PyObjC" and "Objective-C type system support".
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_INTEGER_BITS = {"c": 8, "s": 16, "i": 32, "l": 32, "q": 64}
_MAY_BE_NULL = ("CGEventSource", "CFAllocator", "CFDictionary")


class CGPoint(NamedTuple):
    x: float
    y: float


class CGSize(NamedTuple):
    width: float
    height: float


class CGRect(NamedTuple):
    origin: CGPoint
    size: CGSize


def cg_rect(box):
    x, y, width, height = map(float, box)
    return CGRect(CGPoint(x, y), CGSize(width, height))


class CFType:
    """A Core Foundation object. A subclass has the name of its C type, such as `CGImageRef`."""


class NSString(str):
    """A subclass of str, which some serialisers refuse."""


class NSArray(Sequence):
    """Not a list."""

    def __init__(self, items):
        self._items = tuple(items)

    def __getitem__(self, index):
        return self._items[index]

    def __len__(self):
        return len(self._items)

    def __iter__(self):
        return iter(self._items)


class NSDictionary(Mapping):
    """Not a dict."""

    def __init__(self, entries):
        self._entries = dict(entries)

    def __getitem__(self, key):
        return self._entries[key]

    def __iter__(self):
        return iter(self._entries)

    def __len__(self):
        return len(self._entries)


def split_encoding(encoding):
    """The types in an Objective-C type encoding, each with its qualifiers. The first is the result's."""
    types = []
    depth = 0
    current = ""
    for character in encoding.replace("@?", "@"):
        current += character
        depth += (character in "{[(") - (character in "}])")
        if depth == 0 and character not in "^rnoN":
            types.append(current)
            current = ""
    return types


def fits(value, encoding):
    """Whether PyObjC could pass the value as this C type."""
    if encoding.lower() in _INTEGER_BITS:
        bits = _INTEGER_BITS[encoding.lower()]
        lowest = 0 if encoding.isupper() else -(2 ** (bits - 1))
        return isinstance(value, int) and lowest <= value < lowest + 2**bits
    if encoding in ("Z", "B"):
        return isinstance(value, int)
    if encoding in ("f", "d"):
        return isinstance(value, int | float)
    if struct := re.fullmatch(r"\{\w+=(.*)\}", encoding):
        members = split_encoding(struct[1])
        is_sequence = isinstance(value, tuple | list) and len(value) == len(members)
        return is_sequence and all(map(fits, value, members))
    if pointer := re.fullmatch(r"\^\{_*(\w+)=\}", encoding):
        return _fits_pointer(value, pointer[1])
    return True


def _fits_pointer(value, name):
    if value is None:
        return name in _MAY_BE_NULL
    bridged = {"CFString": str, "CFArray": list | tuple | NSArray, "CFDictionary": Mapping}
    if name in bridged:
        return isinstance(value, bridged[name])
    return type(value).__name__ == f"{name}Ref"
