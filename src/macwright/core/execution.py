"""The one path that every call takes: plan, apply policy, lock, journal, run, and bound the result."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, file_error
from macwright.core.journal import Journal, JournalEntry
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.policy import Answer, ApprovalNeeded, Policy, require_unchanged
from macwright.core.results import Outcome, Previewed, Result, truncate_result
from macwright.core.tool import Effect, Plan, Tool
from macwright.core.toolset import Toolset

Locker = Callable[[str | None], AbstractContextManager[None]]

log = logging.getLogger(__name__)


class Execution:
    """One call of a tool, from the policy check to the finished result."""

    def __init__(
        self,
        toolset: Toolset[Any],
        tool: Tool,
        arguments: dict[str, Any],
        call: CallContext,
        answer: Answer | None,
        policy: Policy,
        journal: Journal,
    ) -> None:
        self._toolset = toolset
        self._tool = tool
        self._arguments = arguments
        self._call = call
        self._answer = answer
        self._policy = policy
        self._journal = journal
        self._effect = tool.effect
        self._entry: JournalEntry | None = None

    def run(self, lock: Locker) -> Result:
        try:
            result, outcome = self._steps(lock)
        except ApprovalNeeded:
            raise
        except Exception as failure:
            raise self._fail(failure) from None
        self._record(outcome)
        return self._finish_result(result)

    def _steps(self, lock: Locker) -> tuple[Result, Outcome]:
        tool = self._tool
        self._call.check()
        if refusal := self._policy.refusal(tool):
            raise refusal
        self._call.check_files = self._policy.permit_files
        self._call.run_step = partial(self._run_step, lock)
        arguments = dict(self._arguments)
        confirmed = arguments.pop("confirm") if tool.needs_confirm else True
        invoke = partial(tool.function, self._start_service(), self._call, **arguments)
        if not tool.returns_plan:
            with lock(tool.lock):
                return self._perform(invoke)

        plan = self._plan(invoke)
        if plan.effect is Effect.OUTWARD and not tool.compat:
            if not confirmed:
                note = "Nothing was done. Show this to the user, then call again with confirm=true."
                return Result(Previewed(outcome="previewed", preview=plan.preview, note=note)), "previewed"
            self._policy.require_approval(plan, self._answer)
        with lock(plan.lock or tool.lock), lock(self._policy.files_lock(plan)):
            # The user may have taken minutes to answer, and another call may have held the lock.
            current = self._plan(invoke)
            require_unchanged(current, plan.digest)
            return self._perform(current.perform)

    def _run_step(self, lock: Locker, tool: Tool, arguments: dict[str, Any]) -> Result:
        if tool.effect is Effect.OUTWARD:
            raise TypeError(
                f"{tool.name} cannot be a step: after an approval, all the steps would run again."
            )
        with self._call.step(tool.timeout) as call:
            return Execution(self._toolset, tool, arguments, call, None, self._policy, self._journal).run(
                lock
            )

    def _start_service(self) -> Any:
        try:
            return self._toolset.service()
        except ToolError:
            raise
        except Exception as failure:
            log.exception("The %s toolset could not start", self._toolset.name)
            cause = f"The {self._toolset.name} toolset could not start: {failure!r}."
            raise ToolError("toolset_unavailable", cause, "Reinstall macwright, then run doctor.") from None

    def _plan(self, invoke: Callable[[], Any]) -> Plan:
        plan: Plan = invoke()
        self._effect = plan.effect
        self._policy.permit(plan)
        return plan

    def _perform(self, action: Callable[[], Any]) -> tuple[Result, Outcome]:
        self._call.check()
        if self._effect is not Effect.READ:
            self._call.start_action()
            self._entry = self._journal.begin(self._tool, self._arguments)
        returned = action()
        result = returned if isinstance(returned, Result) else Result(returned)
        return result, _outcome_of(result)

    def _fail(self, failure: Exception) -> ToolError:
        """Journal a failure, and return it as the error that the caller gets."""
        if isinstance(failure, ToolError):
            error = failure
        elif isinstance(failure, OSError):
            error = file_error(failure)
        else:
            log.error("%s failed", self._tool.name, exc_info=failure)
            cause = f"{self._tool.name} hit a fault in macwright ({type(failure).__name__})."
            error = ToolError("internal_error", cause, "Please report it, with the server's log.")
        if not self._call.may_have_acted:
            self._record("failed", error.code)
            return error
        self._record("unconfirmed", error.code)
        return as_unconfirmed(error)

    def _record(self, outcome: Outcome, error: str | None = None) -> None:
        if self._effect is Effect.READ:
            return
        try:
            entry = self._entry or self._journal.begin(self._tool, self._arguments)
            entry.finish(outcome, error)
        except (OSError, ToolError) as failure:
            # The caller must still learn what happened, even if the journal cannot record it.
            log.warning("Could not finish the journal entry for %s: %s", self._tool.name, failure)

    def _finish_result(self, result: Result) -> Result:
        if self._tool.compat or result.blocks or not isinstance(result.data, dict):
            return result
        if self._tool.untrusted:
            result = replace(result, data={"untrusted": self._tool.untrusted_notice, **result.data})
        return truncate_result(result, self._arguments.get("max_chars", DEFAULT_MAX_CHARS))


def as_unconfirmed(error: ToolError) -> ToolError:
    """The same error, for a call that may have acted before it failed."""
    if error.details.get("outcome") == "unconfirmed":
        return error  # It says itself what was done.
    remedy = "Some or all of it may have happened: look before trying again."
    if error.code != "cancelled":  # Its remedy is to call again.
        remedy = f"{remedy} {error.remedy}"
    details = {**error.details, "outcome": "unconfirmed"}
    if "retryable" in details:
        details["retryable"] = False
    return ToolError(error.code, error.cause, remedy, **details)


def _outcome_of(result: Result) -> Outcome:
    """What the journal records. A tool that reports no outcome has observed none."""
    if result.outcome:
        return result.outcome
    reported: Outcome | None = result.data.get("outcome") if isinstance(result.data, dict) else None
    return reported or "unconfirmed"
