"""The public Python functions. docs/python.md describes them."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from macwright.agent.trace import Trace, user_trace_store
from macwright.agent.user_prompts import UserPrompts
from macwright.app import open_app
from macwright.core.errors import ToolError

__all__ = ["Run", "ToolError", "call", "do", "replay"]

Approve = Callable[[str], bool]
"""Is given a question. Only `True` approves."""
Password = Callable[[str], str]


@dataclass(frozen=True)
class Run:
    """How a run or a replay ended."""

    id: str
    """The trace's id, which `replay` takes."""
    status: str
    """`done`, or another of the statuses in docs/agent.md."""
    message: str
    """The model's answer, or why the run stopped."""
    steps: int
    tokens: int
    trace: Path
    """The folder that holds trace.json and the pictures."""

    @property
    def ok(self) -> bool:
        return self.status == "done"


def call(
    tool: str,
    arguments: Mapping[str, Any] | None = None,
    *,
    approve: Approve | None = None,
    demo: bool = False,
) -> Any:
    """Call one tool, and return its result. A picture's bytes are under `picture`."""
    with open_app({}, demo=demo, only_tool=tool) as app:
        result = app.run(tool, arguments or {}, approve=approve)
    if result.picture and isinstance(result.data, dict):
        return {**result.data, "picture": result.picture.data}
    return result.data


def do(
    task: str,
    *,
    model: str | None = None,
    base_url: str | None = None,
    apps: Sequence[str] = (),
    approve: Approve | None = None,
    password: Password | None = None,
    demo: bool = False,
    **options: Any,
) -> Run:
    """Have a model carry out a task. `options` are those of `macwright do`, such as `max_steps`."""
    from macwright.agent.runner import run_task  # It loads the desktop tools, which `call` may not need.

    flags = {"agent_model": model, "agent_base_url": base_url, "demo": demo}
    if isinstance(apps, str):
        apps = [apps]
    return _to_run(run_task(task, apps, flags, options, UserPrompts(approve, password)))


def replay(
    trace: str | os.PathLike[str],
    *,
    patience: float = 10,
    approve: Approve | None = None,
    password: Password | None = None,
) -> Run:
    """Repeat a run without a model, waiting up to `patience` seconds for each element."""
    from macwright.agent.runner import replay_trace

    return _to_run(replay_trace(os.fspath(trace), patience, UserPrompts(approve, password)))


def _to_run(trace: Trace) -> Run:
    folder = user_trace_store().folder / trace.id
    return Run(trace.id, trace.status, trace.message, len(trace.steps), trace.tokens, folder)
