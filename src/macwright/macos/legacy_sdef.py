"""Asking macOS for the scripting dictionary (sdef) of an app that has only an older kind of terminology."""

import ctypes
import os
import sys
from ctypes import POINTER, byref, c_bool, c_char_p, c_int32, c_long, c_void_p
from pathlib import Path
from typing import Any

_FRAMEWORKS = "/System/Library/Frameworks"


def convert_terminology(app: Path) -> bytes | None:
    """Return the app's dictionary as XML, with its includes unresolved, or None. This may launch the app."""
    if sys.platform == "darwin":
        return _copy_definition(os.fsencode(app))
    return None


def _copy_definition(path: bytes) -> bytes | None:
    core = "CoreFoundation"
    make_url = _c_function(
        core, "CFURLCreateFromFileSystemRepresentation", c_void_p, c_void_p, c_char_p, c_long, c_bool
    )
    copy_definition = _c_function(
        "Carbon", "OSACopyScriptingDefinitionFromURL", c_int32, c_void_p, c_int32, POINTER(c_void_p)
    )
    get_bytes = _c_function(core, "CFDataGetBytePtr", c_void_p, c_void_p)
    get_length = _c_function(core, "CFDataGetLength", c_long, c_void_p)
    release = _c_function(core, "CFRelease", None, c_void_p)

    url = make_url(None, path, len(path), True)
    if not url:
        return None
    data = c_void_p()
    try:
        status = copy_definition(url, 0, byref(data))
        if status != 0 or not data:
            return None
        return ctypes.string_at(get_bytes(data), get_length(data))
    finally:
        release(url)
        if data:
            release(data.value)


def _c_function(framework: str, name: str, result_type: Any, *argument_types: Any) -> Any:
    library = ctypes.CDLL(f"{_FRAMEWORKS}/{framework}.framework/{framework}")
    return ctypes.CFUNCTYPE(result_type, *argument_types)((name, library))
