"""Sending: plan, hand over to Messages once, and report what the database shows."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from macwright.core.call import Call
from macwright.core.errors import ToolError
from macwright.core.results import Json, sparse
from macwright.core.text import one_line, printable
from macwright.macos.osascript import INVALID_INDEX, NO_SUCH_OBJECT, NOT_AUTHORISED, NOT_RUNNING, Reply
from macwright.macos.permissions import automation_denied
from macwright.macos.programs import require
from macwright.toolsets.messages.library.confirming import Evidence, await_evidence
from macwright.toolsets.messages.library.outgoing import File, Text
from macwright.toolsets.messages.library.routing import Route
from macwright.toolsets.messages.library.service import Library
from macwright.toolsets.messages.people.addresses import is_complete
from macwright.toolsets.messages.store.messages import last_id
from macwright.toolsets.messages.store.source import Source

DUPLICATE_SECONDS = 600
_SERVICE_NAMES = {"imessage": "iMessage", "sms": "SMS", "rcs": "RCS"}
_DOES_NOT_COMPILE = (-2740, -2741, -2753)


@dataclass(frozen=True)
class Send:
    """Making one changes nothing."""

    library: Library
    call: Call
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
        return sparse(
            to=route.name,
            recipients=list(route.recipients),
            is_group=route.is_group,
            service=_SERVICE_NAMES[route.service],
            shortcut=self.library.settings.messages_shortcut,
            **self.content.preview,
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
        return printable(f"Send this to {whom} by {_SERVICE_NAMES[route.service]}?\n\n{what}")

    def earlier_outcome(self) -> str | None:
        """How an identical send in the last minutes ended, unless it is known to have failed."""
        outcome: str | None = self.library.state.recall(self._fingerprint)
        return outcome

    def duplicate_error(self) -> ToolError:
        did = "was sent" if self.earlier_outcome() == "confirmed" else "may have been sent"
        return ToolError(
            "duplicate_send",
            f"The same message {did} to {self.route.name} in the last {DUPLICATE_SECONDS // 60} minutes.",
            "Read the chat. If the user wants it sent again, pass allow_duplicate=true to messages_send.",
        )

    def perform(self) -> Json:
        library, call = self.library, self.call
        require(
            library.app.programs,
            "shortcuts" if library.settings.messages_shortcut else "osascript",
            "Sending",
        )
        with library.read(call) as db:
            after_id = last_id(db)
        content = self.content
        payload = content.body if isinstance(content, Text) else content.stage(self.source.attachments_folder)

        earlier = self.earlier_outcome()
        # Noted first, so that it holds even if this process dies in the middle.
        library.state.remember(self._fingerprint, "unconfirmed", DUPLICATE_SECONDS)
        call.may_have_acted = True
        reply = self._hand_over(payload)
        if refusal := self._refusal(reply):
            if isinstance(payload, Path):
                shutil.rmtree(payload.parent, ignore_errors=True)
            raise self._failed(refusal, earlier)
        evidence = await_evidence(library, call, self.route, content, after_id)
        if failure := self._failure(evidence):
            raise self._failed(failure, earlier)
        if evidence.is_sent:
            with suppress(ToolError):
                library.state.remember(self._fingerprint, "confirmed", DUPLICATE_SECONDS)
        return self._report(reply, evidence)

    @property
    def _fingerprint(self) -> object:
        what = self.content.body.strip() if isinstance(self.content, Text) else [self.content.sha256]
        return "messages_send", sorted(self.route.recipients), what

    def _hand_over(self, payload: str | Path) -> Reply:
        app, route, call = self.library.app, self.route, self.call
        if shortcut := self.library.settings.messages_shortcut:
            return app.send_by_shortcut(shortcut, route.recipients, str(payload), call)
        if route.chat:
            reply = app.send_to_chat(route.chat.guid, payload, call)
            # The app did not know the chat, so nothing has gone out and it is safe to try the person.
            if reply.error_number != NO_SUCH_OBJECT or route.is_group or not is_complete(route.recipients[0]):
                return reply
        return app.send_to_person(route.recipients[0], route.service, payload, call)

    def _refusal(self, reply: Reply) -> ToolError | None:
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

    def _failed(self, error: ToolError, earlier: str | None) -> ToolError:
        self.call.may_have_acted = False
        if earlier is None:
            self.library.state.forget(self._fingerprint)
        return error

    def _report(self, reply: Reply, evidence: Evidence) -> Json:
        row = evidence.row
        report = sparse(
            outcome="confirmed" if evidence.is_sent else "unconfirmed",
            to=self.route.name,
            recipients=list(self.route.recipients),
            message_id=row and row.id,
            chat_id=evidence.chat_id,
            service=row and row.service,
            delivered=bool(row and row.is_delivered),
        )
        if evidence.is_sent:
            return report
        seen = (
            "Messages has it, but has not sent it yet."
            if row
            else "No such message has appeared in the database."
        )
        script = "" if reply.ok else f" Messages said: {reply.text}."
        return {**report, "note": f"{seen}{script} It may still go out: read the chat before sending again."}
