"""The agent loop: observe, ask the model, act, and repeat."""

import time
from collections import Counter
from contextlib import suppress
from typing import Literal, NamedTuple

from macwright.agent.answer import no_picture_error
from macwright.agent.context_window import prompt_bytes
from macwright.agent.decision import Decision, consensus
from macwright.agent.executor import resolve_target
from macwright.agent.model import Model
from macwright.agent.model_input import build_prompt
from macwright.agent.observation import AgentObservation
from macwright.agent.options import RunOptions
from macwright.agent.reading import MORE
from macwright.agent.run_context import RunContext
from macwright.agent.status import RunEnded
from macwright.agent.trace import Step
from macwright.core.errors import ToolError
from macwright.gui.geometry import Point
from macwright.gui.observe.outline_format import without_refs
from macwright.gui.time_text import strip_times

_MAX_REPEATS = 2
_MAX_REPEATED_WAITS = 5
_MAX_STEPS_WITHOUT_EFFECT = 5

RetryReason = Literal["needs_picture", "unsure", "no_proof"]
_CAUSES: dict[RetryReason, str] = {
    "needs_picture": "It needs a picture, so nothing was done.",
    "unsure": "It was unsure, so nothing was done.",
    "no_proof": "It gave no proof, so nothing was done.",
}
_REMARKS: dict[RetryReason, str] = {
    "needs_picture": "Here is a picture of the window.",
    "unsure": "You were unsure. Look again; a picture, if any, is now zoomed, and points refer to it.",
    "no_proof": (
        "Check the screen. If the task is done, quote the proof in `target`, unless no words can show it."
    ),
}


class Retry(NamedTuple):
    """Why a decision was not carried out, so that the model is to make it again in the next step."""

    reason: RetryReason
    zoom_point: Point | None = None


class Loop:
    """Takes steps until one of them raises `RunEnded`."""

    def __init__(self, context: RunContext, model: Model, options: RunOptions) -> None:
        self._context = context
        self._model = model
        self._options = options
        self._trace = context.trace
        self._began = time.monotonic()
        self._pending_retry: Retry | None = None
        self._attempts = Counter[tuple[str, ...]]()
        """How often each action was tried on each screen."""

    @property
    def _deadline(self) -> float:
        return self._began + self._options.max_seconds + self._context.prompts.seconds_waited

    def run(self) -> None:
        self._context.apps.ensure_window()
        while True:
            self._check_limits()
            retry = self._pending_retry
            self._pending_retry = None
            self._take_step(retry)

    def _check_limits(self) -> None:
        options = self._options
        steps = self._trace.steps
        for is_reached, limit in (
            (len(steps) >= options.max_steps, f"{options.max_steps} steps"),
            (time.monotonic() >= self._deadline, f"{options.max_seconds:g} seconds"),
            (self._model.tokens >= options.max_tokens, f"{options.max_tokens:,} tokens"),
        ):
            if is_reached:
                raise RunEnded("limit", f"It was not done within {limit}.")
        recent = steps[-_MAX_STEPS_WITHOUT_EFFECT:]
        if sum(step.outcome in ("failed", "held") for step in recent) == _MAX_STEPS_WITHOUT_EFFECT:
            cause = recent[-1].result.get("cause", "")
            raise RunEnded("stuck", f"{len(recent)} steps in a row did nothing. {cause}".strip())

    def _take_step(self, retry: Retry | None) -> None:
        context = self._context
        began = time.monotonic()
        reason = retry.reason if retry else None
        observation = context.apps.observe()
        if retry and reason == "unsure":
            observation = context.apps.zoom(observation, retry.zoom_point)
        remark = _REMARKS[reason] if reason else ""
        wants_picture = bool(observation.degraded_reason) or reason in ("needs_picture", "unsure")
        has_picture = wants_picture and self._options.sight == "hybrid"
        max_bytes = prompt_bytes(self._options.context_tokens, has_picture=has_picture)
        prompt = context.redactor.redact(
            build_prompt(self._trace, context.recipes.offered, observation, remark, max_bytes)
        )
        with context.record_step(observation, began) as step:
            step.saw = prompt
            step.picture_was_sent = wants_picture and self._can_send_picture(step)
            self._carry_out(step, self._decide(step, observation), observation, reason)

    def _can_send_picture(self, step: Step) -> bool:
        return self._options.sight == "hybrid" and step.picture is not None

    def _decide(self, step: Step, observation: AgentObservation) -> Decision:
        """Ask the model, several times if it points at the picture, and record the cost in the step."""
        model = self._model

        def ask() -> Decision:
            return model.decide(
                step.saw, observation.picture, self._deadline, sends_picture=step.picture_was_sent
            )

        tokens_before = model.tokens
        seconds_before = model.seconds
        try:
            samples = [ask()]
            if not (step.picture_was_sent and samples[0].points):
                return samples[0]
            for _ in range(self._options.samples - 1):
                with suppress(ToolError):  # A bad answer counts as one that disagrees.
                    samples.append(ask())
            return consensus(samples, self._options.samples)
        finally:
            step.tokens = model.tokens - tokens_before
            step.model_seconds = round(model.seconds - seconds_before, 3)

    def _carry_out(
        self, step: Step, decision: Decision, observation: AgentObservation, retrying: RetryReason | None
    ) -> None:
        if decision.action == "give_up":
            step.decision = decision
            raise RunEnded("gave_up", decision.text or decision.reasoning)
        # The text is left out until it is known not to be meant for a password field.
        step.decision = decision.model_copy(update={"text": "", "reasoning": ""})
        target = resolve_target(decision, observation)
        decision = self._context.record_decision(step, decision, observation, target)
        if (decision.needs_picture or decision.points) and not step.picture_was_sent:
            if self._can_send_picture(step):
                self._ask_again(step, Retry("needs_picture"))
                return
            if decision.points:
                raise no_picture_error()
        if decision.confidence < self._options.min_confidence and decision.action != "wait":
            if retrying != "unsure":
                self._ask_again(step, Retry("unsure", target.screen_point))
                return
            self._ask_user_despite_doubt(step, decision)
        if decision.action == "done":
            self._finish(step, decision, retrying)
            return
        self._refuse_repeats(step, decision, observation)
        self._context.act(step, decision, observation, target)
        has_read_on = decision.action == "read" and decision.text.strip().casefold() == MORE
        if step.result.get("pixels_changed") or has_read_on:
            self._attempts.clear()  # The outline cannot tell whether this is progress.

    def _ask_again(self, step: Step, retry: Retry) -> None:
        self._pending_retry = retry
        step.result = {"cause": _CAUSES[retry.reason]}

    def _ask_user_despite_doubt(self, step: Step, decision: Decision) -> None:
        question = f"The model is only {decision.confidence:.0%} sure. Let it {decision.summary()}?"
        if step.place:
            question += f"\nAt: {step.place}"
        if step.to_place:
            question += f"\nTo: {step.to_place}"
        self._context.prompts.require_approval(question)

    def _refuse_repeats(self, step: Step, decision: Decision, observation: AgentObservation) -> None:
        """Refuse an action that was done too often on this same screen, whatever steps lay between."""
        screen = strip_times(without_refs(observation.outline))
        element = step.place.model_dump_json(exclude={"offset"}) if step.place else decision.target
        points = (f"{x:.2f},{y:.2f}" for x, y in decision.points)
        attempt = (screen, decision.action, decision.text, element, str(step.to_place), *points)
        self._attempts[attempt] += 1
        allowed = _MAX_REPEATED_WAITS if decision.action == "wait" else _MAX_REPEATS
        if self._attempts[attempt] > allowed + 1:
            raise RunEnded("stuck", f"It went in circles: {decision.summary()}.")
        if self._attempts[attempt] > allowed:
            cause = f"That was done {allowed} times on this same screen, so it was not done again."
            raise ToolError("denied", cause, "Try another way, or give up.")

    def _finish(self, step: Step, decision: Decision, retrying: RetryReason | None) -> None:
        """End the run if the model's proof holds. The screen may have changed while the model thought."""
        answer = decision.text or decision.reasoning
        proof = decision.target
        was_returned = self._trace.last_recipe_returned(proof) or self._trace.has_just_read(proof)
        if was_returned or self._context.apps.observe().has_text(proof):
            step.outcome = "confirmed"
            raise RunEnded("done", answer)
        if proof.strip():
            cause = (
                f"“{proof}” is neither on the screen, nor in what was just read or the last recipe's result."
            )
            raise ToolError("not_found", cause, "Finish the task, or quote the exact words that prove it.")
        if retrying == "no_proof":
            step.outcome = "unconfirmed"
            raise RunEnded("unconfirmed", answer)
        self._ask_again(step, Retry("no_proof"))
