"""Running steps one after another, each through the call path, and reporting on them together."""

from collections.abc import Sequence
from contextlib import nullcontext

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, Picture, Result, omit_empty
from macwright.core.tool import Effect
from macwright.gui.actions.follow_up import FollowUp
from macwright.gui.desktop import Desktop
from macwright.toolsets.desktop.steps.parsing import Step
from macwright.toolsets.desktop.steps.results import DesktopStepOutcome, DesktopStepsResult
from macwright.toolsets.desktop.steps.windows import StepWindows

_REF_ARGUMENTS = ("ref", "to_ref")
_SHOWS_THE_WINDOW = ("observe", "read")


class StepRunner:
    """One call of desktop_steps. `app` and `window` are for the first step, if that names none."""

    def __init__(self, desktop: Desktop, app: str | None, window: str | None, call: CallContext) -> None:
        self._call = call
        self._follow_up = FollowUp(desktop, call)
        self._windows = StepWindows(desktop, app, window, call)
        self._result = DesktopStepsResult(outcome="confirmed", steps=[])
        self._new_refs: dict[str, str] = {}
        self._picture: Picture | None = None
        self._has_acted = False

    def run(self, steps: Sequence[Step], *, keep_going: bool) -> Result[DesktopStepsResult]:
        for number, step in enumerate(steps, start=1):
            self._call.progress(number - 1, len(steps), step.name)
            try:
                outcome = self._run_step(step)
            except ToolError as error:
                raise self._failure(step, number, len(steps), error) from None
            self._result["steps"].append(outcome)
            if outcome["outcome"] != "confirmed":
                self._result["outcome"] = "unconfirmed"
                # Without the window that they were meant for, the next steps would act in another.
                if (step.opens_window or not keep_going) and number < len(steps):
                    self._result["note"] = f"Step {number} was not confirmed. {_not_run(number, len(steps))}"
                    break
        return Result(self._finish(), self._picture)

    def _run_step(self, step: Step) -> DesktopStepOutcome:
        only_reads = step.tool.effect is Effect.READ
        arguments = self._windows.enter(step._replace(arguments=self._with_new_refs(step.arguments)))
        # What a scroll step brings into view is what it was asked for.
        with nullcontext() if step.name == "scroll" else self._windows.discounting_scrolls():
            returned = self._call.run_step(step.tool, arguments)
        data: Json = returned.data
        self._windows.follow(data, arguments)
        self._picture = returned.picture or self._picture
        if only_reads:
            result = {name: value for name, value in data.items() if name != "untrusted"}
            return {"tool": step.name, "outcome": "confirmed", "result": result}
        self._has_acted = True
        self._new_refs |= data.get("new_refs", {})
        for flag in ("clipboard_changed", "saved", "app_ended"):
            if data.get(flag):
                self._result[flag] = True
        return omit_empty(
            DesktopStepOutcome(tool=step.name, outcome=data["outcome"], note=data.get("note", ""))
        )

    def _with_new_refs(self, arguments: Json) -> Json:
        """The caller could not know the refs of controls that an earlier step would rebuild."""
        arguments = dict(arguments)
        for name in _REF_ARGUMENTS:
            for old, new in self._new_refs.items():
                if (arguments.get(name) or "").strip().lower() == old:
                    arguments[name] = new
        return arguments

    def _finish(self) -> DesktopStepsResult:
        outcomes = self._result["steps"]
        is_shown_already = outcomes[-1]["tool"] in _SHOWS_THE_WINDOW and "result" in outcomes[-1]
        with_lines = self._has_acted and not is_shown_already and not self._call.should_stop()
        self._windows.add_changes(self._result, with_lines=with_lines)
        return self._follow_up.with_taken(self._result)

    def _failure(self, step: Step, number: int, count: int, error: ToolError) -> ToolError:
        """The step's error, with what the earlier steps did."""
        may_have_happened = error.details.get("outcome") == "unconfirmed"
        self._has_acted |= may_have_happened
        self._result["steps"].append(
            {"tool": step.name, "outcome": "unconfirmed" if may_have_happened else "failed"}
        )
        details: Json = {**error.details, **self._finish(), "outcome": "unconfirmed"}
        remedy = error.remedy
        if not self._has_acted:
            del details["outcome"]
        elif "retryable" in details:
            details["retryable"] = False
        if self._has_acted and number > 1:
            remedy = f"{remedy} Do not repeat the steps before it, which have run."
        cause = f"Step {number} ({step.name}): {error.cause} {_not_run(number, count)}"
        return ToolError(error.code, cause.strip(), remedy, **details)


def _not_run(last_run: int, count: int) -> str:
    if last_run == count:
        return ""
    if last_run + 1 == count:
        return f"Step {count} was not run."
    return f"Steps {last_run + 1} to {count} were not run."
