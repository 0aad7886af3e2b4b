"""Reading and setting the text on a Mac's clipboard."""

from macwright.core.context import CallContext
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol.commands import MAX_VALUE_BYTES, action, query
from macwright.toolsets.classic.protocol.failures import bad_reply_error
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.protocol.text import from_mac, to_mac
from macwright.toolsets.classic.results import ClassicClipboard, ClassicClipboardWrite

# Limits of the AgentBridge application, in characters.
_MAX_FURTHER_LINE = 1021
_MAX_REPORTED_LENGTH = 32_512


def read(mac: ClassicMac, call: CallContext) -> ClassicClipboard:
    reply = mac.send(query("get_clipboard"), call)
    if "TEXT" not in reply.values and reply.values.get("RESULT") != "empty":
        raise bad_reply_error("it neither holds the clipboard nor says that it is empty")
    text = reply.values.get("TEXT", "")
    length = reply.number("LENGTH")
    if length is None:
        length = len(text)
    if length < len(text):
        raise bad_reply_error(f"it has {len(text):,} characters, and gives their number as {length:,}")
    result: ClassicClipboard = {"text": from_mac(text), "length": length}
    if length > len(text):
        whole = f"{length:,}"
        if length == _MAX_REPORTED_LENGTH:
            whole += " or more"
        note = f"This agent sends only the first {len(text):,} of {whole} characters. Copy less at a time."
        result |= {"truncated": True, "truncated_note": note}
    return result


def write(mac: ClassicMac, given: str, call: CallContext) -> ClassicClipboardWrite:
    text = to_mac(given, "text")
    command = action("set_clipboard", text=text)
    first, *further = text.split("\r")
    if further and not first:
        fault = "drops empty lines at the start of a text"
        mac.require(Capability.EXACT_TEXT, call, fault=fault, instead="Leave them out.")
    if len(first) > MAX_VALUE_BYTES or any(len(line) > _MAX_FURTHER_LINE for line in further):
        fault = f"cuts a first line at {MAX_VALUE_BYTES} characters, and others at {_MAX_FURTHER_LINE:,}"
        instead = "Break the long lines, or use classic_mac_type_text."
        mac.require(Capability.EXACT_TEXT, call, fault=fault, instead=instead)
    length = mac.send(command, call).number("LENGTH")
    if length == len(text):
        return {"outcome": "confirmed", "length": length}
    reported = "no length" if length is None else length
    note = f"{len(text):,} characters were sent, but the Mac reports {reported}."
    return {"outcome": "unconfirmed", "note": note}
