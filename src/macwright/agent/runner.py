"""Starting a run or a replay, for the command line and for Python."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from macwright.agent.context_window import read_chars
from macwright.agent.options import RunOptions
from macwright.agent.providers import connect
from macwright.agent.replay import Replay
from macwright.agent.run_context import RunContext
from macwright.agent.trace import Trace, load_trace, user_trace_store
from macwright.agent.user_prompts import UserPrompts
from macwright.app import load_settings, open_app
from macwright.approval_prompt import prompt_for_password
from macwright.core.arguments import validated
from macwright.core.errors import ToolError
from macwright.core.settings import Settings

_MAX_TASK_CHARS = 20_000
_MAX_PATIENCE_SECONDS = 3600


def run_task(
    task: str,
    apps: Sequence[str],
    flags: Mapping[str, Any],
    given_options: Mapping[str, Any],
    prompts: UserPrompts,
) -> Trace:
    """Have a model carry out a task. Bad input raises ToolError. A later failure is the trace's status."""
    options = validated(RunOptions, given_options)
    task = task.strip()
    apps = [app.strip() for app in apps]
    if not 0 < len(task) <= _MAX_TASK_CHARS or not all(apps):
        cause = f"The task or an app's name is blank, or the task is over {_MAX_TASK_CHARS:,} characters."
        raise ToolError("invalid_argument", cause, "Say in a few sentences what should be done.")
    settings = load_settings(flags)
    if not settings.agent_model:
        remedy = "Give `--model PROVIDER:NAME`, or set `agent_model`."
        raise ToolError("invalid_argument", "No model is chosen.", remedy)
    connection = connect(settings.agent_model, settings.agent_base_url)
    from macwright.agent.loop import Loop  # Only now is the `agent` extra known to be installed.
    from macwright.agent.model import open_model

    options = options.model_copy(
        update={"context_tokens": options.context_tokens or connection.context_tokens}
    )
    trace = Trace(task=task, model=settings.agent_model, demo=bool(flags.get("demo")), apps=apps)
    trace.read_chars = read_chars(options.context_tokens)
    with (
        _open_run(trace, settings, prompts, may_use_ocr=options.sight != "tree") as context,
        open_model(connection) as model,
    ):
        Loop(context, model, options).run()
    return trace


def replay_trace(id_or_path: str, patience: float, prompts: UserPrompts) -> Trace:
    """Repeat a recorded run without a model, and return the replay's own trace."""
    if not 0 <= patience <= _MAX_PATIENCE_SECONDS:
        remedy = f"Give 0 to {_MAX_PATIENCE_SECONDS} seconds to wait for each element."
        raise ToolError("invalid_argument", f"`patience` is {patience}, which is out of range.", remedy)
    store = user_trace_store()
    original = load_trace(store.locate(id_or_path))
    if original.replay_of:  # A replay's own trace may have stopped short, and has no proof to check.
        original = load_trace(store.locate(original.replay_of))
    trace = Trace(task=original.task, replay_of=original.id, demo=original.demo, apps=original.apps)
    trace.read_chars = original.read_chars
    with _open_run(trace, load_settings({}), prompts) as context:
        Replay(context, original, patience).run()
    return trace


@contextmanager
def _open_run(
    trace: Trace, settings: Settings, prompts: UserPrompts, *, may_use_ocr: bool = True
) -> Iterator[RunContext]:
    overrides: dict[str, Any] = {"journal_text": False}  # No password may reach the journal.
    if settings.outward == "allow":  # That is meant for MCP clients that do the asking themselves.
        overrides["outward"] = "ask"
    with open_app(overrides, demo=trace.demo, native=True) as app:
        prompts = replace(
            prompts, approve=prompts.approve or app.ask, password=prompts.password or prompt_for_password
        )
        context = RunContext(app, trace, user_trace_store(), prompts, may_use_ocr=may_use_ocr)
        with context.record_run():
            prompts.on_start(trace)
            yield context
