"""Sending: plan, hand over to Messages once, and report what the database shows."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from macwright.appdata.contacts.addresses import is_complete
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.core.text import one_line, printable
from macwright.macos.osascript import (
    INVALID_INDEX,
    NO_SUCH_OBJECT,
    NOT_AUTHORISED,
    NOT_RUNNING,
    OsascriptReply,
)
from macwright.macos.permissions import automation_denied
from macwright.toolsets.messages.sending.duplicates import Outcome, Repeats
from macwright.toolsets.messages.sending.outgoing import File, Text
from macwright.toolsets.messages.sending.route import Route
from macwright.toolsets.messages.sending.verify import Evidence, await_evidence
from macwright.toolsets.messages.service import Messages
from macwright.toolsets.messages.store.dates import from_datetime
from macwright.toolsets.messages.store.messages import last_id
from macwright.toolsets.messages.store.source import Source
from macwright.toolsets.messages.store.timeline import Position

_CLOCK_SLACK = timedelta(minutes=1)
_FROM_A_COPY = "The database is not this Mac's own. If it is a copy, it will never show this send."
_SERVICE_NAMES = {"imessage": "iMessage", "sms": "SMS", "rcs": "RCS"}
_DOES_NOT_COMPILE = (-2740, -2741, -2753)


@dataclass(frozen=True)
class Send:
    """Making one changes nothing."""

    library: Messages
    call: CallContext
    source: Source
    route: Route
    content: Text | File

    def __post_init__(self) -> None:
        if self.source.backup:
            remedy = "Unset MACWRIGHT_MESSAGES_DB to use this Mac's own Messages."
            raise ToolError("unsupported", "Nothing can be sent from an iPhone backup.", remedy)
        if self.library.settings.messages_shortcut and isinstance(self.content, File):
            remedy = "Unset `messages_shortcut` to send files."
            raise ToolError("unsupported", "A Shortcut is set for sending, and it takes only text.", remedy)

    @property
    def preview(self) -> Json:
        route = self.route
        return omit_empty(
            dict(
                to=route.name,
                recipients=list(route.recipients),
                is_group=route.is_group,
                service=_SERVICE_NAMES[route.service],
                shortcut=self.library.settings.messages_shortcut,
                warning=None if self.source.is_own else _FROM_A_COPY,
                **self.content.preview,
            )
        )

    @property
    def question(self) -> str:
        route, content = self.route, self.content
        # A group's name is anyone's to choose, so it gets one line and the real addresses follow it.
        name = f"{'the group ' if route.is_group else ''}{one_line(route.name, 80)}"
        whom = name if (name,) == route.recipients else f"{name} ({', '.join(route.recipients)})"
        what = (
            content.body if isinstance(content, Text) else f"The file {content.path} ({content.size:,} bytes)"
        )
        shortcut = self.library.settings.messages_shortcut
        how = f"through the Shortcut “{shortcut}”" if shortcut else f"by {_SERVICE_NAMES[route.service]}"
        return printable(f"Send this to {whom} {how}?\n\n{what}")

    @cached_property
    def repeats(self) -> Repeats:
        return Repeats(self.library.state, self.route, self.content)

    def perform(self) -> Json:
        library, call, content = self.library, self.call, self.content
        library.app.require_sender(library.settings.messages_shortcut, call)
        with library.read(call) as db:
            since = Position(from_datetime(datetime.now(UTC) - _CLOCK_SLACK), last_id(db))
        payload = content.body if isinstance(content, Text) else content.stage(self.source.staging_folder)

        earlier = self.repeats.earlier()
        self.repeats.note("unconfirmed")  # First, so that it holds even if this process dies in the middle.
        call.may_have_acted = True
        reply = self._hand_over(payload)
        if refusal := self._refusal(reply):
            if isinstance(payload, Path):
                shutil.rmtree(payload.parent, ignore_errors=True)
            raise self._failed(refusal, earlier)
        evidence = await_evidence(library, call, self.route, content, since)
        if failure := self._failure(evidence):
            # A stray row is not provably ours, so a repeat still has to insist.
            raise self._failed(failure, earlier if evidence.row else "unconfirmed")
        if evidence.is_sent:
            with suppress(ToolError):
                self.repeats.note("confirmed")
        return self._report(reply, evidence)

    def _hand_over(self, payload: str | Path) -> OsascriptReply:
        app, route, call = self.library.app, self.route, self.call
        if shortcut := self.library.settings.messages_shortcut:
            return app.send_by_shortcut(shortcut, route.recipients, route.service, str(payload), call)
        if route.chat:
            reply = app.send_to_chat(route.chat.guid, payload, call)
            # The app did not know the chat, so nothing has gone out and it is safe to try the person.
            if reply.error_number != NO_SUCH_OBJECT or route.is_group or not is_complete(route.recipients[0]):
                return reply
        return app.send_to_person(route.recipients[0], route.service, payload, call)

    def _refusal(self, reply: OsascriptReply) -> ToolError | None:
        """The errors after which nothing can have been sent. After any other, the database decides."""
        if reply.error_number == NOT_AUTHORISED:
            return automation_denied("Messages")
        if reply.error_number == NOT_RUNNING:
            return ToolError("app_not_running", "Messages is not running (-600).", "Open it, then try again.")
        if reply.error_number in _DOES_NOT_COMPILE:
            cause = f"This version of Messages does not understand the script: {reply.text}"
            return ToolError("script_failed", cause, "The setting `messages_shortcut` sends another way.")
        if reply.error_number in (NO_SUCH_OBJECT, INVALID_INDEX):
            service = _SERVICE_NAMES[self.route.service]
            cause = f"Not sent: Messages does not know {self.route.name} on {service} ({reply.error_number})."
            remedy = "Open that chat in Messages once, then try again."
            if not self.route.is_group:
                remedy = "Check that Messages is signed in. SMS needs Text Message Forwarding on the iPhone."
            return ToolError("not_found", cause, remedy)
        return None

    def _failure(self, evidence: Evidence) -> ToolError | None:
        if evidence.row and evidence.row.error:
            cause = f"Messages could not send it (its error {evidence.row.error})."
            remedy = "Check the address and the network. If they have no iMessage, try service=sms."
            return ToolError("send_failed", cause, remedy, message_id=evidence.row.id)
        if evidence.stray and self.route.is_group:
            cause = "Messages dropped it: it left only an empty row in no chat, as a failed group send does."
            return ToolError(
                "send_failed", cause, "The user can send it by hand, or set `messages_shortcut`."
            )
        return None

    def _failed(self, error: ToolError, remembered: Outcome | None) -> ToolError:
        self.call.may_have_acted = False
        self.repeats.note(remembered)
        return error

    def _report(self, reply: OsascriptReply, evidence: Evidence) -> Json:
        row = evidence.row
        report = omit_empty(
            {
                "outcome": "confirmed" if evidence.is_sent else "unconfirmed",
                "to": self.route.name,
                "recipients": list(self.route.recipients),
                "message_id": row and row.id,
                "chat_id": evidence.chat_id,
                "service": row and row.service,
                "delivered": bool(row and row.is_delivered),
            }
        )
        if evidence.is_sent:
            return report
        seen = (
            "Messages has it, but has not sent it yet."
            if row
            else "No such message has appeared in the database."
        )
        script = "" if reply.ok else f" Messages said: {reply.text}."
        advice = (
            "read the chat before sending again."
            if self.source.is_own
            else f"look in Messages. {_FROM_A_COPY}"
        )
        return {**report, "note": f"{seen}{script} It may still go out: {advice}"}
