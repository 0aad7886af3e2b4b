"""Putting a plan's question to the person: through the client if it can ask, and else ourselves."""

import asyncio
import secrets
import time
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from macwright.approval_prompt import prompt_for_approval
from macwright.core.context import CallContext
from macwright.core.policy import Answer, ApprovalNeeded
from macwright.environment import Environment

_KEY = "approve"
_FORM = {
    "type": "object",
    "properties": {_KEY: {"type": "boolean", "title": "Yes, do this"}},
    "required": [_KEY],
}
_PATIENCE_SECONDS = 900


class Approvals:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._asked: dict[str, tuple[str, float]] = {}
        self._one_question_at_a_time = asyncio.Lock()

    async def ask(
        self, context: ServerRequestContext[Any, Any], needed: ApprovalNeeded
    ) -> Answer | types.InputRequiredResult:
        session = context.session
        elicitation = session.client_capabilities and session.client_capabilities.elicitation
        # A client that names neither mode is from before there were two, and shows forms.
        if elicitation and (elicitation.form is not None or elicitation.url is None):
            if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                return self._hand_back(needed)
            try:
                reply = await session.elicit_form(needed.question, _FORM, context.request_id)
                return Answer(needed.digest, _is_yes(reply))
            except MCPError:
                pass  # It said that it could ask, but cannot.
        return Answer(needed.digest, await self._ask_ourselves(needed.question))

    def answer_in(self, params: types.CallToolRequestParams) -> Answer | None:
        """The answer that a repeated call brings. Each counts once, so a replay cannot send twice."""
        digest, expires = self._asked.pop(params.request_state or "", ("", 0.0))
        reply = (params.input_responses or {}).get(_KEY)
        if reply is None or time.monotonic() > expires:
            return None
        return Answer(digest, _is_yes(reply))

    def _hand_back(self, needed: ApprovalNeeded) -> types.InputRequiredResult:
        """From 2026-07-28 on, a server returns its question and the client calls again with the answer."""
        now, ticket = time.monotonic(), secrets.token_urlsafe(16)
        self._asked = {key: asked for key, asked in self._asked.items() if asked[1] > now}
        self._asked[ticket] = needed.digest, now + _PATIENCE_SECONDS
        form = types.ElicitRequestFormParams(message=needed.question, requested_schema=_FORM)
        return types.InputRequiredResult(
            input_requests={_KEY: types.ElicitRequest(params=form)}, request_state=ticket
        )

    async def _ask_ourselves(self, question: str) -> bool | None:
        programs, call = self._environment.programs, CallContext()
        # Under stdio the terminal is the client's, and a prompt there would garble it and steal its keys.
        is_ours = self._environment.settings.transport != "stdio"
        try:
            async with self._one_question_at_a_time:
                return await asyncio.to_thread(
                    prompt_for_approval, question, programs, call, may_use_terminal=is_ours
                )
        finally:
            call.cancel()


def _is_yes(reply: object) -> bool:
    if not isinstance(reply, types.ElicitResult) or reply.action != "accept":
        return False
    return (reply.content or {}).get(_KEY) is True
