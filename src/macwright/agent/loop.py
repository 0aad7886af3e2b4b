"""Look, ask the model, act, and go round again."""

import time
from collections import Counter
from contextlib import suppress
from typing import Literal, NamedTuple

from macwright.agent import model_input
from macwright.agent.decision import Decision, consensus
from macwright.agent.executor import target_of
from macwright.agent.model import Model
from macwright.agent.observation import AgentObservation, without_refs
from macwright.agent.options import Options
from macwright.agent.run_context import RunContext
from macwright.agent.status import RunEnded
from macwright.agent.trace import Step
from macwright.core.errors import ToolError
from macwright.gui.geometry import Point
from macwright.gui.time_text import strip_times

_MOST_REPEATS, _MOST_WAITS, _MOST_FRUITLESS = 2, 5, 5


class Reconsideration(NamedTuple):
    """A decision was held back, and the model is to make it again."""

    reason: Literal["picture", "doubt", "proof"]
    remark: str
    point: Point | None = None


class Loop:
    def __init__(self, session: RunContext, model: Model, options: Options) -> None:
        self._session, self._model, self._options = session, model, options
        self._trace = session.trace
        self._deadline = time.monotonic() + options.max_seconds
        self._second_look: Reconsideration | None = None
        self._tried = Counter[tuple[str, ...]]()

    def run(self) -> None:
        self._session.desk.prepare()
        while True:
            self._check_limits()
            began, again, self._second_look = time.monotonic(), self._second_look, None
            sight = self._session.desk.look()
            if again and again.reason == "doubt":
                sight = self._session.desk.closer(sight, again.point)
            recipes, remark = self._session.recipes.offered, again.remark if again else ""
            saw = self._session.secrets.hide(model_input.message(self._trace, recipes, sight, remark))
            with self._session.step(sight, began) as step:
                is_wanted = bool(sight.why_poor) or (again is not None and again.reason != "proof")
                step.saw, step.picture_was_sent = saw, is_wanted and self._can_show(step)
                self._carry_out(step, self._decide(step, sight), sight, again)

    def _check_limits(self) -> None:
        options, steps = self._options, self._trace.steps
        for is_reached, limit in (
            (len(steps) >= options.max_steps, f"{options.max_steps} steps"),
            (time.monotonic() >= self._deadline, f"{options.max_seconds:g} seconds"),
            (self._model.tokens >= options.max_tokens, f"{options.max_tokens:,} tokens"),
        ):
            if is_reached:
                raise RunEnded("limit", f"It was not done within {limit}.")
        recent = steps[-_MOST_FRUITLESS:]
        if sum(step.outcome in ("failed", "held") for step in recent) == _MOST_FRUITLESS:
            cause = recent[-1].result.get("cause", "")
            raise RunEnded("stuck", f"{_MOST_FRUITLESS} steps in a row came to nothing. {cause}".strip())

    def _can_show(self, step: Step) -> bool:
        return self._options.sight == "hybrid" and step.picture is not None

    def _decide(self, step: Step, sight: AgentObservation) -> Decision:
        model, picture = self._model, sight.picture if step.picture_was_sent else None
        tokens, seconds = model.tokens, model.seconds
        try:
            samples = [model.decide(step.saw, picture, self._deadline)]
            if not (picture and samples[0].point):
                return samples[0]
            for _ in range(self._options.samples - 1):
                with suppress(ToolError):  # It counts as one that disagrees.
                    samples.append(model.decide(step.saw, picture, self._deadline))
            return consensus(samples, self._options.samples)
        finally:
            step.tokens, step.model_seconds = model.tokens - tokens, round(model.seconds - seconds, 3)

    def _carry_out(
        self, step: Step, decision: Decision, sight: AgentObservation, again: Reconsideration | None
    ) -> None:
        if decision.action == "give_up":
            step.decision = decision
            raise RunEnded("gave_up", decision.text or decision.reasoning)
        # Without its text, until it is known not to be aimed at a password field.
        step.decision = decision.model_copy(update={"text": "", "reasoning": ""})
        aim = target_of(decision, sight)
        decision = self._session.note(step, decision, sight, aim)
        if (decision.needs_picture or decision.point) and not step.picture_was_sent:
            if self._can_show(step):
                return self._hold(step, Reconsideration("picture", "Here is a picture of the window."))
            if decision.point:
                raise ToolError("unsupported", "There is no picture to point at.", "Use a ref, or keys.")
        if decision.confidence < self._options.min_confidence and decision.action != "wait":
            if not (again and again.reason == "doubt"):
                remark = (
                    "You were unsure. Look again; a picture, if any, is now zoomed, and points refer to it."
                )
                return self._hold(step, Reconsideration("doubt", remark, aim.spot))
            where = f"\nAt: {step.place}" if step.place else ""
            self._session.person.require_yes(
                f"The model is only {decision.confidence:.0%} sure. Let it {decision.summary()}?{where}"
            )
        if decision.action == "done":
            return self._finish(step, decision, again)
        self._check_for_circles(step, decision, sight)
        self._session.act(step, decision, sight, aim)
        if step.result.get("pixels_changed"):
            self._tried.clear()  # The outline cannot tell whether this is progress.
        return None

    def _hold(self, step: Step, again: Reconsideration) -> None:
        self._second_look = again
        why = {"picture": "It needs a picture", "doubt": "It was unsure", "proof": "It gave no proof"}
        step.result = {"cause": f"{why[again.reason]}, so nothing was done."}

    def _check_for_circles(self, step: Step, decision: Decision, sight: AgentObservation) -> None:
        """The same action on the same screen, however many other steps lay between."""
        place = step.place.model_dump_json(exclude={"offset"}) if step.place else decision.target
        point = f"{decision.point[0]:.2f},{decision.point[1]:.2f}" if decision.point else ""
        what = strip_times(without_refs(sight.outline)), decision.action, decision.text, place, point
        self._tried[what] += 1
        most = _MOST_WAITS if decision.action == "wait" else _MOST_REPEATS
        if self._tried[what] > most + 1:
            raise RunEnded("stuck", f"It went in circles: {decision.summary()}.")
        if self._tried[what] > most:
            cause = f"That was done {most} times on this very screen, so it was not done again."
            raise ToolError("denied", cause, "Try another way, or give up.")

    def _finish(self, step: Step, decision: Decision, again: Reconsideration | None) -> None:
        """The model has had seconds to think, so the screen is looked at afresh."""
        answer, proof = decision.text or decision.reasoning, decision.target
        if self._trace.last_recipe_says(proof) or self._session.desk.look().has_text(proof):
            step.outcome = "confirmed"
            raise RunEnded("done", answer)
        if proof.strip():
            cause = f"“{proof}” is neither on the screen nor in the last recipe's result."
            raise ToolError("not_found", cause, "Finish the task, or quote the exact words that prove it.")
        if again and again.reason == "proof":
            step.outcome = "unconfirmed"
            raise RunEnded("unconfirmed", answer)
        remark = (
            "Check the screen. If the task is done, quote the proof in `target`, unless no words can show it."
        )
        self._hold(step, Reconsideration("proof", remark))
