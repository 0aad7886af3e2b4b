"""Encoders for the blobs that Messages stores, for sample histories and tests."""

import base64
import json
import plistlib
from collections.abc import Mapping, Sequence
from typing import Any

Run = tuple[str, Mapping[str, Any]]
"""Some text with its attributes."""


class Url(str):
    """A string that is archived as an NSURL."""


# Each class and its ancestors, with their versions.
_LINEAGES = {
    "NSAttributedString": (("NSAttributedString", 0), ("NSObject", 0)),
    "NSString": (("NSString", 1), ("NSObject", 0)),
    "NSDictionary": (("NSDictionary", 0), ("NSObject", 0)),
    "NSNumber": (("NSNumber", 0), ("NSValue", 0), ("NSObject", 0)),
    "NSData": (("NSData", 0), ("NSObject", 0)),
    "NSURL": (("NSURL", 0), ("NSObject", 0)),
}
_HEADER = b"\x04\x0bstreamtyped"
_SYSTEM_VERSION = 1000
_TWO_BYTES = b"\x81"
_FOUR_BYTES = b"\x82"
_NEW = b"\x84"
_NIL = b"\x85"
_END = b"\x86"
_FIRST_REFERENCE = -110
"""Also the lowest number that fits in one byte, since the bytes below it are tags."""


def attributed_body(content: str | Sequence[Run]) -> bytes:
    """Encode plain or styled text as a message's `attributedBody`."""
    runs = [(content, {})] if isinstance(content, str) else content
    return _Archiver().attributed_string(runs)


def keyed_archive(root: Mapping[str, Any]) -> bytes:
    """Encode a dictionary as NSKeyedArchiver does, for a message's `payload_data`."""
    objects: list[Any] = ["$null"]

    def add(value: Any) -> plistlib.UID:
        if isinstance(value, Url):
            value = {"NS.base": plistlib.UID(0), "NS.relative": add(str(value))}
        elif isinstance(value, Mapping):
            value = {
                "NS.keys": [add(key) for key in value],
                "NS.objects": [add(item) for item in value.values()],
            }
        objects.append(value)
        return plistlib.UID(len(objects) - 1)

    top = {"root": add(root)}
    return binary_plist(
        {"$archiver": "NSKeyedArchiver", "$version": 100000, "$top": top, "$objects": objects}
    )


def poll_payload(item: Mapping[str, Any]) -> bytes:
    """Encode a poll or a vote, which is JSON inside a `data:` URL."""
    encoded = base64.b64encode(json.dumps({"item": item, "version": 1}).encode()).decode()
    return keyed_archive({"an": "Polls", "URL": Url(f"data:,{encoded}?src=p")})


def binary_plist(value: Mapping[str, Any]) -> bytes:
    return plistlib.dumps(value, fmt=plistlib.FMT_BINARY)


def _integer(value: int) -> bytes:
    if _FIRST_REFERENCE <= value < 128:
        return value.to_bytes(1, signed=True)
    if abs(value) < 2**15:
        return _TWO_BYTES + value.to_bytes(2, "little", signed=True)
    return _FOUR_BYTES + value.to_bytes(4, "little", signed=True)


class _Archiver:
    """Writes one typedstream.

    Strings and objects are numbered as they first appear, so the helpers must be called in the order of the
    output. Python evaluates each sum from the left, which keeps that order.
    """

    def __init__(self) -> None:
        self._strings: dict[str, int] = {}
        self._objects: dict[object, int] = {}

    def attributed_string(self, runs: Sequence[Run]) -> bytes:
        out = _HEADER + _integer(_SYSTEM_VERSION) + self._begin_object("NSAttributedString")
        out += self._value("".join(text for text, _ in runs))
        seen: list[Mapping[str, Any]] = []
        for text, given in runs:
            if not text:
                continue
            attributes = {"__kIMMessagePartAttributeName": 0, **given}
            is_new = attributes not in seen
            if is_new:
                seen.append(attributes)
            utf16_length = len(text.encode("utf-16-le")) // 2
            out += self._string("iI") + _integer(seen.index(attributes) + 1) + _integer(utf16_length)
            if is_new:
                out += self._value(attributes)
        return out + _END

    def _value(self, value: Any) -> bytes:
        if isinstance(value, Url):
            out = self._begin_object("NSURL")
            out += self._string("c") + b"\0" + self._value(str(value))
        elif isinstance(value, str):
            encoded = value.encode()
            out = self._begin_object("NSString")
            out += self._string("+") + _integer(len(encoded)) + encoded
        elif isinstance(value, bytes):
            out = self._begin_object("NSData")
            out += self._string("i") + _integer(len(value))
            out += self._string(f"[{len(value)}c]") + value
        elif isinstance(value, int):
            out = self._begin_object("NSNumber")
            # The number's type code is a C string, which is numbered among the objects.
            out += self._string("*")
            out += self._reference("*i") or (self._new_object("*i") + self._string("i"))
            out += self._string("i") + _integer(value)
        else:
            out = self._begin_object("NSDictionary")
            out += self._string("i") + _integer(len(value))
            for key, item in value.items():
                out += self._value(key) + self._value(item)
        return out + _END

    def _begin_object(self, class_name: str) -> bytes:
        out = self._string("@") + self._new_object(object())
        for name, version in _LINEAGES[class_name]:
            if reference := self._reference(name):
                return out + reference
            out += self._new_object(name) + self._string(name) + _integer(version)
        return out + _NIL

    def _new_object(self, key: object) -> bytes:
        self._objects[key] = len(self._objects)
        return _NEW

    def _reference(self, key: object) -> bytes:
        """A reference to an earlier object, or nothing if there is none."""
        if key not in self._objects:
            return b""
        return _integer(_FIRST_REFERENCE + self._objects[key])

    def _string(self, text: str) -> bytes:
        """A type code or class name: in full the first time, and by its number after that."""
        if text in self._strings:
            return _integer(_FIRST_REFERENCE + self._strings[text])
        self._strings[text] = len(self._strings)
        return _NEW + _integer(len(text)) + text.encode()
