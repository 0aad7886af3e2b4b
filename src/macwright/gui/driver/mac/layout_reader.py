"""A program that prints the present keyboard layout as JSON. layout.py runs it, and says why.

It imports only the standard library, so that it starts quickly. PyObjC does not wrap these functions.
"""

import ctypes
import json
import sys

_CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
_KEY_CODES = range(51)
"""The keys of the main block. The keypad repeats some of their characters."""
_MODIFIER_STATES = {"plain": 0, "command": 1, "shift": 2}
_KEY_DOWN = 0
_MAX_CHARACTERS = 4


def read_layout() -> dict[str, object]:
    """For each state of the modifiers, the key code that gives each character."""
    carbon = _load_carbon()
    data_key = ctypes.c_void_p.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData")
    data = carbon.TISGetInputSourceProperty(carbon.TISCopyCurrentKeyboardLayoutInputSource(), data_key)
    if not data:
        sys.exit("The keyboard layout has no key table.")
    table = carbon.CFDataGetBytePtr(data)
    layout: dict[str, object] = {}
    for name, state in _MODIFIER_STATES.items():
        layout[name] = {_translate(carbon, table, code, state): code for code in reversed(_KEY_CODES)}
    # An input method, such as Pinyin, has no table of its own.
    source = carbon.TISCopyCurrentKeyboardInputSource()
    layout["has_input_method"] = not carbon.TISGetInputSourceProperty(source, data_key)
    return layout


def _translate(carbon: ctypes.CDLL, table: int, code: int, state: int) -> str:
    """What a key gives. A dead key gives nothing."""
    dead_key_state = ctypes.c_uint32()
    length = ctypes.c_ulong()
    units = (ctypes.c_uint16 * _MAX_CHARACTERS)()
    carbon.UCKeyTranslate(
        ctypes.c_void_p(table),
        ctypes.c_uint16(code),
        ctypes.c_uint16(_KEY_DOWN),
        ctypes.c_uint32(state),
        ctypes.c_uint32(carbon.LMGetKbdType()),
        ctypes.c_uint32(0),
        ctypes.byref(dead_key_state),
        ctypes.c_ulong(_MAX_CHARACTERS),
        ctypes.byref(length),
        units,
    )
    return "".join(map(chr, units[: length.value]))


def _load_carbon() -> ctypes.CDLL:
    carbon = ctypes.CDLL(_CARBON)
    carbon.TISCopyCurrentKeyboardInputSource.restype = ctypes.c_void_p
    carbon.TISCopyCurrentKeyboardLayoutInputSource.restype = ctypes.c_void_p
    carbon.TISGetInputSourceProperty.argtypes = [ctypes.c_void_p, ctypes.c_void_p]
    carbon.TISGetInputSourceProperty.restype = ctypes.c_void_p
    carbon.CFDataGetBytePtr.argtypes = [ctypes.c_void_p]
    carbon.CFDataGetBytePtr.restype = ctypes.c_void_p
    carbon.LMGetKbdType.restype = ctypes.c_uint8
    return carbon


if __name__ == "__main__":
    json.dump(read_layout(), sys.stdout)
