"""Planning a script's run for policy to judge, and then running it through osascript."""

import json
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NotRequired, get_args

from typing_extensions import TypedDict

from macwright.core.context import CallContext, SideEffect
from macwright.core.errors import Code, ToolError, busy_error
from macwright.core.results import DataT, Json, Outcome, Result, compact_json, omit_empty
from macwright.core.text import printable
from macwright.core.tool import Effect, Plan
from macwright.gui.lock import DESKTOP_LOCK
from macwright.macos.process import KEPT_BYTES, ProcessResult, ProcessRunner, require_program
from macwright.toolsets.scripts.running.built_in import BUILT_IN
from macwright.toolsets.scripts.running.failures import MAX_MESSAGE_CHARS, explain_failure, timeout_error
from macwright.toolsets.scripts.running.file_uses import file_uses
from macwright.toolsets.scripts.running.input_files import InputFiles
from macwright.toolsets.scripts.running.script import Script

MAX_BYTES_PER_CHAR = 4
"""In UTF-8."""

OutputMode = Literal["auto", "human_readable", "structured_error", "structured_output_and_error", "direct"]
# The value of osascript's -s option for each mode.
_STYLES = {"human_readable": "h", "structured_error": "s", "structured_output_and_error": "s"}
_ERROR_PREFIX = re.compile(r"error[:\s-]", re.IGNORECASE)


class RecipePreview(TypedDict):
    """What an outward recipe would do."""

    recipe: NotRequired[str]
    """The recipe's id."""
    does: NotRequired[str]
    """The recipe's title."""
    recipients: NotRequired[list[str]]
    """Whom it would reach."""
    inputs: NotRequired[Json]
    """The inputs that it would run with, defaults included."""
    files: NotRequired[list[str]]
    """The real path and size of each file that the inputs name."""
    caution: NotRequired[str]
    """What else the user should know, such as how a mail will look to its readers."""


@dataclass(frozen=True)
class ScriptOutput:
    """What a script left behind when it ended without an error."""

    output: str
    log: str
    dropped_bytes: int
    seconds: float
    result: Any = None
    """A recipe's output, decoded from JSON."""
    outcome: Outcome | None = None
    """None for a recipe that only reads."""


@dataclass(frozen=True)
class ScriptRun:
    """One run of a script, with the options that the caller chose."""

    programs: ProcessRunner
    call: CallContext
    script: Script
    mode: OutputMode
    timeout: float
    max_chars: int
    fails_on_error_text: bool
    """Count output that starts with "error" as a failure, which is how tips report one."""
    error_details: Mapping[str, object]
    """What the caller asked to see of the run, which is added to an error too."""

    @property
    def effect(self) -> Effect:
        if self.script.may_lose_content:
            return Effect.OUTWARD
        return self.script.recipe.effect if self.script.recipe else Effect.ACT

    def plan(
        self, present: Callable[[ScriptOutput], DataT | Result[DataT]], home: Path
    ) -> Plan[DataT, RecipePreview]:
        """Plan the run. `present` turns its output into the tool's result."""
        script = self.script
        recipe = script.recipe
        files = InputFiles.find(script, home, self.call)
        preview = RecipePreview()
        question = ""
        recipients: list[str] = []
        if recipe:
            inputs = {name: value for name, value in script.inputs.items() if value is not None}
            for name in recipe.recipients:
                recipients += map(str, _as_list(inputs.get(name, [])))
            preview = RecipePreview(recipe=recipe.id, does=recipe.title, recipients=recipients, inputs=inputs)
            preview["files"] = files.descriptions
            preview["caution"] = script.caution
            question = _approval_question(recipe.title, inputs, files.descriptions, script.caution)
        return Plan(
            self.effect,
            lambda: present(self._perform_with_copies(files)),
            question,
            omit_empty(preview),
            tuple(recipients),
            free_form=recipe is None or recipe.is_free_form,
            files=lambda: file_uses(script, home),
            lock=DESKTOP_LOCK if script.drives_ui else None,
            extra_digest_input=script.source + files.hashes,
        )

    def _perform_with_copies(self, files: InputFiles) -> ScriptOutput:
        copies = files.copy_sent_files(self.call)
        is_finished = False
        try:
            if copies.folder:
                self.call.start_action()  # Copying may have used up the time.
            output = replace(self, script=copies.script, timeout=self.call.clamp(self.timeout))._perform()
            is_finished = output.outcome == "confirmed"
            return output
        finally:
            # Otherwise the app may still be reading them. The system clears its temporary folder later.
            if is_finished or not self.call.may_have_acted:
                copies.remove()

    def _perform(self) -> ScriptOutput:
        recipe = self.script.recipe
        if recipe and recipe.is_built_in:
            started = time.monotonic()
            result = BUILT_IN[recipe.id](self.script.inputs, self.call, self.max_chars)
            return ScriptOutput(compact_json(result), "", 0, time.monotonic() - started, result)
        require_program(self.programs, "osascript", "Running a script")
        with self.call.side_effect() as attempt:
            if self.effect is Effect.READ:
                attempt.did_nothing()
            try:
                return self._run(attempt)
            except ToolError as error:
                if error.code == "too_large":  # The system refused to start osascript.
                    attempt.did_nothing()
                error.details.update(self.error_details)
                raise

    def _run(self, attempt: SideEffect) -> ScriptOutput:
        started = time.monotonic()
        process = self._call_osascript()
        seconds = time.monotonic() - started
        if process.status is None:
            raise timeout_error(self.timeout, process.stderr)
        if process.status:
            failure = explain_failure(process, self.script)
            if failure.did_nothing:
                attempt.did_nothing()
            raise failure.error

        output = process.stdout.removesuffix("\n")
        result = None
        if self.script.uses_json and not process.dropped_bytes:
            result = _decode_json(output)
        if result is None and self.fails_on_error_text and _ERROR_PREFIX.match(output.lstrip()):
            remedy = "The script itself reported this. Fix what it names, then run it again."
            raise ToolError("script_failed", output.strip()[:MAX_MESSAGE_CHARS], remedy)

        # A clean exit proves nothing. Only a recipe that read its change back can say more.
        outcome: Outcome | None = "unconfirmed"
        if isinstance(result, dict):
            refusal = result.get("refused")
            if isinstance(refusal, dict):
                attempt.did_nothing()
                raise _refusal_error(refusal)
            if result.pop("confirmed", None) is True:
                outcome = "confirmed"
        if self.effect is Effect.READ:
            outcome = None
        return ScriptOutput(output, process.stderr.strip(), process.dropped_bytes, seconds, result, outcome)

    def _call_osascript(self) -> ProcessResult:
        script = self.script
        # Options end at the script's name, so an argument such as -1 stays an argument.
        arguments = [*self._options(), str(script.file or "-"), *script.arguments]
        keep = MAX_BYTES_PER_CHAR * self.max_chars
        if script.uses_json:  # JSON can be decoded only if it is whole.
            keep = max(keep, KEPT_BYTES)
        stdin = "" if script.file else script.source
        return self.programs.run(
            "osascript", arguments, self.call, stdin=stdin, timeout=self.timeout, keep=keep
        )

    def _options(self) -> list[str]:
        options = []
        style = _STYLES.get(self.mode)
        if self.script.language == "javascript":
            options += ["-l", "JavaScript"]
        elif self.mode == "auto":
            style = _STYLES["human_readable"]
        if style and not self.script.uses_json:
            options += ["-s", style]
        return options


def _decode_json(output: str) -> Any:
    """The value that the output holds, or None if it is not JSON."""
    try:
        value = json.loads(output)
        # Cutting text in JavaScript can leave half of a surrogate pair, which cannot be sent on.
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def _refusal_error(refusal: Json) -> ToolError:
    """The error that a recipe asked for by calling `refuse`."""
    code: Code = "script_failed"
    if refusal.get("code") in get_args(Code):
        code = refusal["code"]
    cause = str(refusal.get("cause"))
    remedy = str(refusal.get("remedy"))
    details = omit_empty({"candidates": refusal.get("candidates")})
    if code == "busy":  # A recipe cannot say that waiting would help.
        return busy_error(cause, remedy, retryable=False, **details)
    return ToolError(code, cause, remedy, **details)


def _approval_question(title: str, inputs: Json, files: list[str], caution: str) -> str:
    lines = [f"{title}?"]
    if inputs:
        lines.append("")
    lines += [f"{name}: {_format_input(value)}" for name, value in inputs.items()]
    if files:
        lines += ["", "Files:", *files]
    if caution:
        lines += ["", caution]
    return printable("\n".join(lines))


def _format_input(value: object) -> str:
    """An input as the user reads it. Later lines are indented, so that it cannot pose as another input."""
    text = ", ".join(
        item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in _as_list(value)
    )
    return "\n    ".join(text.splitlines())


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
