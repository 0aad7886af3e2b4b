"""Property lists, plain and keyed (NSKeyedArchiver), from senders who need not be trusted."""

import plistlib
from typing import Any

from macwright.appdata.errors import DecodeError

MAX_BYTES = 20_000_000
MAX_DEPTH = 64


def load_plist(blob: bytes) -> dict[Any, Any]:
    if len(blob) > MAX_BYTES:
        raise DecodeError("larger than 20 MB")
    try:
        loaded = plistlib.loads(blob)
    except Exception as error:  # plistlib lets out many kinds, RecursionError and MemoryError among them.
        raise DecodeError("not a property list") from error
    if not isinstance(loaded, dict):
        raise DecodeError("not a dictionary")
    return loaded


def load_keyed_archive(blob: bytes) -> dict[Any, Any]:
    """The root object with its references followed. Objects become dictionaries, and URLs strings."""
    archive = load_plist(blob)
    objects = archive.get("$objects")
    top = archive.get("$top")
    if not isinstance(objects, list) or not isinstance(top, dict):
        raise DecodeError("not a keyed archive")
    root = _Resolver(objects).resolve(top.get("root"), 0)
    if not isinstance(root, dict):
        raise DecodeError("its root is not an object")
    return root


def dig(value: Any, *keys: str) -> Any:
    """The value at a path of keys, or None where the plist has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def dig_text(value: Any, *keys: str) -> str | None:
    found = dig(value, *keys)
    return found.encode(errors="replace").decode() if isinstance(found, str) and found else None


def dig_list(value: Any, *keys: str) -> list[Any]:
    found = dig(value, *keys)
    return found if isinstance(found, list) else []


class _Resolver:
    def __init__(self, objects: list[Any]) -> None:
        self._objects = objects
        self._resolved: dict[int, Any] = {}

    def resolve(self, value: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise DecodeError(f"nested more than {MAX_DEPTH} deep")
        if isinstance(value, plistlib.UID):
            if value.data >= len(self._objects):
                raise DecodeError("a reference points nowhere")
            return self.resolve(self._objects[value.data], depth + 1) if value.data else None
        if not isinstance(value, list | dict):
            return value
        # Each container is visited once, so neither a cycle nor heavy sharing can run away.
        if id(value) not in self._resolved:
            self._resolved[id(value)] = None
            self._resolved[id(value)] = self._container(value, depth + 1)
        return self._resolved[id(value)]

    def _container(self, value: list[Any] | dict[Any, Any], depth: int) -> Any:
        if isinstance(value, list):
            return [self.resolve(item, depth) for item in value]
        fields = {key: self.resolve(item, depth) for key, item in value.items() if key != "$class"}
        if "NS.keys" in fields:
            pairs = zip(dig_list(fields, "NS.keys"), dig_list(fields, "NS.objects"), strict=False)
            return {key: item for key, item in pairs if isinstance(key, str)}
        for wrapped in ("NS.objects", "NS.relative", "NS.string", "NS.data"):
            if wrapped in fields:
                return fields[wrapped]
        return fields
