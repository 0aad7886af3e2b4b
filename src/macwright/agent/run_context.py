"""What a run and a replay share: the approved apps, the executor, and recording the trace."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from macwright.agent.approved_apps import ApprovedApps
from macwright.agent.decision import Decision
from macwright.agent.executor import ActionExecutor
from macwright.agent.locators import make_locator
from macwright.agent.observation import ActionTarget, AgentObservation
from macwright.agent.recipes import Recipes
from macwright.agent.redaction import Redactor, redact_json
from macwright.agent.status import RunEnded
from macwright.agent.tool_caller import ToolCaller
from macwright.agent.trace import Step, Trace, TraceStore, dump_redacted
from macwright.agent.user_prompts import InterruptedQuestion, UserPrompts
from macwright.app import App
from macwright.core.errors import ToolError
from macwright.toolsets.scripts.tools import execute_script

_FATAL_CODES = ("permission_denied", "read_only", "toolset_unavailable", "unknown_tool")
"""Errors that end a run, because no other action would do better."""


class RunContext:
    """The state of one run or replay. It keeps the trace on disk true, however the run ends."""

    def __init__(
        self, app: App, trace: Trace, store: TraceStore, prompts: UserPrompts, *, may_use_ocr: bool = True
    ) -> None:
        self._app = app
        self._store = store
        self._tools = ToolCaller(app, prompts.require_approval)
        self.trace = trace
        self.prompts = prompts
        self.redactor = Redactor(os.environ)
        self.apps = ApprovedApps(self._tools, prompts, trace.apps, may_use_ocr=may_use_ocr)

    @cached_property
    def recipes(self) -> Recipes:
        is_listed = any(tool.name == execute_script.name for tool in self._app.registry.tools())
        can_run = is_listed and self._app.environment.programs.has("osascript")
        return Recipes(self._tools, self.apps, self.prompts, self.trace.task, can_run=can_run)

    @cached_property
    def _executor(self) -> ActionExecutor:
        return ActionExecutor(
            self._tools, self.apps, self.recipes, self.prompts, self.redactor, self.trace.read_chars
        )

    @contextmanager
    def record_run(self) -> Iterator[None]:
        """Enclose the steps, which end by raising `RunEnded`, and save the trace with its final status."""
        ended = RunEnded("failed", "macwright hit a fault. Please report it.")
        try:
            self._save()  # So that a run which is killed is listed, and its pictures can be found.
            yield
        except RunEnded as raised:
            ended = raised
        except ToolError as error:
            ended = RunEnded("failed", str(error))
        except (KeyboardInterrupt, SystemExit):
            ended = RunEnded("interrupted", "It was stopped from outside.")
            raise
        finally:
            self.trace.status = ended.status
            self.trace.message = self.redactor.redact(ended.message)
            self._save()

    @contextmanager
    def record_step(self, observation: AgentObservation, began: float) -> Iterator[Step]:
        """Enclose one step, and record it however it ends. A non-fatal ToolError becomes its result."""
        step = Step(
            id=f"{self.trace.id}/{len(self.trace.steps) + 1}",
            window=dict(observation.window or {}),
            shows=observation.shows,
        )
        self.trace.steps.append(step)
        if observation.picture and not self.redactor.finds_secret_in(observation.outline):
            self._store.save_picture(self.trace, step, observation.picture)
        try:
            yield step
        except ToolError as error:
            step.result = error.as_result()
            step.outcome = step.result.pop("outcome", "failed")
            if error.code in _FATAL_CODES:
                raise
        finally:
            # Now, because a secret cannot be recognised once a prompt has quoted it again or cut it short.
            step.result = redact_json(step.result, self.redactor.redact)
            step.seconds = round(time.monotonic() - began, 3)
            self.prompts.on_step(Step.model_validate(dump_redacted(step, self.redactor.redact)))

    def record_decision(
        self, step: Step, decision: Decision, observation: AgentObservation, target: ActionTarget
    ) -> Decision:
        """Put the decision and its target's locator in the step. Return it, with any password redacted."""
        step.decision = self._executor.redact_password(decision, observation, target)
        step.place = make_locator(target, observation)
        step.point = target.screen_point
        if target.destination:
            step.to_place = make_locator(target.destination, observation)
            step.to_point = target.destination.screen_point
        if decision.action == "type" and target.is_empty:
            step.focus = make_locator(ActionTarget(observation.focused_field()), observation)
        return step.decision

    def act(
        self, step: Step, decision: Decision, observation: AgentObservation, target: ActionTarget
    ) -> None:
        """Carry out a decision that `record_decision` returned, and put what came of it in the step."""
        # Saved first, so that the trace is true even if the process dies during the action.
        step.outcome = "unconfirmed"
        self._save()
        try:
            report = self._executor.perform(decision, observation, target)
        except (RunEnded, InterruptedQuestion):
            step.outcome = "held"
            raise
        step.outcome = report.status
        step.result = dict(report.result)

    def _save(self) -> None:
        self.trace.apps = list(self.apps.names)
        self._store.save(self.trace, self.redactor.redact)
