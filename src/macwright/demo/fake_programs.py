"""A stand-in for the Mac's programs. It runs no AppleScript: it acts on a script's arguments as Messages is
reported to, faults included, and writes the outcome to a real database."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from uuid import NAMESPACE_URL, uuid5

from macwright.appdata.contacts.addresses import is_complete
from macwright.core.context import CallContext
from macwright.demo.fake_recipes import FakeRecipes
from macwright.demo.messages.chat_db import ChatWriter, WrittenChat
from macwright.macos.process import ProcessResult, Program

Fault = Literal[
    "automation_denied", "not_running", "no_row", "dropped", "undeliverable", "stuck", "no_answer"
]
_SERVICES = {"imessage": "iMessage", "sms": "SMS", "rcs": "RCS"}
_NOT_REGISTERED, _FILE_UNREADABLE = 22, 39


@dataclass
class FakeProcessRunner:
    chats: ChatWriter
    fault: Fault | None = None
    forgotten_chats: set[str] = field(default_factory=set)
    """GUIDs that are in the database, but that the running app does not know."""
    participant_names: dict[str, str] = field(default_factory=dict)
    dialog_answer: bool | None = None
    """None if nobody is at the Mac."""
    shortcuts: list[str] = field(default_factory=list)
    apps: FakeRecipes = field(default_factory=FakeRecipes)
    runs: list[list[str]] = field(default_factory=list)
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
            self.runs.append([program, *arguments])
            match [program, *arguments]:
                case ["osascript", "-l" | "-s", *rest]:
                    return self.apps.run(stdin, rest)
                case ["shortcuts", "run", *_, "--output-path", output, "--output-type", _, "--", _name]:
                    Path(output).write_text("The stand-in ran no shortcut.", encoding="utf-8")
                    return ProcessResult(0)
                case ["open", _url]:
                    return ProcessResult(0)
                case ["osascript", "-", "names"]:
                    return ProcessResult(0, "\n".join(map("\t".join, self.participant_names.items())))
                case ["osascript", "-", "ask", *_]:
                    return _DIALOG_ENDINGS[self.dialog_answer]
                case ["osascript", "-", "send", kind, target, service, content_kind, content]:
                    return self._send(
                        kind, target, service, Path(content) if content_kind == "file" else content
                    )
                case ["shortcuts", "list", *_]:
                    return ProcessResult(
                        0, "".join(f"{name} ({uuid5(NAMESPACE_URL, name)})\n" for name in self.shortcuts)
                    )
                case ["shortcuts", "run", "--input-path", path, "--", _name]:
                    given = json.loads(Path(path).read_text(encoding="utf-8"))
                    return self._send("participant", given["recipients"][0], given["service"], given["text"])
            return ProcessResult(1, stderr="The stand-in does not know this command.")

    def _send(self, kind: str, target: str, service: str, content: str | Path) -> ProcessResult:
        if self.fault == "automation_denied":
            return _error("Not authorized to send Apple events to Messages.", -1743)
        if self.fault == "not_running":
            return _error("Messages got an error: Application isn’t running.", -600)
        if kind == "chat":
            chat = None if target in self.forgotten_chats else self._find(target)
            if chat is None:
                return _error(f'Messages got an error: Can’t get chat id "{target}".', -1728)
        elif is_complete(target):
            chat = self._find(f"{_SERVICES[service]};-;{target}") or self.chats.chat(
                target, service=_SERVICES[service]
            )
        else:
            return ProcessResult(0)  # Success is reported, and nothing goes out.
        if self.fault == "dropped":
            self.chats.say(None, None, "me", service="SMS", is_sent=0, is_delivered=0)
        elif self.fault != "no_row":
            self._deliver(chat, content)
        return ProcessResult(None if self.fault == "no_answer" else 0)

    def _deliver(self, chat: WrittenChat, content: str | Path) -> None:
        error = _NOT_REGISTERED if self.fault == "undeliverable" else 0
        if isinstance(content, Path) and not content.is_relative_to(
            self.chats.path.resolve().parent / "Attachments"
        ):
            error = _FILE_UNREADABLE  # Outside the sandbox.
        text = "\ufffc" if isinstance(content, Path) else content
        message = self.chats.say(chat, text, "me", is_sent=0, is_delivered=0, error=error)
        if isinstance(content, Path):
            self.chats.attach(message, content.name, content.read_bytes())
        if not error and self.fault != "stuck":
            self.chats.update(
                message, is_sent=1, is_delivered=chat.service == "iMessage" and len(chat.members) == 1
            )

    def _find(self, guid: str) -> WrittenChat | None:
        rows = self.chats.db.execute(
            """SELECT chat.ROWID, service_name, handle.id FROM chat, chat_handle_join, handle
               WHERE chat_id = chat.ROWID AND handle_id = handle.ROWID AND guid = ?""",
            [guid],
        ).fetchall()
        return WrittenChat(rows[0][0], guid, rows[0][1], tuple(row[2] for row in rows)) if rows else None


def _error(message: str, number: int) -> ProcessResult:
    return ProcessResult(1, stderr=f"execution error: {message} ({number})\n")


_DIALOG_ENDINGS = {
    True: ProcessResult(0, "Allow\n"),
    False: _error("User canceled.", -128),
    None: _error("No user interaction allowed.", -1713),
}
