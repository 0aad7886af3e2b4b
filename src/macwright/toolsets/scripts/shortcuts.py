"""Running a Shortcut, with input and output."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.macos.process import ProcessRunner
from macwright.macos.shortcuts import find_shortcut


def run(
    programs: ProcessRunner,
    call: CallContext,
    name: str,
    text: str | None,
    files: Sequence[Path],
    output_file: Path | None,
    timeout: float,
    max_chars: int,
) -> Json:
    shortcut = find_shortcut(programs, name, call)
    for path in files:
        if not path.exists():
            raise ToolError("not_found", f"There is no input file {path}.", "Give its full path.")
    if output_file and (output_file.exists() or not output_file.parent.is_dir()):
        cause = f"{output_file} exists already, or its folder does not."
        raise ToolError("file_error", cause, "Choose a new name in a folder that is there.")
    with tempfile.TemporaryDirectory() as folder:
        typed, printed = Path(folder, "input.txt"), Path(folder, "output.txt")
        if text is not None:
            typed.write_bytes(text.encode())
        inputs = [
            part
            for path in (*([] if text is None else [typed]), *files)
            for part in ("--input-path", str(path))
        ]
        # Without a type, a shortcut's text can be dropped while it reports success.
        output = [str(output_file)] if output_file else [str(printed), "--output-type", "public.plain-text"]
        arguments = ["run", *inputs, "--output-path", *output, "--", shortcut.id or shortcut.name]
        call.may_have_acted = True
        ended = programs.run("shortcuts", arguments, call, timeout=timeout)
        if ended.status is None:
            cause = f"The shortcut did not finish within {timeout:g} seconds. Shortcuts may still finish it."
            raise ToolError(
                "timeout", cause, "See whether it is asking a question, or raise `timeout_seconds`."
            )
        if ended.status:
            cause = f"The shortcut failed: {ended.stderr.strip()[-2000:] or f'status {ended.status}'}"
            raise ToolError("script_failed", cause, "Run it in the Shortcuts app to see which action fails.")
        return omit_empty(
            {
                "outcome": "unconfirmed",
                "shortcut": shortcut.name,
                "output": _start_of(printed, 4 * max_chars),
                "output_path": str(output_file) if output_file and output_file.exists() else None,
                "note": "It ran to its end. What it changed cannot be seen from here.",
            }
        )


def _start_of(output: Path, limit: int) -> str:
    """Several items come as a folder of files."""
    text = b""
    for path in sorted(output.iterdir()) if output.is_dir() else [output] if output.exists() else []:
        with path.open("rb") as file:
            text += b"\n" * bool(text) + file.read(max(0, limit - len(text)))
    return text.decode(errors="replace")
