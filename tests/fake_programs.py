"""The demo's fake of the Mac's programs, with the switches that only tests need."""

from dataclasses import dataclass, field
from typing import Literal

from macwright.demo.fake_programs import FakeProcessRunner, script_error
from macwright.macos.process import ProcessResult

Fault = Literal[
    "automation_denied",  # The user has not let the host app control Messages.
    "not_running",  # Messages is closed.
    "no_row",  # The script succeeds, and no row is written.
    "dropped",  # The script succeeds, and leaves an empty row that is in no chat.
    "undeliverable",  # The row has an error, because the recipient does not use the service.
    "stuck",  # The row is never marked as sent.
    "no_answer",  # The message goes out, but the script times out.
]
NOT_REGISTERED = 22


@dataclass
class FakePrograms(FakeProcessRunner):
    """Records each command, and can fail a send in each way that Messages is reported to."""

    fault: Fault | None = None
    forgotten_chats: set[str] = field(default_factory=set)
    """GUIDs that are in the database, but that the running app does not know."""
    participant_names: dict[str, str] = field(default_factory=dict)
    """The name that Messages gives for each handle."""
    dialog_answer: bool | None = None
    """Whether the user allows what a dialog asks. None if nobody is at the Mac."""
    runs: list[list[str]] = field(default_factory=list)

    def _run(self, command, stdin):
        self.runs.append(command)
        match command:
            case ["osascript", "-", "names"]:
                lines = (f"{handle}\t{name}" for handle, name in self.participant_names.items())
                return ProcessResult(0, "\n".join(lines))
            case ["osascript", "-", "ask", *_] if self.dialog_answer is True:
                return ProcessResult(0, "Allow\n")
            case ["osascript", "-", "ask", *_] if self.dialog_answer is False:
                return script_error("User canceled.", -128)
            case ["osascript", "-l", "JavaScript", "-", "ask", _] if self.dialog_answer is not None:
                return ProcessResult(0, "Allow\n" if self.dialog_answer else "Don't Allow\n")
        return super()._run(command, stdin)

    def _send(self, target_kind, target, service, content):
        if self.fault == "automation_denied":
            return script_error("Not authorized to send Apple events to Messages.", -1743)
        if self.fault == "not_running":
            return script_error("Messages got an error: Application isn’t running.", -600)
        return super()._send(target_kind, target, service, content)

    def _send_to_chat(self, chat, content):
        match self.fault:
            case None:
                return super()._send_to_chat(chat, content)
            case "no_answer":
                super()._send_to_chat(chat, content)
                return ProcessResult(None)
            case "dropped":
                self.chats.say(None, None, "me", service="SMS", is_sent=0, is_delivered=0)
            case "undeliverable":
                self._write_outgoing(chat, content, error=NOT_REGISTERED)
            case "stuck":
                self._write_outgoing(chat, content)
        return ProcessResult(0)

    def _scriptable_chat(self, guid):
        if guid in self.forgotten_chats:
            return None
        return super()._scriptable_chat(guid)
