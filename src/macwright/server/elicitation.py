"""Asking the user to approve a plan: through the client, and on this computer if the client may not have.

Several clients announce elicitation, and then refuse at once or never answer, without showing anything. So
a refusal that comes too fast for a person is no answer, and after it, or after a silence, we ask as well.
"""

import asyncio
import secrets
import time
from dataclasses import dataclass
from typing import Any, Literal

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from macwright.approval_prompt import prompt_for_approval
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.policy import Answer, ApprovalNeeded
from macwright.core.time_limit import ClientTimeLimit, seconds_until
from macwright.environment import Environment
from macwright.macos.dialog import Reply

FASTEST_PERSON_SECONDS = 1.2
SILENCE_SECONDS = 8.0
_MAX_OPEN_SECONDS = 900

_FIELD = "approve"
# The field is required, because some clients accept a form without one by themselves.
_FORM = {
    "type": "object",
    "properties": {_FIELD: {"type": "boolean", "title": "Yes, do this"}},
    "required": [_FIELD],
}
_WAYS_TO_ASK = (
    "Tell the user. They can answer in a dialog if macwright runs in their Mac's desktop session and the "
    "setting `approval` is `auto` or `dialog`, or make this call with `macwright call` in a terminal. If the "
    'client asks before each call by itself, they can set `outward = "allow"`.'
)

_CLIENT_WAS_ASKED = (
    "Your client was asked this too. If Allow has no effect, close its question or have it retry."
)

_ClientReply = Reply | Literal["dismissed", "too_fast"]
_Context = ServerRequestContext[Any, Any]


@dataclass(frozen=True)
class _PendingQuestion:
    """A question that went to the client as a call's result."""

    needed: ApprovalNeeded
    client_name: str
    asked_at: float
    local_prompt: asyncio.Task[Reply]
    """Opens if the client stays silent. Its answer is kept until the client calls again."""

    @property
    def age(self) -> float:
        return time.monotonic() - self.asked_at

    @property
    def was_answered_locally(self) -> bool:
        return _is_real(_reply_so_far(self.local_prompt))

    def withdraw(self) -> Reply:
        """Close the local prompt, and return what it had been told."""
        self.local_prompt.cancel()
        return _reply_so_far(self.local_prompt)


class Approvals:
    """Gets the user's approval for one server, and remembers the questions that await an answer."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._pending: dict[str, _PendingQuestion] = {}
        self._silent_clients: set[str] = set()
        self._prompt_lock = asyncio.Lock()

    async def ask(
        self, context: _Context, needed: ApprovalNeeded, limit: ClientTimeLimit
    ) -> Answer | types.InputRequiredResult:
        """Return the user's answer, or a result that tells the client to ask them and call again."""
        may_ask_client = self._environment.settings.approval != "dialog"
        if not (may_ask_client and _can_show_forms(context.session.client_capabilities)):
            return _answer(needed, "unavailable", await self._ask_locally(needed.question, limit))
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            return await self._ask_both(context, needed, limit)
        self._silent_clients.update(
            question.client_name for question in self._pending.values() if question.was_answered_locally
        )
        client_name = _client_name(context)
        if self._withdraw_ignored(needed) or client_name in self._silent_clients:
            # Only while a request is open can an answer from the dialog be acted on and reported.
            local_reply = await self._ask_locally(needed.question, limit)
            if local_reply != "unavailable":
                return _answer(needed, "unanswered", local_reply)
        return self._request_input(needed, client_name, limit)

    async def resume(self, params: types.CallToolRequestParams, limit: ClientTimeLimit) -> Answer | None:
        """Return the answer that a repeated call brings. Each counts once, so a replay cannot send twice."""
        question = self._pending.pop(params.request_state or "", None)
        if question is None:
            return None
        self._silent_clients.discard(question.client_name)
        local_reply = question.withdraw()
        if question.age > _MAX_OPEN_SECONDS:
            return None
        client_reply = _interpret((params.input_responses or {}).get(_FIELD), question.age)
        if client_reply in ("too_fast", "unavailable") and not _is_real(local_reply):
            local_reply = await self._ask_locally(question.needed.question, limit)
        return _answer(question.needed, client_reply, local_reply)

    async def _ask_both(self, context: _Context, needed: ApprovalNeeded, limit: ClientTimeLimit) -> Answer:
        """Ask the client, and soon this computer too. The first real answer withdraws the other question."""
        client = asyncio.create_task(_ask_client(context, needed.question))

        async def ask_locally_if_needed() -> Reply:
            await asyncio.wait([client], timeout=SILENCE_SECONDS)
            if client.done() and _is_real(client.result()):
                return "unavailable"
            return await self._ask_locally(needed.question, limit)

        local = asyncio.create_task(ask_locally_if_needed())
        ask_until = min(limit.ask_until, time.monotonic() + _MAX_OPEN_SECONDS)
        try:
            waiting: set[asyncio.Task[Any]] = {client, local}
            while waiting:
                finished, waiting = await asyncio.wait(
                    waiting, timeout=seconds_until(ask_until), return_when=asyncio.FIRST_COMPLETED
                )
                if not finished or any(_is_real(task.result()) for task in finished):
                    break
            client_reply = client.result() if client.done() else "unanswered"
            return _answer(needed, client_reply, _reply_so_far(local))
        finally:
            client.cancel()  # The SDK then tells the client to close its form.
            local.cancel()
            # Over HTTP that notice travels with this request, so it must go before the result does.
            await asyncio.wait([client], timeout=1)

    def _request_input(
        self, needed: ApprovalNeeded, client_name: str, limit: ClientTimeLimit
    ) -> types.InputRequiredResult:
        """Return the question as the call's result, as the protocol has it from version 2026-07-28.

        The client calls again with the answer, and with the ticket that says which question it is for.
        """

        async def ask_locally_after_silence() -> Reply:
            await asyncio.sleep(SILENCE_SECONDS)
            return await self._ask_locally(f"{_CLIENT_WAS_ASKED}\n\n{needed.question}", limit)

        self._pending = {key: each for key, each in self._pending.items() if each.age <= _MAX_OPEN_SECONDS}
        ticket = secrets.token_urlsafe(16)
        local_prompt = asyncio.create_task(ask_locally_after_silence())
        self._pending[ticket] = _PendingQuestion(needed, client_name, time.monotonic(), local_prompt)
        form = types.ElicitRequestFormParams(message=needed.question, requested_schema=_FORM)
        return types.InputRequiredResult(
            input_requests={_FIELD: types.ElicitRequest(params=form)}, request_state=ticket
        )

    def _withdraw_ignored(self, needed: ApprovalNeeded) -> bool:
        """Forget this same question if the client was given it before and never answered. Say if it was."""
        tickets = [
            ticket
            for ticket, question in self._pending.items()
            if question.needed.digest == needed.digest and question.age >= SILENCE_SECONDS
        ]
        for ticket in tickets:
            self._pending.pop(ticket).withdraw()
        return bool(tickets)

    async def _ask_locally(self, question: str, limit: ClientTimeLimit) -> Reply:
        settings = self._environment.settings
        if settings.approval == "client":
            return "unavailable"
        call = CallContext()
        try:
            async with asyncio.timeout(seconds_until(limit.ask_until)), self._prompt_lock:
                return await asyncio.to_thread(
                    prompt_for_approval,
                    question,
                    self._environment,
                    call,
                    # Under stdio the terminal is the client's: a prompt would garble it and steal its keys.
                    may_use_terminal=settings.transport != "stdio",
                    seconds=seconds_until(limit.ask_until),
                )
        except TimeoutError:
            return "unanswered"
        except (ToolError, OSError):  # osascript could not be started.
            return "unavailable"
        finally:
            call.cancel()


async def _ask_client(context: _Context, question: str) -> _ClientReply:
    asked_at = time.monotonic()
    try:
        result = await context.session.elicit_form(question, _FORM, context.request_id)
    except (MCPError, ValidationError):  # The client said that it could ask, but cannot.
        return "unavailable"
    return _interpret(result, time.monotonic() - asked_at)


def _client_name(context: _Context) -> str:
    """What tells one client of an HTTP server from another, since its requests belong to no session."""
    params = context.session.client_params
    return params.client_info.name if params else ""


def _can_show_forms(capabilities: types.ClientCapabilities | None) -> bool:
    if capabilities is None or capabilities.elicitation is None:
        return False
    # A client that names neither mode is from before there were two, and shows forms.
    return capabilities.elicitation.form is not None or capabilities.elicitation.url is None


def _interpret(result: object, seconds_taken: float) -> _ClientReply:
    if not isinstance(result, types.ElicitResult):
        return "unavailable"
    if result.action == "accept" and (result.content or {}).get(_FIELD) is True:
        return "yes"
    if seconds_taken < FASTEST_PERSON_SECONDS:
        return "too_fast"
    return "dismissed" if result.action == "cancel" else "no"


def _is_real(reply: _ClientReply) -> bool:
    return reply in ("yes", "no", "dismissed")


def _reply_so_far(prompt: asyncio.Task[Reply]) -> Reply:
    return prompt.result() if prompt.done() and not prompt.cancelled() else "unanswered"


def _answer(needed: ApprovalNeeded, client: _ClientReply, local: Reply) -> Answer:
    """Combine the two replies. If both are in before anything is done, a no outweighs a yes."""
    if "no" in (client, local):
        return Answer(needed.digest, False)
    if "yes" in (client, local):
        return Answer(needed.digest, True)
    return Answer(needed.digest, False, _explain_no_answer(client, local))


def _explain_no_answer(client: _ClientReply, local: Reply) -> ToolError:
    if client == "dismissed":
        return ToolError(
            "declined",
            "The question was closed without an answer. Nothing was done.",
            "Do not try again unless the user asks you to. To approve, they tick the box and then accept.",
        )
    if local == "unanswered":
        return ToolError(
            "declined",
            "Nobody answered the question in time, so it was withdrawn. Nothing was done.",
            "Tell the user to look for macwright's dialog on the Mac, and call again when they are ready. "
            "If the client can wait longer, they can raise the setting `call_timeout`.",
        )
    if client == "too_fast":
        cause = "The client refused faster than a person could read, so it may not have shown the question."
        return ToolError("declined", f"{cause} Nothing was done.", _WAYS_TO_ASK)
    if client == "unanswered":
        cause = "The client did not answer in time, and may not have shown the question."
    else:
        cause = "This needs the user's approval, and there is no way to ask them."
    return ToolError("needs_approval", f"{cause} Nothing was done.", _WAYS_TO_ASK)
