"""Clicks, keys and menus. The Classic agent only queues these, so none is ever `confirmed`."""

import re

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, suggest
from macwright.core.results import omit_empty
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol.commands import action
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.protocol.text import to_mac
from macwright.toolsets.classic.results import (
    ClassicAction,
    ClassicClick,
    ClassicDrag,
    ClassicKeyPress,
    ClassicMenuChoice,
    ClassicPointerMove,
)

QUEUED: ClassicAction = {"outcome": "unconfirmed", "note": "The Mac queued it. What it did was not observed."}
_HIGH_FUNCTION_KEYS = tuple(f"f{number}" for number in range(6, 13))
_KEYS = (
    *("return", "enter", "tab", "space", "delete", "fwd_delete", "escape"),
    *("left", "right", "up", "down", "home", "end", "pageup", "pagedown"),
    *("f1", "f2", "f3", "f4", "f5", *_HIGH_FUNCTION_KEYS),
)
_KEY_SYNONYMS = {" ": "space", "\t": "tab", "\r": "return", "backspace": "delete", "esc": "escape"}
_MODIFIERS = ("cmd", "opt", "shift", "ctrl")
_MODIFIER_SYNONYMS = {"command": "cmd", "option": "opt", "alt": "opt", "control": "ctrl"}


def click(mac: ClassicMac, x: int, y: int, clicks: int, button: int, call: CallContext) -> ClassicClick:
    if button != 1:
        fault = "ignores the button, so this would be an ordinary click"
        mac.require(Capability.BUTTONS, call, fault=fault, instead="Use button 1.")
    mac.send(action("click", x=x, y=y, clicks=clicks, button=button), call)
    return {"x": x, "y": y, "clicks": clicks, **QUEUED}


def move(mac: ClassicMac, x: int, y: int, call: CallContext) -> ClassicPointerMove:
    mac.send(action("mouse_move", x=x, y=y), call)
    return {"x": x, "y": y, **QUEUED}


def drag(mac: ClassicMac, x1: int, y1: int, x2: int, y2: int, call: CallContext) -> ClassicDrag:
    mac.send(action("mouse_drag", x1=x1, y1=y1, x2=x2, y2=y2), call)
    return {"x1": x1, "y1": y1, "x2": x2, "y2": y2, **QUEUED}


def press_key(mac: ClassicMac, given_key: str, given_modifiers: str, call: CallContext) -> ClassicKeyPress:
    key = _parse_key(given_key)
    modifiers = _parse_modifiers(given_modifiers)
    if modifiers:
        fault = f"drops modifiers, so this would press a plain `{key}`, over any selection"
        mac.require(Capability.MODIFIERS, call, fault=fault, instead="Use the mouse, or type the character.")
    if key in _HIGH_FUNCTION_KEYS:
        fault = "knows only f1 to f5"
        mac.require(Capability.FUNCTION_KEYS, call, fault=fault, instead="Use the mouse.")
    mac.send(action("key_press", key=key, modifiers=modifiers or None), call)
    return omit_empty(ClassicKeyPress(key=key, modifiers=modifiers, **QUEUED))


def choose_menu_item(mac: ClassicMac, menu: str, item: str, call: CallContext) -> ClassicMenuChoice:
    command = action("menu_select", menu=menu, item=item)
    fault = "types the item's shortcut without Command, over any selection"
    mac.require(Capability.MENU_SELECT, call, fault=fault, instead="Try classic_mac_mouse_drag on the menu.")
    mac.send(command, call)
    return {"menu": menu, "item": item, **QUEUED}


def _parse_key(given: str) -> str:
    key = to_mac(given, "key")
    if len(key) != 1:
        key = key.strip().lower()
    key = _KEY_SYNONYMS.get(key, key)
    is_printable = len(key) == 1 and key > " " and key != "\x7f"
    if is_printable or key in _KEYS:
        return key
    remedy = f"Give one character or a name, and any `modifiers` separately. {suggest(key, _KEYS)}"
    raise ToolError("invalid_argument", f"There is no key {given!r}.", remedy)


def _parse_modifiers(given: str) -> str:
    names = [_MODIFIER_SYNONYMS.get(word, word) for word in re.findall(r"[^\s,+]+", given.lower())]
    for name in names:
        if name not in _MODIFIERS:
            raise ToolError("invalid_argument", f"There is no modifier `{name}`.", suggest(name, _MODIFIERS))
    return ",".join(dict.fromkeys(names))
