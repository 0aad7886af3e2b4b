"""What a run and a replay have in common: the desk, the hands, and a trace that is always finished."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial

from macwright.agent import locators
from macwright.agent.approved_apps import ApprovedApps
from macwright.agent.decision import Decision
from macwright.agent.executor import ActionExecutor
from macwright.agent.observation import ActionTarget, AgentObservation
from macwright.agent.recipes import Recipes
from macwright.agent.redaction import Redactor, hide_within
from macwright.agent.status import RunEnded
from macwright.agent.trace import Step, Trace, Traces, without_secrets
from macwright.agent.user_prompts import InterruptedQuestion, UserPrompts
from macwright.app import App
from macwright.core.errors import ToolError

_HOPELESS = ("permission_denied", "read_only", "toolset_unavailable", "unknown_tool")
"""No other action would fare better."""


class RunContext:
    def __init__(
        self,
        app: App,
        trace: Trace,
        traces: Traces,
        person: UserPrompts,
        on_step: Callable[[Step], None],
        *,
        may_read_pixels: bool = True,
    ) -> None:
        self._app, self._traces, self._on_step = app, traces, on_step
        self.trace, self.person = trace, person
        self.secrets = Redactor(os.environ)
        call = partial(app.run, approve=person.require_yes)
        self.desk = ApprovedApps(call, person, trace.apps, may_read_pixels=may_read_pixels)

    @cached_property
    def recipes(self) -> Recipes:
        is_offered = any(tool.name == "execute_script" for tool in self._app.registry.tools())
        can_run = is_offered and self._app.environment.programs.has("osascript")
        return Recipes(self.desk, self.person, self.trace.task, can_run=can_run)

    @cached_property
    def hands(self) -> ActionExecutor:
        return ActionExecutor(self.desk, self.recipes, self.person, self.secrets)

    @contextmanager
    def conducted(self) -> Iterator[None]:
        """The steps within go on until they raise an `RunEnded`."""
        ending = RunEnded("failed", "macwright hit a fault. Please report it.")
        try:
            self._save()  # So that a run which is killed is listed, and its pictures can be found.
            yield
        except RunEnded as reached:
            ending = reached
        except ToolError as error:
            ending = RunEnded("failed", str(error))
        except (KeyboardInterrupt, SystemExit):
            ending = RunEnded("interrupted", "It was stopped from outside.")
            raise
        finally:
            self.trace.status, self.trace.message = ending.status, self.secrets.hide(ending.message)
            self._save()

    @contextmanager
    def step(self, sight: AgentObservation, began: float) -> Iterator[Step]:
        """Records a step however it ends. An error that the next step might get round is its result."""
        step = Step(id=f"{self.trace.id}/{len(self.trace.steps) + 1}", window=sight.window, shows=sight.shows)
        self.trace.steps.append(step)
        if sight.picture and not self.secrets.is_shown_in(sight.outline):
            self._traces.save_picture(self.trace, step, sight.picture)
        try:
            yield step
        except ToolError as error:
            step.result = error.as_result()
            step.outcome = step.result.pop("outcome", "failed")
            if error.code in _HOPELESS:
                raise
        finally:
            # Before a prompt quotes it again, or cuts it short, and no secret can be recognised any more.
            step.result = hide_within(step.result, self.secrets.hide)
            step.seconds = round(time.monotonic() - began, 3)
            self._on_step(Step.model_validate(without_secrets(step, self.secrets.hide)))

    def note(self, step: Step, decision: Decision, sight: AgentObservation, aim: ActionTarget) -> Decision:
        """The decision as it may be kept."""
        step.decision = self.hands.without_password(decision, sight, aim)
        step.place, step.point = locators.describe(aim, sight), aim.spot
        if decision.action == "type" and aim == ActionTarget():
            step.focus = locators.describe(ActionTarget(sight.focused_field()), sight)
        return step.decision

    def act(self, step: Step, decision: Decision, sight: AgentObservation, aim: ActionTarget) -> None:
        # On disk first, so that a process which dies meanwhile leaves the truth behind.
        step.outcome = "unconfirmed"
        self._save()
        try:
            result = self.hands.perform(decision, sight, aim)
        except (RunEnded, InterruptedQuestion):
            step.outcome = "held"
            raise
        step.outcome = result.pop("outcome", "held")
        step.result = {name: value for name, value in result.items() if name != "untrusted"}

    def _save(self) -> None:
        self.trace.apps = list(self.desk.apps)
        self._traces.save(self.trace, self.secrets.hide)
