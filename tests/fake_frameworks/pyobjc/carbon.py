"""The functions of Carbon that PyObjC lacks, for ctypes (TextInputSources.h, UnicodeUtilities.h).

Each is a real C function pointer, so ctypes converts the arguments and the result as it would on a Mac.
A pointer that is cut to 32 bits, for want of `restype` or `argtypes`, is noticed.
"""

import ctypes
from ctypes import CFUNCTYPE, POINTER, c_int32, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p

from tests.fake_frameworks.model.keyboard import COMMAND, SHIFT

_LAYOUT_SOURCE, _INPUT_METHOD, _LAYOUT_DATA, _LAYOUT_BYTES, _LAYOUT_DATA_KEY = range(
    0x6000_0000_1000, 0x6000_0000_1050, 16
)
_ISO_KEYBOARD = 41
_PARAMETER_ERROR = -50
_COMMAND_KEY = 1
_SHIFT_KEY = 2
_UndeclaredFunction = ctypes.CDLL(None)._FuncPtr


class Carbon:
    """What `ctypes.CDLL` gives for the Carbon framework."""

    def __init__(self, bridge):
        self._bridge = bridge
        self._mac = bridge.mac
        self._callbacks = []
        self.symbols = {"kTISPropertyUnicodeKeyLayoutData": _LAYOUT_DATA_KEY}
        self._export("TISCopyCurrentKeyboardInputSource", self._input_source, c_void_p)
        self._export("TISCopyCurrentKeyboardLayoutInputSource", lambda: _LAYOUT_SOURCE, c_void_p)
        self._export("TISGetInputSourceProperty", self._property, c_void_p, c_void_p, c_void_p)
        self._export("CFDataGetBytePtr", self._bytes_of, c_void_p, c_void_p)
        self._export("LMGetKbdType", lambda: _ISO_KEYBOARD, c_uint8)
        inputs = (c_void_p, c_uint16, c_uint16, c_uint32, c_uint32, c_uint32)
        outputs = (POINTER(c_uint32), c_ulong, POINTER(c_ulong), POINTER(c_uint16))
        self._export("UCKeyTranslate", self._translate, c_int32, *inputs, *outputs)

    def _export(self, name, function, *types):
        def call(*arguments):
            self._mac.calls[name] += 1
            # The text input system traps a process that uses it from another thread
            # (hainguyents13/mechvibes-dx #95, totec448-spec/chat-on-steroids PR 28).
            if name.startswith("TIS") and not self._bridge.is_main_thread:
                self._mac.violations.append(f"{name} was called off the main thread")
            return function(*arguments)

        callback = CFUNCTYPE(*types)(call)
        self._callbacks.append(callback)
        setattr(self, name, _UndeclaredFunction(ctypes.cast(callback, c_void_p).value))

    def _is_valid(self, pointer, *expected):
        if pointer not in expected:
            self._mac.violations.append(f"Carbon was given the wild pointer {pointer}")
        return pointer in expected

    def _input_source(self):
        return _INPUT_METHOD if self._mac.has_input_method else _LAYOUT_SOURCE

    def _property(self, source, key):
        """An input method has no layout data of its own."""
        is_valid = self._is_valid(source, _LAYOUT_SOURCE, _INPUT_METHOD) and self._is_valid(
            key, _LAYOUT_DATA_KEY
        )
        return _LAYOUT_DATA if is_valid and source == _LAYOUT_SOURCE else None

    def _bytes_of(self, data):
        return _LAYOUT_BYTES if self._is_valid(data, _LAYOUT_DATA) else None

    def _translate(
        self, layout, code, _action, modifiers, _keyboard, _options, _dead_keys, room, length, text
    ):
        if not self._is_valid(layout, _LAYOUT_BYTES) or not room:
            return _PARAMETER_ERROR
        flags = (COMMAND if modifiers & _COMMAND_KEY else 0) | (SHIFT if modifiers & _SHIFT_KEY else 0)
        character = self._mac.layout.character(code, flags)
        length[0] = len(character)
        if character:
            text[0] = ord(character)
        return 0
