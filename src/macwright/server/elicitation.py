"""Asking the user to approve a plan: by MCP elicitation if the client has it, or else by our own prompt."""

import asyncio
import secrets
import time
from typing import Any, NamedTuple

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from macwright.approval_prompt import prompt_for_approval
from macwright.core.context import CallContext
from macwright.core.policy import Answer, ApprovalNeeded
from macwright.environment import Environment

_FIELD = "approve"
_FORM = {
    "type": "object",
    "properties": {_FIELD: {"type": "boolean", "title": "Yes, do this"}},
    "required": [_FIELD],
}
_ANSWER_TIMEOUT_SECONDS = 900


class _PendingQuestion(NamedTuple):
    plan_digest: str
    expires_at: float


class Approvals:
    """Gets the user's approval for one server, and remembers the questions that await an answer."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._pending: dict[str, _PendingQuestion] = {}
        self._prompt_lock = asyncio.Lock()

    async def ask(
        self, context: ServerRequestContext[Any, Any], needed: ApprovalNeeded
    ) -> Answer | types.InputRequiredResult:
        """Return the user's answer, or a result that tells the client to ask them and call again."""
        if _can_show_forms(context.session.client_capabilities):
            if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                return self._request_input(needed)
            try:
                reply = await context.session.elicit_form(needed.question, _FORM, context.request_id)
                return Answer(needed.digest, _is_yes(reply))
            except MCPError:
                pass  # The client said that it could ask, but cannot.
        return Answer(needed.digest, await self._prompt_locally(needed.question))

    def take_answer(self, params: types.CallToolRequestParams) -> Answer | None:
        """Return the answer that a repeated call brings. Each counts once, so a replay cannot send twice."""
        question = self._pending.pop(params.request_state or "", None)
        reply = (params.input_responses or {}).get(_FIELD)
        if question is None or reply is None or time.monotonic() > question.expires_at:
            return None
        return Answer(question.plan_digest, _is_yes(reply))

    def _request_input(self, needed: ApprovalNeeded) -> types.InputRequiredResult:
        """Return the question as the call's result, as the protocol has it from version 2026-07-28.

        The client calls again with the answer, and with the ticket that says which question it is for.
        """
        now = time.monotonic()
        self._pending = {key: each for key, each in self._pending.items() if each.expires_at > now}
        ticket = secrets.token_urlsafe(16)
        self._pending[ticket] = _PendingQuestion(needed.digest, now + _ANSWER_TIMEOUT_SECONDS)
        form = types.ElicitRequestFormParams(message=needed.question, requested_schema=_FORM)
        return types.InputRequiredResult(
            input_requests={_FIELD: types.ElicitRequest(params=form)}, request_state=ticket
        )

    async def _prompt_locally(self, question: str) -> bool | None:
        programs = self._environment.programs
        call = CallContext()
        # Under stdio the terminal is the client's, and a prompt there would garble it and steal its keys.
        owns_terminal = self._environment.settings.transport != "stdio"
        try:
            async with self._prompt_lock:
                return await asyncio.to_thread(
                    prompt_for_approval, question, programs, call, may_use_terminal=owns_terminal
                )
        finally:
            call.cancel()


def _can_show_forms(capabilities: types.ClientCapabilities | None) -> bool:
    if capabilities is None or capabilities.elicitation is None:
        return False
    # A client that names neither mode is from before there were two, and shows forms.
    return capabilities.elicitation.form is not None or capabilities.elicitation.url is None


def _is_yes(reply: object) -> bool:
    if not isinstance(reply, types.ElicitResult) or reply.action != "accept":
        return False
    return (reply.content or {}).get(_FIELD) is True
