"""Writing the blobs that Messages stores, for sample histories and tests."""

import base64
import json
import plistlib
from collections.abc import Mapping, Sequence
from typing import Any

Run = tuple[str, Mapping[str, Any]]
"""Some text with its attributes."""


class Url(str):
    """A string that is archived as an NSURL."""


_LINEAGES = {
    "NSAttributedString": (("NSAttributedString", 0), ("NSObject", 0)),
    "NSString": (("NSString", 1), ("NSObject", 0)),
    "NSDictionary": (("NSDictionary", 0), ("NSObject", 0)),
    "NSNumber": (("NSNumber", 0), ("NSValue", 0), ("NSObject", 0)),
    "NSData": (("NSData", 0), ("NSObject", 0)),
    "NSURL": (("NSURL", 0), ("NSObject", 0)),
}
_NEW, _NIL, _END = b"\x84", b"\x85", b"\x86"


def attributed_body(content: str | Sequence[Run]) -> bytes:
    runs = [(content, {})] if isinstance(content, str) else content
    return _Archiver().attributed_string(runs)


def keyed_archive(root: Mapping[str, Any]) -> bytes:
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
    encoded = base64.b64encode(json.dumps({"item": item, "version": 1}).encode()).decode()
    return keyed_archive({"an": "Polls", "URL": Url(f"data:,{encoded}?src=p")})


def binary_plist(value: Mapping[str, Any]) -> bytes:
    return plistlib.dumps(value, fmt=plistlib.FMT_BINARY)


def _integer(value: int) -> bytes:
    if -110 <= value < 128:
        return value.to_bytes(1, signed=True)
    tag, width = (b"\x81", 2) if abs(value) < 2**15 else (b"\x82", 4)
    return tag + value.to_bytes(width, "little", signed=True)


class _Archiver:
    """Python evaluates each sum from the left, which is the order in which the tables must fill."""

    def __init__(self) -> None:
        self._strings: dict[str, int] = {}
        self._objects: dict[object, int] = {}

    def attributed_string(self, runs: Sequence[Run]) -> bytes:
        out = b"\x04\x0bstreamtyped" + _integer(1000) + self._open("NSAttributedString")
        out += self._value("".join(text for text, _ in runs))
        seen: list[Mapping[str, Any]] = []
        for text, given in runs:
            attributes = {"__kIMMessagePartAttributeName": 0, **given}
            if not text:
                continue
            is_new = attributes not in seen
            seen += [attributes] if is_new else []
            out += self._shared("iI") + _integer(seen.index(attributes) + 1)
            out += _integer(len(text.encode("utf-16-le")) // 2) + (self._value(attributes) if is_new else b"")
        return out + _END

    def _value(self, value: Any) -> bytes:
        if isinstance(value, Url):
            return self._open("NSURL") + self._shared("c") + b"\0" + self._value(str(value)) + _END
        if isinstance(value, str):
            return (
                self._open("NSString")
                + self._shared("+")
                + _integer(len(value.encode()))
                + value.encode()
                + _END
            )
        if isinstance(value, bytes):
            start = self._open("NSData") + self._shared("i") + _integer(len(value))
            return start + self._shared(f"[{len(value)}c]") + value + _END
        if isinstance(value, int):
            start = self._open("NSNumber") + self._shared("*")
            start += self._earlier("*i") or self._new("*i") + self._shared("i")
            return start + self._shared("i") + _integer(value) + _END
        start = self._open("NSDictionary") + self._shared("i") + _integer(len(value))
        return start + b"".join(self._value(key) + self._value(item) for key, item in value.items()) + _END

    def _open(self, class_name: str) -> bytes:
        out = self._shared("@") + self._new(object())
        for name, version in _LINEAGES[class_name]:
            if earlier := self._earlier(name):
                return out + earlier
            out += self._new(name) + self._shared(name) + _integer(version)
        return out + _NIL

    def _new(self, key: object) -> bytes:
        self._objects[key] = len(self._objects)
        return _NEW

    def _earlier(self, key: object) -> bytes:
        return _integer(self._objects[key] - 110) if key in self._objects else b""

    def _shared(self, text: str) -> bytes:
        if text in self._strings:
            return _integer(self._strings[text] - 110)
        self._strings[text] = len(self._strings)
        return _NEW + _integer(len(text)) + text.encode()
