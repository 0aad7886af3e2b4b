"""Planning a run for policy to judge, and making it."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from macwright.core.context import CallContext
from macwright.core.errors import Code, ToolError
from macwright.core.results import Json, Outcome, Result, omit_empty
from macwright.core.text import printable
from macwright.core.tool import Effect, Plan
from macwright.gui.lock import DESKTOP_LOCK
from macwright.macos.process import KEPT_BYTES, ProcessResult, ProcessRunner, require_program
from macwright.toolsets.scripts.running.failures import explain, surely_did_nothing, timed_out
from macwright.toolsets.scripts.running.script import Script

OutputMode = Literal["auto", "human_readable", "structured_error", "structured_output_and_error", "direct"]
_STYLES = {"human_readable": "h", "structured_error": "s", "structured_output_and_error": "s"}
_SAYS_ERROR = re.compile(r"error[:\s-]", re.IGNORECASE)


@dataclass(frozen=True)
class ScriptOutput:
    output: str
    log: str
    dropped_bytes: int
    seconds: float
    result: Any = None
    """A recipe's output, decoded."""
    outcome: Outcome | None = None


@dataclass(frozen=True)
class ScriptRun:
    programs: ProcessRunner
    call: CallContext
    script: Script
    mode: OutputMode
    timeout: float
    max_chars: int
    heed_error_text: bool
    """Tips report a failure by returning text that starts with "error"."""
    details: dict[str, Any]
    """What the caller asked to see of the run, whether or not it succeeds."""

    @property
    def effect(self) -> Effect:
        return self.script.recipe.effect if self.script.recipe else Effect.ACT

    def plan(self, present: Callable[[ScriptOutput], Json | Result]) -> Plan:
        script, recipe = self.script, self.script.recipe
        inputs = {name: value for name, value in script.inputs.items() if value is not None}
        named = (inputs.get(name, []) for name in (recipe.recipients if recipe else ()))
        recipients = [
            str(each) for value in named for each in (value if isinstance(value, list) else [value])
        ]
        lines = [f"{name}: {_for_a_person(value)}" for name, value in inputs.items()]
        question = "\n".join([f"{recipe.title}?", *([""] if lines else []), *lines]) if recipe else ""
        return Plan(
            self.effect,
            lambda: present(self._perform()),
            printable(question),
            omit_empty(
                {
                    "recipe": recipe and recipe.id,
                    "does": recipe and recipe.title,
                    "recipients": recipients,
                    "inputs": inputs,
                }
            ),
            tuple(recipients),
            free_form=recipe is None or recipe.is_free_form,
            lock=DESKTOP_LOCK if script.drives_ui else None,
            extra_digest_input=script.source,
        )

    def _perform(self) -> ScriptOutput:
        require_program(self.programs, "osascript", "Running a script")
        began, call, script = time.monotonic(), self.call, self.script
        call.may_have_acted = self.effect is not Effect.READ
        try:
            ended = self._osascript()
            if ended.status is None:
                raise timed_out(self.timeout, ended.stderr)
            if ended.status:
                error = explain(ended, script)
                call.may_have_acted &= not surely_did_nothing(error, script)
                raise error
            return self._finish(ended, time.monotonic() - began)
        except ToolError as error:
            call.may_have_acted &= error.code != "too_large"  # It never started.
            error.details |= self.details
            raise

    def _osascript(self) -> ProcessResult:
        script = self.script
        is_jxa = script.language == "javascript"
        style = "h" if self.mode == "auto" and not is_jxa else _STYLES.get(self.mode)
        options = ["-l", "JavaScript"] if is_jxa else []
        options += ["-s", style] if style and not script.speaks_json else []
        # Options end at the script's name, so an argument such as -1 stays an argument.
        arguments = [*options, str(script.file or "-"), *script.arguments]
        keep = max(KEPT_BYTES if script.speaks_json else 0, 4 * self.max_chars)
        stdin = "" if script.file else script.source
        return self.programs.run(
            "osascript", arguments, self.call, stdin=stdin, timeout=self.timeout, keep=keep
        )

    def _finish(self, ended: ProcessResult, seconds: float) -> ScriptOutput:
        output, result = ended.stdout.removesuffix("\n"), None
        if self.script.speaks_json and not ended.dropped_bytes:
            result = _decoded(output)
        if result is None and self.heed_error_text and _SAYS_ERROR.match(output.lstrip()):
            raise ToolError("script_failed", output.strip()[:2000], "The script itself reported this.")
        facts = result if isinstance(result, dict) else {}
        if isinstance(refusal := facts.get("refused"), dict):
            self.call.may_have_acted = False
            code: Code = refusal["code"] if refusal.get("code") in get_args(Code) else "script_failed"
            more = omit_empty({"candidates": refusal.get("candidates")})
            raise ToolError(code, str(refusal.get("cause")), str(refusal.get("remedy")), **more)
        # A clean exit proves nothing. Only a recipe that looked afterwards can say more.
        outcome: Outcome | None = "confirmed" if facts.pop("confirmed", None) is True else "unconfirmed"
        is_read = self.effect is Effect.READ
        return ScriptOutput(
            output, ended.stderr.strip(), ended.dropped_bytes, seconds, result, None if is_read else outcome
        )


def _decoded(output: str) -> Any:
    try:
        # Cutting text in JavaScript can leave half of a surrogate pair, which cannot be sent on.
        return json.loads(json.dumps(json.loads(output), ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def _for_a_person(value: object) -> str:
    """Later lines are indented, so that a value cannot pose as another input."""
    items = value if isinstance(value, list) else [value]
    text = ", ".join(
        item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in items
    )
    return "\n    ".join(text.splitlines())
