"""Values as PyObjC hands them over, and checks of those that it is given.

Sources: PyObjC's documentation, "An introduction to PyObjC" and "Objective-C type system support".
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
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


_BRIDGED = {"CFString": str, "CFArray": list | tuple | NSArray, "CFDictionary": Mapping}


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
    return _test_for(encoding)(value)


@cache
def _test_for(encoding):
    if encoding.lower() in _INTEGER_BITS:
        bits = _INTEGER_BITS[encoding.lower()]
        lowest = 0 if encoding.isupper() else -(2 ** (bits - 1))
        return lambda value: isinstance(value, int) and lowest <= value < lowest + 2**bits
    if struct := re.fullmatch(r"\{\w+=(.*)\}", encoding):
        members = split_encoding(struct[1])
        return lambda value: (
            isinstance(value, tuple | list) and len(value) == len(members) and all(map(fits, value, members))
        )
    if pointer := re.fullmatch(r"\^\{_*(\w+)=\}", encoding):
        name = pointer[1]
        bridged = _BRIDGED.get(name, ())
        return lambda value: (
            type(value).__name__ == f"{name}Ref"
            or isinstance(value, bridged)
            or (value is None and name in _MAY_BE_NULL)
        )
    accepted = {"Z": int, "B": int, "f": int | float, "d": int | float}.get(encoding, object)
    return lambda value: isinstance(value, accepted)
