"""Asking macOS for the sdef of an app that has only the older kinds of terminology."""

import ctypes
import os
import sys
from ctypes import POINTER, byref, c_bool, c_char_p, c_int32, c_long, c_void_p
from pathlib import Path
from typing import Any

_FRAMEWORKS = "/System/Library/Frameworks"


def convert_terminology(app: Path) -> bytes | None:
    """The XML, with its includes unresolved. This may launch the app."""
    if sys.platform == "darwin":
        return _copy_definition(os.fsencode(app))
    return None


def _copy_definition(path: bytes) -> bytes | None:
    def function(framework: str, name: str, result: Any, *arguments: Any) -> Any:
        library = ctypes.CDLL(f"{_FRAMEWORKS}/{framework}.framework/{framework}")
        return ctypes.CFUNCTYPE(result, *arguments)((name, library))

    core = "CoreFoundation"
    make_url = function(
        core, "CFURLCreateFromFileSystemRepresentation", c_void_p, c_void_p, c_char_p, c_long, c_bool
    )
    copy = function(
        "Carbon", "OSACopyScriptingDefinitionFromURL", c_int32, c_void_p, c_int32, POINTER(c_void_p)
    )
    start, length = (
        function(core, "CFDataGetBytePtr", c_void_p, c_void_p),
        function(core, "CFDataGetLength", c_long, c_void_p),
    )
    release = function(core, "CFRelease", None, c_void_p)

    url, data = make_url(None, path, len(path), True), c_void_p()
    try:
        return (
            ctypes.string_at(start(data), length(data))
            if url and not copy(url, 0, byref(data)) and data
            else None
        )
    finally:
        for owned in filter(None, (url, data.value)):
            release(owned)
