"""Typing text of any length through the Classic agent, whose queue holds 256 characters and drains slowly."""

import math
import re
import time
from bisect import bisect_right

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, busy_error, file_error
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.operations.controls import QUEUED
from macwright.toolsets.classic.protocol.commands import action
from macwright.toolsets.classic.protocol.failures import BAD_PARAMETERS
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.protocol.text import name_characters, to_mac
from macwright.toolsets.classic.results import ClassicTyping
from macwright.toolsets.classic.transport.exchange import Exchange

MAX_SECONDS = 600
_PIECE_CHARACTERS = 64
_QUEUE_CHARACTERS = 256
_MAX_BREAKS_IN_A_ROW = 200
_MIN_RETRY_SECONDS = 0.05
_MAX_RETRY_SECONDS = 2.0
# The AgentBridge application drops the line breaks at the start of a piece, and silently loses a pressed
# Return when its queue is full. So a piece ends early, or runs long, rather than leave a break for the next.
_PIECE = re.compile(rf"\r|.{{1,{_PIECE_CHARACTERS}}}(?!\r)|.\r+", re.DOTALL)
_EXACT_PIECE = re.compile(rf".{{1,{_PIECE_CHARACTERS}}}", re.DOTALL)
_QUEUE_FULL_REMEDY = "Look at its screen. If it types slowly, lower its `typing_rate` in the fleet file."


def type_text(mac: ClassicMac, given: str, call: CallContext) -> ClassicTyping:
    """Type the text in pieces. An error on the way says how many characters the Mac took."""
    text = to_mac(given, "text")
    _require_typable(text, mac.entry.typing_rate)
    job = _TypingJob(mac, text, call)
    try:
        with mac.exchange(call) as exchange:
            job.run(exchange)
    except (ToolError, OSError) as failure:
        error = file_error(failure) if isinstance(failure, OSError) else failure
        queued = _count_in_original(given, job.queued)
        sent = _count_in_original(given, job.sent)
        error.details |= {"characters_queued": queued, "characters_uncertain": sent - queued}
        raise error from None
    return {"characters": len(given), **QUEUED}


class _TypingJob:
    """One text being typed, with a count of how far it has got."""

    def __init__(self, mac: ClassicMac, text: str, call: CallContext) -> None:
        if "\r" * (_MAX_BREAKS_IN_A_ROW + 1) in text:
            fault = f"can lose some of more than {_MAX_BREAKS_IN_A_ROW} line breaks in a row"
            mac.require(Capability.EXACT_TEXT, call, fault=fault, instead="Type fewer at a time.")
        self._is_exact = "\r" in text and mac.has_capability(Capability.EXACT_TEXT, call)
        self._entry = mac.entry
        # An agent that paces itself replies once the keys have been taken, so nothing is left to wait for.
        self._rate = math.inf if mac.has_capability(Capability.PACED_TYPING, call) else mac.entry.typing_rate
        self._text = text
        self._call = call
        self._has_fallen_behind = False
        self.queued = 0
        """Characters that the Mac is known to have taken."""
        self.sent = 0
        """Characters that the Mac has taken, or may have."""

    def run(self, exchange: Exchange) -> None:
        rate = self._rate
        pattern = _EXACT_PIECE if self._is_exact else _PIECE
        for piece in pattern.findall(self._text):
            self._send_when_there_is_room(exchange, piece)
            self._call.progress(self.sent, len(self._text), "Typing")
            # After the last piece too: a command that brought another window forward would get the rest.
            exchange.pause(len(piece) / rate)
        if self._has_fallen_behind:
            exchange.pause(_QUEUE_CHARACTERS / rate)
        exchange.expect_typing(0)

    def _send_when_there_is_room(self, exchange: Exchange, piece: str) -> None:
        """Send a piece until it is taken. One that does not fit is refused whole, so none is typed twice."""
        rate = self._rate
        deadline = None
        while True:
            backlog = _QUEUE_CHARACTERS if self._has_fallen_behind else len(piece)
            exchange.expect_typing(backlog / rate)
            try:
                return self._send_piece(exchange, piece)
            except ToolError as error:
                if error.details.get("mac_code") != BAD_PARAMETERS:
                    raise
                self._has_fallen_behind = True
                if self.sent > self.queued:
                    cause = "The Mac's queue of keys is full, so it may have lost the opening line breaks."
                    raise self._queue_full_error(cause, error) from None
                if deadline is None:
                    deadline = time.monotonic() + self._entry.timeout
                if time.monotonic() > deadline:
                    cause = "The Mac kept refusing more text, as it does when its queue of keys is full."
                    raise self._queue_full_error(cause, error) from None
            exchange.pause(min(max(_PIECE_CHARACTERS / rate, _MIN_RETRY_SECONDS), _MAX_RETRY_SECONDS))

    def _queue_full_error(self, cause: str, refusal: ToolError) -> ToolError:
        # Once part of the text has gone, the same call would type that part again.
        return busy_error(cause, _QUEUE_FULL_REMEDY, retryable=self.sent == 0, **refusal.details)

    def _send_piece(self, exchange: Exchange, piece: str) -> None:
        is_pressed = piece == "\r" and not self._is_exact
        command = action("key_press", key="return") if is_pressed else action("type_text", text=piece)
        try:
            exchange.send(command)
        except (ToolError, OSError):
            if exchange.is_in_doubt:
                self.sent += len(piece)
            raise
        self.sent += len(piece)
        # Only text that is taken after it shows that there was room for a pressed key.
        if not is_pressed:
            self.queued = self.sent


def _count_in_original(given: str, count: int) -> int:
    """How many characters of the caller's text make up the first `count` that were sent.

    The caller's text may spend two characters on a line break or an accented letter.
    """
    return bisect_right(range(len(given) + 1), count, key=lambda end: len(to_mac(given[:end], "text"))) - 1


def _require_typable(text: str, rate: float) -> None:
    if controls := re.findall("[\x00-\x08\x0a-\x0c\x0e-\x1f\x7f]", text):
        cause = (
            f"The text has control characters, which act as keys: {name_characters(dict.fromkeys(controls))}."
        )
        raise ToolError("invalid_argument", cause, "Remove them, and press keys with classic_mac_key_press.")
    limit = int(rate * MAX_SECONDS)
    if len(text) > limit:
        raise ToolError(
            "too_large",
            f"The text has {len(text):,} characters. At {rate:g} a second, one call can type {limit:,}.",
            "Type it in parts, or put it in a file in the shared folder.",
        )
