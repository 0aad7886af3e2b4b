"""Showing runs and lists of traces on a terminal."""

from collections.abc import Iterator, Sequence

import click
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from macwright.agent.trace import Step, Trace, TraceStore, load_trace, user_trace_store
from macwright.cli.output import show_json
from macwright.cli.views.console import console, literal, show_table, status
from macwright.core.errors import ToolError
from macwright.core.results import Json, compact_json
from macwright.core.text import one_line, printable

_LINE_CHARS = 200
_TASK_CHARS = 100
_CHANGES_SHOWN = 3


class LiveView:
    """Shows a run: its steps on stderr as they happen, and how it ended on stdout."""

    def __init__(self, *, as_json: bool) -> None:
        self._as_json = as_json
        self._trace: Trace | None = None
        self._out = console(stderr=True)

    def start(self, trace: Trace) -> None:
        self._trace = trace
        apps = ", ".join(trace.apps) or "the apps that you approve"
        warning = (
            f"A click can send or delete, and is not asked about. Input goes only to {apps}. Ctrl-C stops."
        )
        if not trace.apps:
            warning += " Recipes that fit the task run unasked, unless they send or delete."
        self._out.print(literal(warning, "yellow"))

    def step(self, step: Step) -> None:
        title = literal(f"{step.number:>2}. {one_line(step.summary(), _LINE_CHARS)} ", "bold")
        self._out.print(Text.assemble(title, status(step.outcome)))
        if step.decision:
            self._show_detail(step.decision.reasoning, "dim")
        self._show_detail(_describe_result(step.result))

    def _show_detail(self, text: str, style: str = "") -> None:
        if text:
            self._out.print(Padding.indent(literal(one_line(text, _LINE_CHARS), style), 4))

    def end(self) -> None:
        trace = self._trace
        if trace is None:
            return
        if self._as_json:
            # Read back from disk, where its secrets are redacted.
            show_json(summarize(load_trace(user_trace_store().folder / trace.id)))
            return
        console().print(Text.assemble(status(trace.status), literal(f": {trace.message}")))
        self._out.print(literal(f"macwright trace open {trace.id}", "dim"))


def readable_traces(store: TraceStore) -> Iterator[Trace]:
    """Each trace, newest first. One that cannot be read is reported on stderr and skipped."""
    for folder in store.newest_first():
        try:
            yield load_trace(folder)
        except ToolError as error:
            click.echo(printable(error.cause), err=True)


def summarize(trace: Trace) -> Json:
    """What `--json` prints for a run."""
    summary = trace.model_dump(include={"id", "started", "task", "model", "replay_of", "status", "message"})
    summary["steps"] = len(trace.steps)
    if trace.steps:
        summary["last_step"] = trace.steps[-1].id
    summary["tokens"] = trace.tokens
    summary["trace"] = str(user_trace_store().folder / trace.id)
    return summary


def show_traces(traces: Sequence[Trace]) -> None:
    if not traces:
        console().print("There are no such runs.")
        return
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for trace in traces:
        task = f"Replay: {trace.task}" if trace.replay_of else trace.task
        about = literal(one_line(task, _TASK_CHARS))
        if trace.status != "done":
            about += literal(f"\n{one_line(trace.message, _LINE_CHARS)}", "dim")
        table.add_row(literal(trace.id, "bold"), status(trace.status), about)
    show_table(table)


def _describe_result(result: Json) -> str:
    """Why a step failed, else what it changed, else what its recipe returned."""
    if description := result.get("cause") or "; ".join(result.get("changed", ())[:_CHANGES_SHOWN]):
        return description
    return compact_json(result["result"]) if "result" in result else ""
