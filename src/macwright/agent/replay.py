"""Repeating a trace without a model."""

import time
from collections.abc import Iterator

from macwright.agent import locators, replay_checks
from macwright.agent.approved_apps import address
from macwright.agent.decision import Decision
from macwright.agent.observation import ActionTarget, AgentObservation
from macwright.agent.run_context import RunContext
from macwright.agent.status import RunEnded
from macwright.agent.trace import Step, Trace
from macwright.core.results import Json

_POLL_SECONDS = 0.2
_NEED_NO_WINDOW = ("open_app", "recipe")


class Replay:
    def __init__(self, session: RunContext, original: Trace, patience: float) -> None:
        self._session, self._original, self._patience = session, original, patience
        self._desk = session.desk
        self._unseen: list[str] = []
        """The steps whose effect was not seen again, and that no proof has vouched for since."""

    def run(self) -> None:
        original = self._original
        acted = [
            (step, step.decision)
            for step in original.steps
            if step.decision and step.outcome in ("confirmed", "unconfirmed")
        ]
        self._desk.prepare()
        for recorded, decision in acted:
            if decision.action == "done":
                self._check_proof(recorded, decision)
            else:
                self._repeat(recorded, decision)
        if original.status == "done" and self._unseen:
            raise RunEnded(
                "unconfirmed", f"Step {self._unseen[0]} was repeated, but not seen to have its effect."
            )
        if original.status == "done":
            raise RunEnded("done", "Every step had the same effect as before.")
        ended = original.status.replace("_", " ")
        raise RunEnded("unconfirmed", f"Every step was repeated, but the run itself had ended as “{ended}”.")

    def _repeat(self, recorded: Step, decision: Decision) -> None:
        began = time.monotonic()
        needs_window = decision.action not in _NEED_NO_WINDOW
        sight, aim = self._await_place(recorded) if needs_window else (AgentObservation(), ActionTarget())
        with self._session.step(sight, began) as step:
            step.saw = sight.outline
            self._session.act(step, self._session.note(step, decision, sight, aim), sight, aim)
        if step.outcome == "failed" or "code" in step.result:
            raise _different(recorded, step.result["cause"])
        if needs_window and recorded.result.get("changed"):
            self._await_effect(recorded, step)
        elif (recorded.outcome, step.outcome) == ("confirmed", "unconfirmed"):
            self._bear_doubt(recorded, decision)

    def _await_place(self, recorded: Step) -> tuple[AgentObservation, ActionTarget]:
        place, window = recorded.place, None
        for is_last_look in self._looks():
            window = self._window_of(recorded)
            if window and is_last_look:
                self._make_room(window, recorded)
            if window and (sight := self._desk.look(window)).window:
                aim = locators.find(place, sight) if place else _bare_aim(recorded, sight)
                if place and aim and aim.element and ("checked" in aim.element.states) != place.checked:
                    raise _different(recorded, f"The {place} is {'un' * place.checked}checked already.")
                if aim and _has_same_focus(recorded, sight):
                    return sight, aim
        if window is None:
            was = recorded.window
            raise _different(
                recorded, f"{was.get('app')} has not exactly one window like “{was.get('title')}”."
            )
        if recorded.focus:
            raise _different(recorded, f"The focus is not in the {recorded.focus}.")
        raise _different(recorded, f"There is not exactly one {place or 'such point'}.")

    def _await_effect(self, recorded: Step, step: Step) -> None:
        for is_last_look in self._looks():
            window = self._desk.current(step.window)
            if not (problem := window and replay_checks.difference(recorded, self._desk.look(window))):
                return
            if is_last_look:
                raise _different(recorded, problem)

    def _bear_doubt(self, recorded: Step, decision: Decision) -> None:
        """A step was seen to work then, and not now. Mostly, the next step or the proof will tell."""
        if decision.action == "recipe":
            raise _different(recorded, "The recipe was not confirmed this time. It may still have run.")
        if any(each.get("id") == recorded.window.get("id") for each in recorded.result.get("closed", ())):
            raise _different(recorded, "The window did not close.")
        self._unseen.append(recorded.number)

    def _check_proof(self, recorded: Step, decision: Decision) -> None:
        """Only proof that was on the screen: a recipe that reads gives another result each day."""
        if recorded.outcome != "confirmed" or self._original.last_recipe_says(decision.target):
            return
        for _ in self._looks():
            if self._desk.look().has_text(decision.target, at_any_time=True):
                self._unseen.clear()
                return
        raise _different(recorded, f"“{decision.target}” is not on the screen.")

    def _looks(self) -> Iterator[bool]:
        """Goes on while there is patience, and tells which look is the last."""
        deadline = time.monotonic() + self._patience
        while time.monotonic() < deadline:
            yield False
            time.sleep(_POLL_SECONDS)
        yield True

    def _window_of(self, recorded: Step) -> Json | None:
        app, title = recorded.window.get("app"), recorded.window.get("title", "")
        own = [each for each in self._desk.windows() if each["app"] == app]
        if same := [each for each in own if each["title"] == title]:
            return same[0]
        alike = [each for each in own if replay_checks.shape(each["title"]) == replay_checks.shape(title)]
        return alike[0] if len(alike) == 1 else None

    def _make_room(self, window: Json, recorded: Step) -> None:
        """A smaller window may hide the place. Scrolling for it could turn a control under the pointer."""
        size = [max(sides) for sides in zip(window["frame"][2:], recorded.window["frame"][2:], strict=True)]
        if size != window["frame"][2:]:
            self._desk.data("desktop_window", action="resize", **address(window), to=size)
            self._desk.settle(window)


def _has_same_focus(recorded: Step, sight: AgentObservation) -> bool:
    """It matters only to text that was typed without an aim."""
    if recorded.focus is None:
        return True
    focused = sight.focused_field()
    return focused is not None and locators.find(recorded.focus, sight) == ActionTarget(focused)


def _bare_aim(recorded: Step, sight: AgentObservation) -> ActionTarget | None:
    """With nothing to go by, a point holds only in a window of the same size."""
    if recorded.point is None:
        return ActionTarget()
    left, top, *size = recorded.window["frame"]
    if size != sight.window["frame"][2:]:
        return None
    return ActionTarget(
        point=(sight.frame.x + recorded.point[0] - left, sight.frame.y + recorded.point[1] - top)
    )


def _different(recorded: Step, problem: str) -> RunEnded:
    return RunEnded("different", f"Step {recorded.number} ({recorded.summary()}): {problem}")
