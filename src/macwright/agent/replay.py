"""Repeating a trace without a model."""

import time
from collections.abc import Callable, Iterator

from macwright.agent import effects, places
from macwright.agent.decision import Decision
from macwright.agent.ending import Ending
from macwright.agent.session import Session
from macwright.agent.sight import Aim, Sight, timeless
from macwright.agent.trace import Step, Trace
from macwright.core.results import Json

_POLL_SECONDS = 0.2
_NEED_NO_WINDOW = ("open_app", "recipe")


class Replay:
    def __init__(self, session: Session, original: Trace, patience: float) -> None:
        self._session, self._original, self._patience = session, original, patience
        self._desk = session.desk

    def run(self) -> None:
        original = self._original
        acted = [
            (step, step.decision)
            for step in original.steps
            if step.decision and step.outcome in ("confirmed", "unconfirmed")
        ]
        for recorded, decision in acted:
            if decision.action == "done":
                self._check_proof(recorded, decision)
            else:
                self._repeat(recorded, decision)
        if original.status == "done":
            raise Ending("done", "Every step had the same effect as before.")
        ended = original.status.replace("_", " ")
        raise Ending("unconfirmed", f"Every step was repeated, but the run itself had ended as “{ended}”.")

    def _repeat(self, recorded: Step, decision: Decision) -> None:
        began = time.monotonic()
        needs_window = decision.action not in _NEED_NO_WINDOW
        sight, aim = self._await_place(recorded) if needs_window else (Sight(), Aim())
        with self._session.step(sight, began) as step:
            step.saw = sight.outline
            self._session.act(step, self._session.note(step, decision, sight, aim), sight, aim)
        if step.outcome == "failed" or "code" in step.result:
            raise _different(recorded, step.result["cause"])
        if needs_window:
            self._await_effect(recorded, step)

    def _await_place(self, recorded: Step) -> tuple[Sight, Aim]:
        place, window = recorded.place, None
        for is_last_look in self._looks():
            window = self._window_of(recorded)
            if window and is_last_look:
                self._make_room(window, recorded)
            if window and (sight := self._desk.look(window)).window:
                aim = places.find(place, sight) if place else _bare_aim(recorded, sight)
                if place and aim and aim.element and ("checked" in aim.element.states) != place.checked:
                    raise _different(recorded, f"The {place} is {'un' * place.checked}checked already.")
                if aim:
                    return sight, aim
        if window is None:
            was = recorded.window
            raise _different(recorded, f"{was.get('app')} has no window like “{was.get('title')}”.")
        raise _different(recorded, f"There is not exactly one {place or 'such point'}.")

    def _await_effect(self, recorded: Step, step: Step) -> None:
        problem = None
        if recorded.result.get("changed"):
            for _ in self._looks():
                window = self._window_with(lambda each: each["id"] == step.window["id"])
                if not (problem := effects.difference(recorded, self._desk.look(window)) if window else None):
                    break
        elif (recorded.outcome, step.outcome) == ("confirmed", "unconfirmed") and "closed" in recorded.result:
            problem = "The window did not close."
        if problem:
            raise _different(recorded, problem)

    def _check_proof(self, recorded: Step, decision: Decision) -> None:
        """Only proof that was on the screen: a recipe that reads gives another result each day."""
        if recorded.outcome != "confirmed" or any("recipe" in step.result for step in self._original.steps):
            return
        for _ in self._looks():
            if self._desk.look().has_text(timeless(decision.target)):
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
        return self._window_with(lambda each: (each["app"], each["title"]) == (app, title)) or (
            self._window_with(
                lambda each: each["app"] == app and effects.shape(each["title"]) == effects.shape(title)
            )
        )

    def _window_with(self, fits: Callable[[Json], bool]) -> Json | None:
        return next(filter(fits, self._desk.windows()), None)

    def _make_room(self, window: Json, recorded: Step) -> None:
        """A smaller window may hide the place. Scrolling for it could turn a control under the pointer."""
        size = [max(sides) for sides in zip(window["frame"][2:], recorded.window["frame"][2:], strict=True)]
        if size != window["frame"][2:]:
            self._desk.data("desktop_window", action="resize", window=str(window["id"]), to=size)
            self._desk.settle(window)


def _bare_aim(recorded: Step, sight: Sight) -> Aim | None:
    """With nothing to go by, a point holds only in a window of the same size."""
    if recorded.point is None:
        return Aim()
    left, top, *size = recorded.window["frame"]
    if size != sight.window["frame"][2:]:
        return None
    return Aim(point=(sight.frame.x + recorded.point[0] - left, sight.frame.y + recorded.point[1] - top))


def _different(recorded: Step, problem: str) -> Ending:
    return Ending("different", f"Step {recorded.number} ({recorded.summary()}): {problem}")
