"""What a run leaves behind: a private folder with trace.json and a picture for each step."""

import json
import re
import secrets
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, StrictFloat, ValidationError, model_validator

from macwright.agent.decision import Decision
from macwright.agent.locators import Locator
from macwright.agent.observation import is_quoted_from
from macwright.agent.redaction import hide_within
from macwright.agent.status import Status
from macwright.core.arguments import describe_problems
from macwright.core.errors import ToolError
from macwright.core.files import expand_home, write_private
from macwright.core.results import Json, Picture, compact_json
from macwright.core.text import decode_saved_text
from macwright.core.times import show_time

FORMAT_VERSION = 1
_FILE = "trace.json"
_MAX_BYTES = 100_000_000
_OUR_OWN_WORDS = ("id", "started", "status", "outcome", "action", "role", "ref", "picture", "replay_of")
"""No secret gets into these, and a password such as "click" must not spoil them."""
_LIST_THEM = "`macwright trace list` shows the traces that there are."

Outcome = Literal["confirmed", "unconfirmed", "failed", "held"]
"""`held` was not tried."""


class _Window(BaseModel):
    """What a replay relies on."""

    app: str
    title: str = ""
    frame: tuple[StrictFloat, StrictFloat, StrictFloat, StrictFloat]


class Step(BaseModel):
    id: str
    window: Json = {}
    saw: str = ""
    """The text that the model was given. In a replay, the outline."""
    picture: str | None = Field(default=None, pattern=r"^\d+\.(png|jpeg)$")
    shows: tuple[float, float, float, float] | None = None
    picture_was_sent: bool = False
    decision: Decision | None = None
    place: Locator | None = None
    point: tuple[float, float] | None = None
    focus: Locator | None = None
    """The field that text without an aim went into."""
    outcome: Outcome = "held"
    result: Json = {}
    tokens: int = 0
    model_seconds: float = 0
    seconds: float = 0

    @model_validator(mode="after")
    def _has_a_whole_window(self) -> Self:
        if self.window:
            _Window.model_validate(self.window)
        return self

    @property
    def number(self) -> str:
        return self.id.rpartition("/")[2]

    def summary(self) -> str:
        return self.decision.summary() if self.decision else "no decision"


class Trace(BaseModel):
    version: int = FORMAT_VERSION
    id: str = Field(default_factory=lambda: f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")
    started: str = Field(default_factory=lambda: show_time(datetime.now(UTC)))
    task: str
    model: str | None = None
    replay_of: str | None = None
    demo: bool = False
    apps: list[str] = []
    status: Status = "running"
    """Still `running` if the process was killed."""
    message: str = ""
    steps: list[Step] = []

    def last_recipe_says(self, quote: str) -> bool:
        """Only what it returned counts, and not if it failed or was unconfirmed."""
        ran = [step for step in self.steps if step.decision and step.decision.action == "recipe"]
        last = next((step for step in reversed(ran) if step.outcome != "held"), None)
        if last is None or last.outcome != "confirmed":
            return False
        facts = [last.result[name] for name in ("result", "output") if name in last.result]
        return any(is_quoted_from(quote, text) for text in (compact_json(facts), *_texts(facts)))

    @property
    def tokens(self) -> int:
        return sum(step.tokens for step in self.steps)


class Traces:
    def __init__(self, state_folder: Path) -> None:
        self.folder = state_folder / "traces"

    def save(self, trace: Trace, hide: Callable[[str], str]) -> None:
        """Whole each time, since a password may be learnt after the steps that mention it."""
        content = json.dumps(without_secrets(trace, hide), indent=1)
        write_private(self.folder / trace.id / f"{_FILE}.new", content.encode()).replace(
            self.folder / trace.id / _FILE
        )

    def save_picture(self, trace: Trace, step: Step, picture: Picture) -> None:
        step.picture = f"{step.number}{picture.suffix}"
        write_private(self.folder / trace.id / step.picture, picture.data)

    def newest_first(self) -> Iterator[Path]:
        files = self.folder.glob(f"*/{_FILE}")
        return (file.parent for file in sorted(files, key=_age, reverse=True))

    def locate(self, given: str) -> Path:
        """The file for an id, a step's id, the end of an id, `last`, or a path."""
        path = expand_home(given).absolute()
        if path.is_file():
            return path
        if (path / _FILE).is_file():
            return path / _FILE
        folders, wanted = list(self.newest_first()), re.sub(r"/\d+$", "", given.strip().lower())
        found = folders[:1] if wanted == "last" else [each for each in folders if each.name.endswith(wanted)]
        if len(found) != 1 or not wanted:
            cause = f"{len(found)} traces match {given!r}." if found else f"There is no trace {given!r}."
            raise ToolError("ambiguous" if found else "not_found", cause, _LIST_THEM)
        return found[0] / _FILE


def load_trace(file_or_folder: Path) -> Trace:
    path = file_or_folder / _FILE if file_or_folder.is_dir() else file_or_folder
    if path.stat().st_size > _MAX_BYTES:
        raise ToolError("too_large", f"{path} is over 100 MB.", "Check that it is the right file.")
    try:
        content = json.loads(decode_saved_text(path.read_bytes()))
        if (version := content["version"]) != FORMAT_VERSION:
            cause = f"{path} has format version {version!r}, and this macwright reads {FORMAT_VERSION}."
            raise ToolError("unsupported", cause, "Update macwright.")
        return Trace.model_validate(content)
    except ValidationError as error:
        problem = describe_problems(error)
    except (TypeError, KeyError):
        problem = "It has no `version`."
    except (ValueError, RecursionError) as error:
        problem = f"{error}."
    raise ToolError("file_error", f"{path} is not a whole trace: {problem}", "Undo any edit, or run it anew.")


def _age(file: Path) -> tuple[str, float]:
    """An id tells only the second."""
    return file.parent.name.rpartition("-")[0], file.stat().st_mtime


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [
            text for item in (value.values() if isinstance(value, dict) else value) for text in _texts(item)
        ]
    return [value] if isinstance(value, str) else []


def without_secrets(record: Trace | Step, hide: Callable[[str], str]) -> Any:
    return hide_within(record.model_dump(mode="json", exclude_none=True), hide, _OUR_OWN_WORDS)
