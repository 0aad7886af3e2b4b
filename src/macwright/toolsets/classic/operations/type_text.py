"""Typing text of any length into an agent whose queue holds 256 characters and drains slowly."""

import math
import re
import time
from bisect import bisect_right

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, file_error
from macwright.core.results import Json
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.operations.controls import QUEUED
from macwright.toolsets.classic.protocol.commands import action
from macwright.toolsets.classic.protocol.failures import BAD_PARAMETERS
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.protocol.text import name_characters, to_mac
from macwright.toolsets.classic.transport.exchange import Exchange

MAX_SECONDS = 600
_PIECE_CHARACTERS = 64
_QUEUE_CHARACTERS = 256
_LONGEST_BREAK = 200
# The AgentBridge application drops the line breaks at the start of a piece, and silently loses a pressed
# Return when its queue is full. So a piece ends early, or runs long, rather than leave a break for the next.
_PIECE = re.compile(rf"\r|.{{1,{_PIECE_CHARACTERS}}}(?!\r)|.\r+", re.DOTALL)
_EXACT_PIECE = re.compile(rf".{{1,{_PIECE_CHARACTERS}}}", re.DOTALL)
_IF_SLOW = "Look at its screen. If it types slowly, lower its `typing_rate` in the fleet file."


def type_text(mac: ClassicMac, given: str, call: CallContext) -> Json:
    text = to_mac(given, "text")
    _require_typable(text, mac.entry.typing_rate)
    typist = _Typist(mac, text, call)
    try:
        with mac.turn(call) as turn:
            typist.type(turn)
    except (ToolError, OSError) as failure:
        error = file_error(failure) if isinstance(failure, OSError) else failure
        queued, sent = _as_given(given, typist.queued), _as_given(given, typist.sent)
        error.details |= {"characters_queued": queued, "characters_uncertain": sent - queued}
        raise error from None
    return {"characters": len(given), **QUEUED}


class _Typist:
    def __init__(self, mac: ClassicMac, text: str, call: CallContext) -> None:
        if "\r" * (_LONGEST_BREAK + 1) in text:
            fault = f"can lose some of more than {_LONGEST_BREAK} line breaks in a row"
            mac.require(Capability.EXACT_TEXT, call, fault=fault, instead="Type fewer at a time.")
        self._is_exact = "\r" in text and mac.can(Capability.EXACT_TEXT, call)
        self._entry = mac.entry
        # An agent that paces itself replies once the keys have been taken, so nothing is left to wait for.
        self._rate = math.inf if mac.can(Capability.PACED_TYPING, call) else mac.entry.typing_rate
        self._text = text
        self._call = call
        self._has_fallen_behind = False
        self.queued = 0
        """Characters that the Mac is known to have taken."""
        self.sent = 0
        """Those, and the ones that it may have."""

    def type(self, turn: Exchange) -> None:
        rate = self._rate
        for piece in (_EXACT_PIECE if self._is_exact else _PIECE).findall(self._text):
            self._queue(turn, piece)
            self._call.progress(self.sent, len(self._text), "Typing")
            # After the last piece too: a command that brought another window forward would get the rest.
            turn.pause(len(piece) / rate)
        if self._has_fallen_behind:
            turn.pause(_QUEUE_CHARACTERS / rate)
        turn.expect_typing(0)

    def _queue(self, turn: Exchange, piece: str) -> None:
        """A piece that does not fit is refused whole, so offering it again cannot type it twice."""
        rate, until = self._rate, None
        while True:
            turn.expect_typing((_QUEUE_CHARACTERS if self._has_fallen_behind else len(piece)) / rate)
            try:
                return self._offer(turn, piece)
            except ToolError as error:
                if error.details.get("mac_code") != BAD_PARAMETERS:
                    raise
                self._has_fallen_behind = True
                if self.sent > self.queued:
                    cause = "The Mac's queue of keys is full, so it may have lost the opening line breaks."
                    raise ToolError("busy", cause, _IF_SLOW, **error.details) from None
                if time.monotonic() > (until := until or time.monotonic() + self._entry.timeout):
                    cause = "The Mac kept refusing more text, as it does when its queue of keys is full."
                    raise ToolError("busy", cause, _IF_SLOW, **error.details) from None
            turn.pause(min(max(_PIECE_CHARACTERS / rate, 0.05), 2.0))

    def _offer(self, turn: Exchange, piece: str) -> None:
        is_pressed = piece == "\r" and not self._is_exact
        try:
            turn.send(action("key_press", key="return") if is_pressed else action("type_text", text=piece))
        except (ToolError, OSError):
            self.sent += len(piece) if turn.is_in_doubt else 0
            raise
        self.sent += len(piece)
        # Only text that is taken after it shows that there was room for a pressed key.
        if not is_pressed:
            self.queued = self.sent


def _as_given(given: str, count: int) -> int:
    """The caller's text may spend two characters on a line break or an accented letter."""
    return bisect_right(range(len(given) + 1), count, key=lambda end: len(to_mac(given[:end], "text"))) - 1


def _require_typable(text: str, rate: float) -> None:
    if controls := re.findall("[\x00-\x08\x0a-\x0c\x0e-\x1f\x7f]", text):
        cause = (
            f"The text has control characters, which act as keys: {name_characters(dict.fromkeys(controls))}."
        )
        raise ToolError("invalid_argument", cause, "Remove them, and press keys with classic_mac_key_press.")
    if len(text) > (most := int(rate * MAX_SECONDS)):
        raise ToolError(
            "too_large",
            f"The text has {len(text):,} characters. At {rate:g} a second, one call can type {most:,}.",
            "Type it in parts, or put it in a file in the shared folder.",
        )
