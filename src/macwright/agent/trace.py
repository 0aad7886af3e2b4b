"""The record of a run: a private folder with trace.json and a picture for each step.

The fields of `Trace`, `Step`, `Decision` and `Locator` are the file's format, so their names must not change.
"""

import json
import os
import re
import secrets
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, StrictFloat, ValidationError, model_validator

from macwright.agent.decision import Action, Decision
from macwright.agent.locators import Locator
from macwright.agent.observation import is_quoted_from
from macwright.agent.redaction import redact_json
from macwright.agent.status import RunStatus
from macwright.core.arguments import describe_problems
from macwright.core.errors import ToolError
from macwright.core.files import (
    FileTooLargeError,
    atomic_write,
    expand_home,
    private_folder,
    read_bounded,
    write_private,
)
from macwright.core.folders import Folders
from macwright.core.json_text import parse_json
from macwright.core.results import Json, Picture, compact_json
from macwright.core.text import decode_saved_text
from macwright.core.times import show_time

FORMAT_VERSION = 1
DEFAULT_READ_CHARS = 12_000
_FILE = "trace.json"
_MAX_BYTES = 100_000_000
_NEVER_REDACTED = (
    "id",
    "started",
    "status",
    "outcome",
    "action",
    "role",
    "ref",
    "to_ref",
    "picture",
    "replay_of",
)
"""No secret gets into these fields, and a password such as "click" must not corrupt them."""

StepStatus = Literal["confirmed", "unconfirmed", "failed", "held"]
"""How a step ended. `held` means that its action was not tried."""


class _RecordedWindow(BaseModel):
    """The fields of a step's window that a replay relies on."""

    app: str
    title: str = ""
    frame: tuple[StrictFloat, StrictFloat, StrictFloat, StrictFloat]


class Step(BaseModel):
    """One observation, the decision made on it, and what came of that."""

    id: str
    """The trace's id, a slash, and the step's number."""
    window: Json = {}
    saw: str = ""
    """The text that the model was given. In a replay, the outline."""
    picture: str | None = Field(default=None, pattern=r"^\d+\.(png|jpeg)$")
    """The name of the screenshot's file, in the trace's folder."""
    shows: tuple[float, float, float, float] | None = None
    """The part of the screen that the picture spans."""
    picture_was_sent: bool = False
    decision: Decision | None = None
    place: Locator | None = None
    """How to find the action's target again."""
    point: tuple[float, float] | None = None
    """Where that target was on the screen."""
    to_place: Locator | None = None
    to_point: tuple[float, float] | None = None
    """Like `place` and `point`, for where a drag ended."""
    focus: Locator | None = None
    """The field that text went into, if it was typed without a target."""
    outcome: StepStatus = "held"
    result: Json = {}
    """The tool's result or error, without its outcome."""
    tokens: int = 0
    model_seconds: float = 0
    seconds: float = 0

    @model_validator(mode="after")
    def _has_a_complete_window(self) -> Self:
        if self.window:
            _RecordedWindow.model_validate(self.window)
        return self

    @property
    def number(self) -> str:
        return self.id.rpartition("/")[2]

    @property
    def action(self) -> Action | None:
        return self.decision.action if self.decision else None

    def summary(self) -> str:
        return self.decision.summary() if self.decision else "no decision"


class Trace(BaseModel):
    """One run or replay: its task, its steps, and how it ended."""

    version: int = FORMAT_VERSION
    id: str = Field(default_factory=lambda: f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")
    started: str = Field(default_factory=lambda: show_time(datetime.now(UTC)))
    task: str
    model: str | None = None
    replay_of: str | None = None
    demo: bool = False
    apps: list[str] = []
    read_chars: int = DEFAULT_READ_CHARS
    """The size of each part that `read` gives. A replay needs the same, to come to the same parts."""
    status: RunStatus = "running"
    """Still `running` if the process was killed."""
    message: str = ""
    steps: list[Step] = []

    def last_recipe_returned(self, quote: str) -> bool:
        """Whether the quote is in what the last recipe returned. An unconfirmed recipe proves nothing."""
        recipe_steps = [step for step in self.steps if step.decision and step.decision.action == "recipe"]
        last = next((step for step in reversed(recipe_steps) if step.outcome != "held"), None)
        if last is None or last.outcome != "confirmed":
            return False
        returned = [last.result[name] for name in ("result", "output") if name in last.result]
        return any(is_quoted_from(quote, text) for text in (compact_json(returned), *_strings_in(returned)))

    def last_reading(self) -> Step | None:
        """The last step that read a window's content."""
        read = (step for step in reversed(self.steps) if step.action == "read")
        return next((step for step in read if step.outcome == "confirmed"), None)

    def has_just_read(self, quote: str) -> bool:
        """Whether the quote is in what was read since the last action, which may have changed it."""
        for step in reversed(self.steps):
            if step.action == "read" and is_quoted_from(quote, step.result.get("text", "")):
                return True
            if step.action not in ("read", "done") and step.outcome in ("confirmed", "unconfirmed"):
                break
        return False

    @property
    def tokens(self) -> int:
        return sum(step.tokens for step in self.steps)


class TraceStore:
    """The folder that holds every trace."""

    def __init__(self, state_folder: Path) -> None:
        self.folder = state_folder / "traces"

    def save(self, trace: Trace, redact: Callable[[str], str]) -> None:
        """Write the whole trace anew, since a password may be learnt after the steps that mention it."""
        content = json.dumps(dump_redacted(trace, redact), indent=1)
        with atomic_write(private_folder(self.folder / trace.id) / _FILE, private=True) as draft:
            draft.write_bytes(content.encode())

    def save_picture(self, trace: Trace, step: Step, picture: Picture) -> None:
        step.picture = f"{step.number}{picture.suffix}"
        write_private(self.folder / trace.id / step.picture, picture.data)

    def newest_first(self) -> Iterator[Path]:
        """The folder of each trace."""
        files = self.folder.glob(f"*/{_FILE}")
        return (file.parent for file in sorted(files, key=_chronological_key, reverse=True))

    def locate(self, given: str) -> Path:
        """The file for an id, a step's id, the end of an id, `last`, or a path."""
        path = expand_home(given).absolute()
        if path.is_file():
            return path
        if (path / _FILE).is_file():
            return path / _FILE
        folders = list(self.newest_first())
        wanted = re.sub(r"/\d+$", "", given.strip().lower())
        found = folders[:1] if wanted == "last" else [each for each in folders if each.name.endswith(wanted)]
        remedy = "Give an id that `macwright trace list` shows."
        if not found:
            raise ToolError("not_found", f"There is no trace {given!r}.", remedy)
        if len(found) > 1 or not wanted:
            raise ToolError("ambiguous", f"{len(found)} traces match {given!r}.", remedy)
        return found[0] / _FILE


def user_trace_store() -> TraceStore:
    """The traces in the user's state folder. `--demo` uses it too, since its own folder is temporary."""
    return TraceStore(Folders.find(os.environ).state)


def load_trace(file_or_folder: Path) -> Trace:
    path = file_or_folder / _FILE if file_or_folder.is_dir() else file_or_folder
    try:
        content = parse_json(decode_saved_text(read_bounded(path, _MAX_BYTES)))
        version = content["version"]
        if version != FORMAT_VERSION:
            cause = f"{path} has format version {version!r}, and this macwright reads {FORMAT_VERSION}."
            raise ToolError("unsupported", cause, "Update macwright.")
        return Trace.model_validate(content)
    except FileTooLargeError:
        raise ToolError("too_large", f"{path} is over 100 MB.", "Check that it is the right file.") from None
    except ValidationError as error:
        problem = describe_problems(error)
    except (TypeError, KeyError):
        problem = "It has no `version`."
    except ValueError as error:
        problem = f"{error}."
    remedy = "Undo any edit to the file, or run the task again."
    raise ToolError("file_error", f"{path} is not a valid trace: {problem}", remedy)


def dump_redacted(record: Trace | Step, redact: Callable[[str], str]) -> Any:
    """The record as JSON data, with no secret in it."""
    return redact_json(record.model_dump(mode="json", exclude_none=True), redact, _NEVER_REDACTED)


def _chronological_key(file: Path) -> tuple[str, float]:
    """Sort by the time in the id, and within one second by when the file was written."""
    return file.parent.name.rpartition("-")[0], file.stat().st_mtime


def _strings_in(value: object) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in _strings_in(item)]
    return [value] if isinstance(value, str) else []
