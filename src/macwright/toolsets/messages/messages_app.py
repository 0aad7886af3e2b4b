"""Controls the Messages app, through its scripting interface, its URLs, and Shortcuts."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.macos.osascript import OsascriptReply, run_applescript
from macwright.macos.process import ProcessRunner, require_program
from macwright.macos.shortcuts import find_shortcut

MessageService = Literal["imessage", "sms", "rcs"]
_SCRIPT_SECONDS = 50
_NAMES_SECONDS = 5

# Nothing is ever put into these sources: the text, path and recipient all arrive in argv.
SEND = """
on run argv
    set {targetKind, theTarget, serviceName, contentKind, theContent} to rest of argv
    if contentKind is "file" then set theContent to (POSIX file theContent) as alias
    tell application "Messages"
        if targetKind is "chat" then
            set theRecipient to chat id theTarget
        else
            if serviceName is "sms" then
                set theAccount to first account whose service type is SMS and enabled is true
            else if serviceName is "rcs" then
                set theAccount to first account whose service type is RCS and enabled is true
            else
                set theAccount to first account whose service type is iMessage and enabled is true
            end if
            set theRecipient to participant theTarget of theAccount
        end if
        send theContent to theRecipient
    end tell
end run
"""

NAMES = """
on run argv
    if application "Messages" is not running then return ""
    tell application "Messages" to set {theHandles, theNames} to {handle, full name} of every participant
    set theLines to {}
    repeat with slot from 1 to count of theHandles
        set theName to item slot of theNames
        set theHandle to item slot of theHandles
        if theName is not missing value then set end of theLines to theHandle & tab & theName
    end repeat
    set AppleScript's text item delimiters to linefeed
    return theLines as text
end run
"""


@dataclass(frozen=True)
class MessagesApp:
    """Passes a message or a draft to Messages. Only the database can show whether one went out."""

    programs: ProcessRunner

    def require_sender(self, shortcut: str | None, call: CallContext) -> None:
        """Raise unless the program that sends is here, and also the Shortcut if one is named."""
        require_program(self.programs, "shortcuts" if shortcut else "osascript", "Sending")
        if shortcut:
            find_shortcut(self.programs, shortcut, call)

    def send_to_chat(self, guid: str, content: str | Path, call: CallContext) -> OsascriptReply:
        return self._send(["chat", guid, ""], content, call)

    def send_to_person(
        self, address: str, service: MessageService, content: str | Path, call: CallContext
    ) -> OsascriptReply:
        return self._send(["participant", address, service], content, call)

    def send_by_shortcut(
        self, name: str, recipients: tuple[str, ...], service: MessageService, text: str, call: CallContext
    ) -> OsascriptReply:
        """Run the user's Shortcut, with the message as a JSON file for its input."""
        request = {"recipients": recipients, "service": service, "text": text}
        with tempfile.TemporaryDirectory() as folder:
            input_file = Path(folder, "message.json")
            input_file.write_text(json.dumps(request), encoding="utf-8")
            arguments = ["run", "--input-path", str(input_file), "--", name]
            result = self.programs.run("shortcuts", arguments, call, timeout=call.clamp(_SCRIPT_SECONDS))
        return OsascriptReply(result.status == 0, result.stderr.strip() or "the shortcut did not finish")

    def names(self, call: CallContext) -> dict[str, str]:
        """Each participant's name by handle, if Messages is running and we may ask it."""
        if not self.programs.has("osascript"):
            return {}
        reply = run_applescript(self.programs, NAMES, "names", [], call, timeout=_NAMES_SECONDS)
        if not reply.ok:
            return {}
        pairs = (line.partition("\t") for line in reply.text.split("\n"))
        return {handle: name for handle, _, name in pairs if name.strip() and name != handle}

    def open(self, url: str, call: CallContext) -> None:
        """Have Messages show a draft or a message."""
        require_program(self.programs, "open", "Opening Messages")
        result = self.programs.run("open", [url], call, timeout=_SCRIPT_SECONDS)
        if result.status != 0:
            cause = f"Messages did not open: {result.stderr.strip() or 'no answer'}."
            raise ToolError("script_failed", cause, "Check that Messages opens and is signed in.")

    def _send(self, target: list[str], content: str | Path, call: CallContext) -> OsascriptReply:
        content_kind = "file" if isinstance(content, Path) else "text"
        inputs = [*target, content_kind, str(content)]
        return run_applescript(self.programs, SEND, "send", inputs, call, timeout=call.clamp(_SCRIPT_SECONDS))


def address_url(addresses: Sequence[str], service: str, text: str) -> str:
    """The URL of a draft to these addresses."""
    recipients = ",".join(quote(address, safe="+@") for address in addresses)
    if len(addresses) == 1:
        return _with_body(f"{service}:{recipients}", text)
    return _with_body(f"{service}:open?addresses={recipients.replace('+', '%2B')}", text)


def group_url(chat_identifier: str, service: str, text: str) -> str:
    """The URL of a draft in an existing group. Despite its name, `groupid` is not the column `group_id`."""
    return _with_body(f"{service}:open?groupid={quote(chat_identifier, safe='')}", text)


def message_url(guid: str, service: str) -> str:
    """The URL that shows a message in its chat."""
    return f"{service}:open?message-guid={quote(guid, safe='')}"


def _with_body(url: str, text: str) -> str:
    return f"{url}&body={quote(text, safe='')}" if text else url
