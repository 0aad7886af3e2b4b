"""A fake of the Mac's programs: `osascript`, `shortcuts` and `open`.

It runs no AppleScript. It acts on a script's arguments as Messages is reported to, and writes the outcome to
a real database.
"""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

from macwright.core.context import CallContext
from macwright.demo.fake_recipes import FakeRecipes
from macwright.demo.messages.chat_db import ChatWriter, WrittenChat, WrittenMessage
from macwright.macos.process import ProcessResult, Program

_SERVICES = {"imessage": "iMessage", "sms": "SMS", "rcs": "RCS"}
_FILE_UNREADABLE = 39
"""The `error` of a message whose attachment Messages could not read."""


@dataclass
class FakeProcessRunner:
    """A `ProcessRunner` for a Mac that works, and that nobody is sitting at."""

    chats: ChatWriter
    shortcuts: list[str] = field(default_factory=list)
    apps: FakeRecipes = field(default_factory=FakeRecipes)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def has(self, program: Program) -> bool:
        return program != "osacompile"

    def run(
        self,
        program: Program,
        arguments: Sequence[str],
        call: CallContext,
        *,
        stdin: str = "",
        timeout: float,
        keep: int = 0,
    ) -> ProcessResult:
        with self._lock:
            return self._run([program, *arguments], stdin)

    def _run(self, command: list[str], stdin: str) -> ProcessResult:
        match command:
            case ["osascript", "-l" | "-s", *rest]:
                return self.apps.run(stdin, rest)
            case ["osascript", "-", "names"] | ["open", _] | ["open", "-R", _]:
                return ProcessResult(0)
            case ["osascript", "-", "ask", *_]:
                return script_error("No user interaction allowed.", -1713)
            case ["osascript", "-", "send", target_kind, target, service, "file", path]:
                return self._send(target_kind, target, service, Path(path))
            case ["osascript", "-", "send", target_kind, target, service, "text", text]:
                return self._send(target_kind, target, service, text)
            case ["shortcuts", "list", *_]:
                lines = (f"{name} ({uuid5(NAMESPACE_URL, name)})\n" for name in self.shortcuts)
                return ProcessResult(0, "".join(lines))
            case ["shortcuts", "run", *_, "--output-path", output, "--output-type", _, "--", _name]:
                Path(output).write_text("The demo ran no shortcut.", encoding="utf-8")
                return ProcessResult(0)
            case ["shortcuts", "run", "--input-path", path, "--", _name]:
                request = json.loads(Path(path).read_text(encoding="utf-8"))
                recipient = request["recipients"][0]
                return self._send("participant", recipient, request["service"], request["text"])
        return ProcessResult(1, stderr="The demo does not know this command.")

    def _send(self, target_kind: str, target: str, service: str, content: str | Path) -> ProcessResult:
        if target_kind == "chat":
            chat = self._scriptable_chat(target)
            if chat is None:
                return script_error(f'Messages got an error: Can’t get chat id "{target}".', -1728)
        elif target.startswith("+") or "@" in target:
            stored_service = _SERVICES[service]
            chat = self._stored_chat(f"{stored_service};-;{target}")
            if chat is None:
                chat = self.chats.chat(target, service=stored_service)
        else:
            # Given a number without its country code, Messages reports success and sends nothing.
            return ProcessResult(0)
        return self._send_to_chat(chat, content)

    def _send_to_chat(self, chat: WrittenChat, content: str | Path) -> ProcessResult:
        sandbox = self.chats.path.resolve().parent / "Attachments"
        if isinstance(content, Path) and not content.is_relative_to(sandbox):
            self._write_outgoing(chat, content, error=_FILE_UNREADABLE)
        else:
            message = self._write_outgoing(chat, content)
            has_receipts = chat.service == "iMessage" and len(chat.members) == 1
            self.chats.update(message, is_sent=1, is_delivered=has_receipts)
        return ProcessResult(0)

    def _write_outgoing(self, chat: WrittenChat, content: str | Path, error: int = 0) -> WrittenMessage:
        """Write the row of a message that has not gone out yet."""
        text = "\ufffc" if isinstance(content, Path) else content
        message = self.chats.say(chat, text, "me", is_sent=0, is_delivered=0, error=error)
        if isinstance(content, Path):
            self.chats.attach(message, content.name, content.read_bytes())
        return message

    def _scriptable_chat(self, guid: str) -> WrittenChat | None:
        """The chat that a script's `chat id` finds."""
        return self._stored_chat(guid)

    def _stored_chat(self, guid: str) -> WrittenChat | None:
        rows = self.chats.db.execute(
            """SELECT chat.ROWID, service_name, handle.id FROM chat, chat_handle_join, handle
               WHERE chat_id = chat.ROWID AND handle_id = handle.ROWID AND guid = ?""",
            [guid],
        ).fetchall()
        if not rows:
            return None
        chat_id, service, _ = rows[0]
        return WrittenChat(chat_id, guid, service, tuple(address for _, _, address in rows))


def script_error(message: str, number: int) -> ProcessResult:
    """What `osascript` gives when a script fails with this AppleScript error."""
    return ProcessResult(1, stderr=f"execution error: {message} ({number})\n")
