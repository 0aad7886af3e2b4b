"""Running a Shortcut, with input and output."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NotRequired

from typing_extensions import TypedDict

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Outcome, omit_empty
from macwright.macos.process import ProcessResult, ProcessRunner
from macwright.macos.shortcuts import find_shortcut
from macwright.toolsets.scripts.running.failures import MAX_MESSAGE_CHARS
from macwright.toolsets.scripts.running.runner import MAX_BYTES_PER_CHAR


class ShortcutResult(TypedDict):
    """What a shortcut returned."""

    outcome: Outcome
    """Always `unconfirmed`, because what a shortcut changed cannot be read back."""
    shortcut: str
    """The name of the shortcut that ran."""
    output: NotRequired[str]
    """The text that it returned."""
    output_path: NotRequired[str | None]
    """The file that its output was saved to."""
    note: str
    """What is known about how it ended."""


def run(
    programs: ProcessRunner,
    call: CallContext,
    name: str,
    text: str | None,
    files: Sequence[Path],
    output_file: Path | None,
    timeout: float,
    max_chars: int,
) -> ShortcutResult:
    shortcut = find_shortcut(programs, name, call)
    _check_paths(files, output_file)
    with tempfile.TemporaryDirectory() as folder:
        text_input = Path(folder, "input.txt")
        text_output = Path(folder, "output.txt")
        arguments = ["run"]
        if text is not None:
            text_input.write_bytes(text.encode())
            arguments += ["--input-path", str(text_input)]
        for path in files:
            arguments += ["--input-path", str(path)]
        if output_file:
            arguments += ["--output-path", str(output_file)]
        else:
            # Without a type, a shortcut's text can be dropped while it reports success.
            arguments += ["--output-path", str(text_output), "--output-type", "public.plain-text"]
        arguments += ["--", shortcut.id or shortcut.name]
        timeout = call.clamp(timeout)
        with call.side_effect():
            process = programs.run("shortcuts", arguments, call, timeout=timeout)
        _require_success(process, timeout)
        return omit_empty(
            ShortcutResult(
                outcome="unconfirmed",
                shortcut=shortcut.name,
                output=_read_start(text_output, MAX_BYTES_PER_CHAR * max_chars),
                output_path=str(output_file) if output_file and output_file.exists() else None,
                note="It ran to its end. What it changed cannot be seen from here.",
            )
        )


def _check_paths(files: Sequence[Path], output_file: Path | None) -> None:
    for path in files:
        if not path.exists():
            raise ToolError("not_found", f"There is no input file {path}.", "Give its full path.")
    if output_file and (output_file.exists() or not output_file.parent.is_dir()):
        cause = f"{output_file} exists already, or its folder does not."
        raise ToolError("file_error", cause, "Choose a new name in a folder that exists.")


def _require_success(process: ProcessResult, timeout: float) -> None:
    if process.status is None:
        cause = f"The shortcut did not finish within {timeout:g} seconds. Shortcuts may still finish it."
        raise ToolError("timeout", cause, "See whether it is asking a question, or raise `timeout_seconds`.")
    if process.status:
        reason = process.stderr.strip()[-MAX_MESSAGE_CHARS:] or f"status {process.status}"
        remedy = "Run it in the Shortcuts app to see which action fails."
        raise ToolError("script_failed", f"The shortcut failed: {reason}", remedy)


def _read_start(output: Path, max_bytes: int) -> str:
    """The start of a shortcut's text output. Several items come as a folder of files."""
    if not output.exists():
        return ""
    paths = sorted(output.iterdir()) if output.is_dir() else [output]
    content = b""
    for path in paths:
        room = max(0, max_bytes - len(content))
        if content:
            content += b"\n"
        with path.open("rb") as file:
            content += file.read(room)
    return content.decode(errors="replace")
