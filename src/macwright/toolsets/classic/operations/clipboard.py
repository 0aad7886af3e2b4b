"""The clipboard's text."""

from macwright.core.context import CallContext
from macwright.core.results import Json
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol.commands import MAX_VALUE_BYTES, action, query
from macwright.toolsets.classic.protocol.failures import unreadable
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.protocol.text import from_mac, to_mac

_MAX_FURTHER_LINE = 1021
_LARGEST_REPORTED = 32_512


def read(mac: ClassicMac, call: CallContext) -> Json:
    reply = mac.send(query("get_clipboard"), call)
    if "TEXT" not in reply.values and reply.values.get("RESULT") != "empty":
        raise unreadable("it neither holds the clipboard nor says that it is empty")
    text = reply.values.get("TEXT", "")
    length = len(text) if (given := reply.number("LENGTH")) is None else given
    if length < len(text):
        raise unreadable(f"it has {len(text):,} characters, and gives their number as {length:,}")
    result: Json = {"text": from_mac(text), "length": length}
    if length > len(text):
        whole = f"{length:,}{' or more' if length == _LARGEST_REPORTED else ''}"
        note = f"This agent sends only the first {len(text):,} of {whole} characters. Copy less at a time."
        result |= {"truncated": True, "truncated_note": note}
    return result


def write(mac: ClassicMac, given: str, call: CallContext) -> Json:
    text = to_mac(given, "text")
    command = action("set_clipboard", text=text)
    first, *further = text.split("\r")
    if further and not first:
        fault, instead = "drops empty lines at the start of a text", "Leave them out."
        mac.require(Capability.EXACT_TEXT, call, fault=fault, instead=instead)
    if len(first) > MAX_VALUE_BYTES or any(len(line) > _MAX_FURTHER_LINE for line in further):
        fault = f"cuts a first line at {MAX_VALUE_BYTES} characters, and others at {_MAX_FURTHER_LINE:,}"
        instead = "Break the long lines, or use classic_mac_type_text."
        mac.require(Capability.EXACT_TEXT, call, fault=fault, instead=instead)
    held = mac.send(command, call).number("LENGTH")
    if held == len(text):
        return {"outcome": "confirmed", "length": held}
    note = f"{len(text):,} characters were sent, but the Mac reports {'no length' if held is None else held}."
    return {"outcome": "unconfirmed", "note": note}
