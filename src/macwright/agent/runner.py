"""Starting a run or a replay, for the command line and for Python."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from macwright.agent.options import Options
from macwright.agent.providers import connect
from macwright.agent.replay import Replay
from macwright.agent.run_context import RunContext
from macwright.agent.trace import Step, Trace, Traces, load_trace
from macwright.agent.user_prompts import UserPrompts
from macwright.app import App, load_settings, open_app
from macwright.approval_prompt import prompt_for_password
from macwright.core.arguments import validated
from macwright.core.errors import ToolError
from macwright.core.folders import Folders

_MAX_TASK_CHARS = 20_000


@dataclass(frozen=True)
class Attendant:
    """How to reach the person, and keep them told. By default they are asked on the terminal."""

    approve: Callable[[str], bool] | None = None
    password: Callable[[str], str] | None = None
    on_start: Callable[[Trace], None] = lambda _trace: None
    on_step: Callable[[Step], None] = lambda _step: None

    def person(self, app: App) -> UserPrompts:
        return UserPrompts(self.approve or app.ask, self.password or prompt_for_password)


def own_traces() -> Traces:
    """Also under `--demo`, whose own folder does not outlast it."""
    return Traces(Folders.find(os.environ).state)


def run_task(
    task: str, apps: Sequence[str], flags: Mapping[str, Any], given: Mapping[str, Any], attendant: Attendant
) -> Trace:
    options = validated(Options, given)
    if not 0 < len(task.strip()) <= _MAX_TASK_CHARS or not all(app.strip() for app in apps):
        cause = f"The task or an app's name is blank, or the task is over {_MAX_TASK_CHARS:,} characters."
        raise ToolError("invalid_argument", cause, "Say in a few sentences what should be done.")
    settings = load_settings(flags)
    if not settings.agent_model:
        remedy = "Give `--model PROVIDER:NAME`, or set `agent_model`."
        raise ToolError("invalid_argument", "No model is chosen.", remedy)
    connection = connect(settings.agent_model, settings.agent_base_url)
    from macwright.agent.loop import Loop  # Only now is the extra known to be there.
    from macwright.agent.model import open_model

    trace = Trace(task=task.strip(), model=settings.agent_model, demo=bool(flags.get("demo")))
    trace.apps = [app.strip() for app in apps]
    with (
        _session(trace, attendant, may_read_pixels=options.sight != "tree") as session,
        open_model(connection) as model,
    ):
        Loop(session, model, options).run()
    return trace


def replay_trace(wanted: str, patience: float, attendant: Attendant) -> Trace:
    if not 0 <= patience <= 3600:
        raise ToolError("invalid_argument", f"The patience is {patience}.", "Give 0 to 3600 seconds.")
    original = load_trace(own_traces().locate(wanted))
    if original.replay_of:  # A replay's own trace may have stopped short, and has no proof to check.
        original = load_trace(own_traces().locate(original.replay_of))
    trace = Trace(task=original.task, replay_of=original.id, demo=original.demo, apps=original.apps)
    with _session(trace, attendant) as session:
        Replay(session, original, patience).run()
    return trace


@contextmanager
def _session(trace: Trace, attendant: Attendant, *, may_read_pixels: bool = True) -> Iterator[RunContext]:
    outward = load_settings({}).outward
    # `allow` is for clients that ask by themselves, unlike this one. No password may reach the journal.
    flags = {"outward": "ask" if outward == "allow" else None, "journal_text": False}
    with open_app(flags, demo=trace.demo, native=True) as app:
        person = attendant.person(app)
        session = RunContext(
            app, trace, own_traces(), person, attendant.on_step, may_read_pixels=may_read_pixels
        )
        with session.conducted():
            attendant.on_start(trace)
            yield session
