"""Repeating a trace without a model."""

import time
from collections.abc import Iterator

from macwright.agent.decision import Decision
from macwright.agent.locators import Locator, locate
from macwright.agent.observation import ActionTarget, AgentObservation, ApprovedWindow
from macwright.agent.replay_checks import find_difference, without_numbers
from macwright.agent.run_context import RunContext
from macwright.agent.status import RunEnded
from macwright.agent.trace import Step, Trace
from macwright.gui.geometry import Point, Rect

_POLL_SECONDS = 0.2
_ACTIONS_WITHOUT_A_WINDOW = ("open_app", "recipe")


class Replay:
    """Repeats the steps of a trace that acted, up to the first real difference. It ends in `RunEnded`."""

    def __init__(self, context: RunContext, original: Trace, patience: float) -> None:
        self._context = context
        self._apps = context.apps
        self._original = original
        self._patience = patience
        self._unconfirmed_steps: list[str] = []
        """The numbers of the steps whose effect was not seen again, with no proof of success since."""

    def run(self) -> None:
        original = self._original
        self._apps.ensure_window()
        for recorded in original.steps:
            if recorded.decision is None or recorded.outcome not in ("confirmed", "unconfirmed"):
                continue
            if recorded.decision.action == "done":
                self._check_proof(recorded, recorded.decision)
            else:
                self._repeat(recorded, recorded.decision)
        if original.status != "done":
            ended = original.status.replace("_", " ")
            message = f"Every step was repeated, but the run itself had ended as “{ended}”."
            raise RunEnded("unconfirmed", message)
        if self._unconfirmed_steps:
            message = f"Step {self._unconfirmed_steps[0]} was repeated, but not seen to have its effect."
            raise RunEnded("unconfirmed", message)
        raise RunEnded("done", "Every step had the same effect as before.")

    def _repeat(self, recorded: Step, decision: Decision) -> None:
        began = time.monotonic()
        if decision.action in _ACTIONS_WITHOUT_A_WINDOW:
            observation = AgentObservation()
            target = ActionTarget()
        else:
            observation, target = self._wait_for_target(recorded)
        with self._context.record_step(observation, began) as step:
            step.saw = observation.outline
            redacted = self._context.record_decision(step, decision, observation, target)
            self._context.act(step, redacted, observation, target)
        is_error = step.outcome == "failed" or "code" in step.result
        if is_error:
            raise _different(recorded, step.result["cause"])
        if observation.window and recorded.result.get("changed"):
            self._wait_for_effect(recorded, observation.window)
        elif recorded.outcome == "confirmed" and step.outcome == "unconfirmed":
            self._handle_lost_confirmation(recorded, decision)

    def _wait_for_target(self, recorded: Step) -> tuple[AgentObservation, ActionTarget]:
        window = None
        for is_last_attempt in self._attempts():
            window = self._find_window(recorded)
            if window is None:
                continue
            if is_last_attempt:
                self._enlarge_to_recorded_size(window, recorded)
            observation = self._apps.observe(window)
            target = _find_target(recorded, observation)
            if target is not None and _has_same_focus(recorded, observation):
                return observation, target
        if window is None:
            app = recorded.window.get("app")
            title = recorded.window.get("title")
            raise _different(recorded, f"{app} does not have exactly one window like “{title}”.")
        if recorded.focus:
            raise _different(recorded, f"The focus is not in the {recorded.focus}.")
        places = [str(place) for place in (recorded.place, recorded.to_place) if place]
        raise _different(recorded, f"There is not exactly one {' and one '.join(places) or 'such point'}.")

    def _wait_for_effect(self, recorded: Step, window: ApprovedWindow) -> None:
        for is_last_attempt in self._attempts():
            current = self._apps.find_window(window["id"])
            if current is None:
                return
            difference = find_difference(recorded, self._apps.observe(current))
            if difference is None:
                return
            if is_last_attempt:
                raise _different(recorded, difference)

    def _handle_lost_confirmation(self, recorded: Step, decision: Decision) -> None:
        """Handle a step that was confirmed then but not now. Usually the next step or the proof will tell."""
        if decision.action == "recipe":
            raise _different(recorded, "The recipe was not confirmed this time. It may still have run.")
        closed_ids = [window.get("id") for window in recorded.result.get("closed", ())]
        if recorded.window.get("id") in closed_ids:
            raise _different(recorded, "The window did not close.")
        self._unconfirmed_steps.append(recorded.number)

    def _check_proof(self, recorded: Step, decision: Decision) -> None:
        """Check proof that was on the screen. A recipe's is skipped, since what it reads may change."""
        if recorded.outcome != "confirmed" or self._original.last_recipe_returned(decision.target):
            return
        if self._context.trace.has_just_read(decision.target):
            self._unconfirmed_steps.clear()
            return
        for _ in self._attempts():
            if self._apps.observe().has_text(decision.target, at_any_time=True):
                self._unconfirmed_steps.clear()
                return
        raise _different(recorded, f"“{decision.target}” is not on the screen.")

    def _attempts(self) -> Iterator[bool]:
        """Poll for up to `patience` seconds, and at least once. Yield whether this is the last attempt."""
        deadline = time.monotonic() + self._patience
        while time.monotonic() < deadline:
            yield False
            time.sleep(_POLL_SECONDS)
        yield True

    def _find_window(self, recorded: Step) -> ApprovedWindow | None:
        """The frontmost window with the recorded title, or else the only one that differs just in numbers."""
        title = recorded.window.get("title", "")
        windows = [each for each in self._apps.windows() if each["app"] == recorded.window.get("app")]
        if same := [each for each in windows if each["title"] == title]:
            return same[0]
        similar = [each for each in windows if without_numbers(each["title"]) == without_numbers(title)]
        return similar[0] if len(similar) == 1 else None

    def _enlarge_to_recorded_size(self, window: ApprovedWindow, recorded: Step) -> None:
        """Enlarge a window that may hide the target. Scrolling could change a control under the pointer."""
        _, _, width, height = window["frame"]
        _, _, recorded_width, recorded_height = recorded.window["frame"]
        if width < recorded_width or height < recorded_height:
            self._apps.resize(window, [max(width, recorded_width), max(height, recorded_height)])


def _find_target(recorded: Step, observation: AgentObservation) -> ActionTarget | None:
    target = _find_place(recorded, recorded.place, recorded.point, observation)
    if target is None or recorded.action != "drag":
        return target
    destination = _find_place(recorded, recorded.to_place, recorded.to_point, observation)
    return target._replace(destination=destination) if destination else None


def _find_place(
    recorded: Step, locator: Locator | None, point: Point | None, observation: AgentObservation
) -> ActionTarget | None:
    if observation.window is None:
        return None
    if locator is None:
        return _target_without_locator(recorded, point, observation.window)
    target = locate(locator, observation)
    if target and target.element and ("checked" in target.element.states) != locator.checked:
        state = "unchecked" if locator.checked else "checked"
        raise _different(recorded, f"The {locator} is {state} already.")
    return target


def _target_without_locator(
    recorded: Step, point: Point | None, window: ApprovedWindow
) -> ActionTarget | None:
    """The window's focus, or a point. With no element to go by, a point needs a window of the same size."""
    if point is None:
        return ActionTarget()
    before = Rect(*recorded.window["frame"])
    now = Rect(*window["frame"])
    if (now.width, now.height) != (before.width, before.height):
        return None
    x, y = point
    return ActionTarget(point=(now.x + x - before.x, now.y + y - before.y))


def _has_same_focus(recorded: Step, observation: AgentObservation) -> bool:
    """Whether the focus is in the recorded field. Only text that was typed without a target records one."""
    if recorded.focus is None:
        return True
    focused = observation.focused_field()
    return focused is not None and locate(recorded.focus, observation) == ActionTarget(focused)


def _different(recorded: Step, problem: str) -> RunEnded:
    return RunEnded("different", f"Step {recorded.number} ({recorded.summary()}): {problem}")
