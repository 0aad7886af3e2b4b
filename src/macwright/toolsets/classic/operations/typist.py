"""Typing text of any length into an agent whose queue holds 256 characters and drains slowly."""

import re
import time
from collections.abc import Iterator

from macwright.core.call import Call
from macwright.core.errors import ToolError
from macwright.core.results import Json
from macwright.toolsets.classic.mac import Mac
from macwright.toolsets.classic.operations.controls import QUEUED
from macwright.toolsets.classic.protocol.commands import Command, action
from macwright.toolsets.classic.protocol.failures import BAD_PARAMETERS
from macwright.toolsets.classic.protocol.text import name_characters, to_mac
from macwright.toolsets.classic.transport.turn import Turn

MAX_SECONDS = 600
_PIECE_CHARACTERS = 64
# A piece cannot start with a line break, which the AgentBridge application would drop. So it ends early
# rather than leave one for the next, and a break that must come first is a piece of its own.
_PIECE = re.compile(rf"\r|.{{1,{_PIECE_CHARACTERS}}}(?!\r)|.{{1,{_PIECE_CHARACTERS}}}", re.DOTALL)


def type_text(mac: Mac, given: str, call: Call) -> Json:
    text, rate, queued = to_mac(given, "text"), mac.entry.typing_rate, 0
    _require_typable(text, rate)
    with mac.turn(call) as turn:
        try:
            for length, command in _pieces(text):
                _queue(turn, command, mac)
                queued += length
                call.progress(queued, len(text), "Typing")
                # After the last piece too: a command that brought another window forward would get the rest.
                turn.pause(length / rate)
        except ToolError as error:
            error.details["characters_queued"] = queued
            raise
    return {"characters": queued, **QUEUED}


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


def _pieces(text: str) -> Iterator[tuple[int, Command]]:
    for piece in _PIECE.findall(text):
        yield (
            len(piece),
            action("key_press", key="return") if piece == "\r" else action("type_text", text=piece),
        )


def _queue(turn: Turn, command: Command, mac: Mac) -> None:
    """A piece that does not fit is refused whole, so offering it again cannot type it twice."""
    until = time.monotonic() + mac.entry.timeout
    while True:
        try:
            turn.send(command)
            return
        except ToolError as error:
            if error.details.get("mac_code") != BAD_PARAMETERS:
                raise
            if time.monotonic() > until:
                cause = "The Mac kept refusing more text, as it does when its queue of keys is full."
                remedy = "Look at its screen. If it types slowly, lower its `typing_rate` in the fleet file."
                raise ToolError("busy", cause, remedy, **error.details) from None
        turn.pause(min(max(_PIECE_CHARACTERS / mac.entry.typing_rate, 0.05), 2.0))
