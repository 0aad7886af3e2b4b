"""Posting input events, each with exactly the modifiers that it is meant to have."""

from collections.abc import Iterable
from typing import Any

import Quartz
from Quartz import CGEventPost, CGEventSetFlags

from macwright.gui.keys import Modifier

_FLAGS = {
    "cmd": Quartz.kCGEventFlagMaskCommand,
    "meta": Quartz.kCGEventFlagMaskCommand,
    "ctrl": Quartz.kCGEventFlagMaskControl,
    "alt": Quartz.kCGEventFlagMaskAlternate,
    "shift": Quartz.kCGEventFlagMaskShift,
}


def post(event: Any, modifiers: Iterable[Modifier] = (), *, key_flags: int = 0) -> None:
    # Left alone, an event takes the modifiers that the system believes are held, which lags behind ours.
    CGEventSetFlags(event, sum({_FLAGS[name] for name in modifiers}) | key_flags)
    CGEventPost(Quartz.kCGHIDEventTap, event)
