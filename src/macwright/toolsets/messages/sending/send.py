"""Sending a message: preview it, pass it to Messages once, and report what the database shows."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from macwright.appdata.contacts.addresses import is_complete
from macwright.core.context import CallContext
from macwright.core.duplicates import DuplicateGuard
from macwright.core.errors import ToolError
from macwright.core.results import omit_empty
from macwright.core.text import one_line, printable
from macwright.macos.osascript import (
    INVALID_INDEX,
    NO_SUCH_OBJECT,
    NOT_AUTHORISED,
    NOT_RUNNING,
    OsascriptReply,
)
from macwright.macos.permissions import automation_denied
from macwright.toolsets.messages.results.tool_types import MessageSendPreview, MessageSendResult
from macwright.toolsets.messages.sending.outgoing import OutgoingContent, OutgoingFile, OutgoingText
from macwright.toolsets.messages.sending.route import Route
from macwright.toolsets.messages.sending.verify import SendEvidence, wait_for_evidence
from macwright.toolsets.messages.service import Messages
from macwright.toolsets.messages.store.dates import from_datetime
from macwright.toolsets.messages.store.messages import last_id
from macwright.toolsets.messages.store.source import Source
from macwright.toolsets.messages.store.timeline import Position

_CLOCK_TOLERANCE = timedelta(minutes=1)
_COPY_WARNING = "The database is not this Mac's own. If it is a copy, it will never show this send."
_SERVICE_NAMES = {"imessage": "iMessage", "sms": "SMS", "rcs": "RCS"}
_COMPILE_ERRORS = (-2740, -2741, -2753)
_MAX_NAME_CHARS = 80


@dataclass(frozen=True)
class PreparedSend:
    """One text or file, ready to go to one person or group. Nothing happens until `perform` is called."""

    messages: Messages
    call: CallContext
    source: Source
    route: Route
    content: OutgoingContent

    def __post_init__(self) -> None:
        if self.source.backup:
            remedy = "Unset MACWRIGHT_MESSAGES_DB to use this Mac's own Messages."
            raise ToolError("unsupported", "Nothing can be sent from an iPhone backup.", remedy)
        if self._shortcut and isinstance(self.content, OutgoingFile):
            remedy = "Unset `messages_shortcut` to send files."
            raise ToolError("unsupported", "A Shortcut is set for sending, and it takes only text.", remedy)

    @property
    def preview(self) -> MessageSendPreview:
        preview = MessageSendPreview(
            to=self.route.name,
            recipients=list(self.route.recipients),
            is_group=self.route.is_group,
            service=_SERVICE_NAMES[self.route.service],
            shortcut=self._shortcut,
            warning=None if self.source.is_own else _COPY_WARNING,
        )
        if self.route.members != self.route.recipients:
            preview["members"] = list(self.route.members)
        if isinstance(self.content, OutgoingText):
            preview["body"] = self.content.body
        else:
            preview["file"] = str(self.content.path)
            preview["size"] = self.content.size
            preview["sha256"] = self.content.sha256
        return omit_empty(preview)

    @property
    def question(self) -> str:
        """What the user is asked to approve."""
        route = self.route
        # Any member can name a group, so the name gets one line and the real addresses follow it.
        recipient = one_line(route.name, _MAX_NAME_CHARS)
        if route.is_group:
            recipient = f"the group {recipient}"
        if route.recipients != (recipient,):
            recipient = f"{recipient} ({', '.join(route.members or route.recipients)})"
        if self._shortcut:
            method = f"through the Shortcut “{self._shortcut}”"
        else:
            method = f"by {_SERVICE_NAMES[route.service]}"
        if isinstance(self.content, OutgoingText):
            content = self.content.body
        else:
            content = f"The file {self.content.path} ({self.content.size:,} bytes)"
        return printable(f"Send this to {recipient} {method}?\n\n{content}")

    @cached_property
    def duplicate_guard(self) -> DuplicateGuard:
        """The record of this content going to this group, or to this person at any of their addresses."""
        content = self.content
        # A file's hash is in a list, so that it cannot equal a text.
        content_key = content.body.strip() if isinstance(content, OutgoingText) else [content.sha256]
        keys = [("messages_send", identity, content_key) for identity in self.route.identities]
        return DuplicateGuard(self.messages.state, keys)

    def duplicate_error(self, how_to_repeat: str) -> ToolError:
        remedy = f"Read the chat. If the user wants it sent again, {how_to_repeat}."
        return self.duplicate_guard.error(self.route.name, remedy)

    def perform(self) -> MessageSendResult:
        self.messages.app.require_sender(self._shortcut, self.call)
        with self.messages.read(self.call) as db:
            since = Position(from_datetime(datetime.now(UTC) - _CLOCK_TOLERANCE), last_id(db))
        payload = self._payload()

        guard = self.duplicate_guard
        earlier_outcome = guard.earlier()
        guard.record("unconfirmed")  # First, so that it holds even if this process dies in the middle.
        with self.call.side_effect() as attempt:
            reply = self._submit(payload)
            if error := self._script_error(reply):
                attempt.did_nothing()
                if isinstance(payload, Path):
                    shutil.rmtree(payload.parent, ignore_errors=True)
                guard.record(earlier_outcome)
                raise error
            evidence = wait_for_evidence(self.messages, self.call, self.route, self.content, since)
            if error := self._delivery_error(evidence):
                attempt.did_nothing()
                # An orphan row may not be ours, so a repeat still needs `allow_duplicate`.
                guard.record(earlier_outcome if evidence.row else "unconfirmed")
                raise error
        if evidence.is_sent:
            with suppress(ToolError):  # It was sent, and a failure to record that must not hide it.
                guard.record("confirmed")
        return self._result(reply, evidence)

    @property
    def _shortcut(self) -> str | None:
        return self.messages.settings.messages_shortcut

    def _payload(self) -> str | Path:
        """The text, or a copy of the file that Messages can read."""
        if isinstance(self.content, OutgoingText):
            return self.content.body
        return self.content.stage(self.source.staging_folder, self.call)

    def _submit(self, payload: str | Path) -> OsascriptReply:
        app = self.messages.app
        route = self.route
        if shortcut := self._shortcut:
            return app.send_by_shortcut(shortcut, route.recipients, route.service, str(payload), self.call)
        if route.chat:
            reply = app.send_to_chat(route.chat.guid, payload, self.call)
            if reply.error_number != NO_SUCH_OBJECT or route.is_group or not is_complete(route.recipients[0]):
                return reply
            # The app did not know the chat, so nothing has gone out and it is safe to try the address.
        return app.send_to_person(route.recipients[0], route.service, payload, self.call)

    def _script_error(self, reply: OsascriptReply) -> ToolError | None:
        """An error if the reply shows that nothing can have been sent. Otherwise the database decides."""
        if reply.error_number == NOT_AUTHORISED:
            return automation_denied("Messages")
        if reply.error_number == NOT_RUNNING:
            return ToolError("app_not_running", "Messages is not running (-600).", "Open it, then try again.")
        if reply.error_number in _COMPILE_ERRORS:
            cause = f"This version of Messages does not understand the script: {reply.text}"
            return ToolError("script_failed", cause, "Set `messages_shortcut` to send through a Shortcut.")
        if reply.error_number in (NO_SUCH_OBJECT, INVALID_INDEX):
            service = _SERVICE_NAMES[self.route.service]
            cause = f"Not sent: Messages does not know {self.route.name} on {service} ({reply.error_number})."
            if self.route.is_group:
                remedy = "Use messages_compose to open a draft in that group, for the user to send."
            else:
                remedy = "Check that Messages is signed in. SMS needs Text Message Forwarding on the iPhone."
            return ToolError("not_found", cause, remedy)
        return None

    def _delivery_error(self, evidence: SendEvidence) -> ToolError | None:
        """An error if the database shows that the send failed."""
        if evidence.row and evidence.row.error:
            cause = f"Messages could not send it (its error {evidence.row.error})."
            remedy = "Check the address and the network. If they have no iMessage, try service=sms."
            return ToolError("send_failed", cause, remedy, message_id=evidence.row.id)
        if evidence.orphan_row and self.route.is_group:
            cause = "Messages dropped it: it left only an empty row in no chat, as a failed group send does."
            remedy = "Ask the user to send it from Messages, or set `messages_shortcut`."
            return ToolError("send_failed", cause, remedy)
        return None

    def _result(self, reply: OsascriptReply, evidence: SendEvidence) -> MessageSendResult:
        result = MessageSendResult(
            outcome="confirmed" if evidence.is_sent else "unconfirmed",
            to=self.route.name,
            recipients=list(self.route.recipients),
        )
        if row := evidence.row:
            result["message_id"] = row.id
            result["chat_id"] = evidence.chat_id
            result["service"] = row.service
            result["delivered"] = bool(row.is_delivered)
        if not evidence.is_sent:
            result["note"] = self._unconfirmed_note(reply, evidence)
        return omit_empty(result)

    def _unconfirmed_note(self, reply: OsascriptReply, evidence: SendEvidence) -> str:
        if evidence.has_error:
            observed = "Messages split it at a link, and could not send one of the parts."
        elif evidence.row:
            observed = "Messages has it, but has not sent it yet."
        else:
            observed = "No such message has appeared in the database."
        if not reply.ok:
            observed += f" Messages said: {reply.text}."
        if self.source.is_own:
            return f"{observed} It may still go out: read the chat before sending again."
        return f"{observed} It may still go out: look in Messages. {_COPY_WARNING}"
