"""What the user's settings allow. Pure: it judges plans and never asks anyone."""

import re
from dataclasses import dataclass

from macwright.core.errors import ToolError
from macwright.core.settings import Settings
from macwright.core.tool import Effect, Plan, Tool

_PHONE = re.compile(r"\+?[\d\s().\-\u2010-\u2015\u202a-\u202e]+")


@dataclass(frozen=True)
class Answer:
    """What came of asking the person about the plan with this digest."""

    digest: str
    approved: bool | None
    """None if there was nobody to ask."""


class ApprovalNeeded(Exception):  # noqa: N818 - a request to the door, not a failure
    """The door should put the question to the person, then repeat the call with the `Answer`."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan.question)
        self.question = plan.question
        self.digest = plan.digest


class Policy:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def refusal(self, tool: Tool) -> ToolError | None:
        """Why no call of this tool can run, in which case it is not listed either."""
        return self._refusal(Effect.READ if tool.may_only_read else tool.effect, tool.free_form)

    def permit(self, plan: Plan) -> None:
        if refusal := self._refusal(plan.effect, plan.free_form):
            raise refusal
        if plan.effect is not Effect.OUTWARD:
            return
        if self._settings.outward == "deny":
            raise ToolError(
                "denied",
                "The setting `outward` is `deny`, so nothing may be sent.",
                "Tell the user. Only they can change that setting.",
            )
        if self._settings.recipients is not None:
            allowed = {_comparable(recipient) for recipient in self._settings.recipients}
            if strangers := [r for r in plan.recipients if _comparable(r) not in allowed]:
                raise ToolError(
                    "denied",
                    f"The setting `recipients` does not include {', '.join(strangers)}.",
                    "Tell the user. Only they can add to it; numbers there need their country code.",
                )

    def require_approval(self, plan: Plan, answer: Answer | None) -> None:
        if self._settings.outward != "ask":
            return
        if answer is None:
            raise ApprovalNeeded(plan)
        if answer.approved is None:
            raise ToolError(
                "needs_approval",
                "This needs the user's approval, and there is no way to ask them. Nothing was done.",
                "Use a client that supports elicitation, or a terminal. If the client asks before each "
                'call by itself, the user can set `outward = "allow"`.',
            )
        if not answer.approved:
            raise ToolError(
                "declined",
                "The user did not approve. Nothing was done.",
                "Do not try again unless they ask you to.",
            )
        require_unchanged(plan, answer.digest)

    def _refusal(self, effect: Effect, free_form: bool) -> ToolError | None:
        settings = self._settings
        if settings.read_only and effect is not Effect.READ:
            return ToolError(
                "read_only",
                "macwright is running read-only, and this call would change something.",
                "The user can start it without `--read-only`.",
            )
        is_restricted = settings.outward == "deny" or settings.recipients is not None
        if free_form and is_restricted and not settings.allow_free_form:
            return ToolError(
                "denied",
                "This can do whatever the user can, which would get round `outward` and `recipients`.",
                "The user can turn it back on with `allow_free_form = true`.",
            )
        return None


def require_unchanged(plan: Plan, digest: str) -> None:
    if plan.digest != digest:
        raise ToolError(
            "plan_changed",
            "What this call would do changed after it was checked. Nothing was done.",
            "Look at the new preview, and call again if it is still right.",
            preview=plan.preview,
        )


def _comparable(recipient: str) -> str:
    service, _, name = recipient.strip().partition(":")
    if service.casefold() == "wechat":  # Ann and ann can be two people there.
        return f"wechat:{name.strip()}"
    recipient = recipient.strip().casefold()
    return re.sub(r"[^\d+]", "", recipient) if _PHONE.fullmatch(recipient) else recipient
