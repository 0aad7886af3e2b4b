"""How runs look on a terminal."""

from collections.abc import Iterator, Sequence

import click
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from macwright.agent.runner import own_traces
from macwright.agent.trace import Step, Trace, Traces, load_trace
from macwright.cli.output import show_json
from macwright.cli.views.console import console, literal, show_table, status
from macwright.core.errors import ToolError
from macwright.core.results import Json, compact_json
from macwright.core.text import one_line, printable


class LiveView:
    """Steps go to stderr as they happen, and the ending to stdout."""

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
        warning += "" if trace.apps else " Recipes that fit the task run unasked, unless they send or delete."
        self._out.print(literal(warning, "yellow"))

    def step(self, step: Step) -> None:
        title = literal(f"{step.number:>2}. {one_line(step.summary(), 200)} ", "bold")
        self._out.print(Text.assemble(title, status(step.outcome)))
        result = step.result
        changed = "; ".join(result.get("changed", ())[:3])
        told = (
            result.get("cause") or changed or (compact_json(result["result"]) if "result" in result else "")
        )
        for line, style in ((step.decision.reasoning if step.decision else "", "dim"), (told, "")):
            if line:
                self._out.print(Padding.indent(literal(one_line(line, 200), style), 4))

    def end(self) -> None:
        if (trace := self._trace) is None:
            return
        if self._as_json:
            show_json(summary(load_trace(own_traces().folder / trace.id)))
            return
        console().print(Text.assemble(status(trace.status), literal(f": {trace.message}")))
        self._out.print(literal(f"macwright trace open {trace.id}", "dim"))


def readable_traces(traces: Traces) -> Iterator[Trace]:
    for folder in traces.newest_first():
        try:
            yield load_trace(folder)
        except ToolError as error:
            click.echo(printable(error.cause), err=True)


def summary(trace: Trace) -> Json:
    facts = trace.model_dump(include={"id", "started", "task", "model", "replay_of", "status", "message"})
    last = {"last_step": trace.steps[-1].id} if trace.steps else {}
    folder = str(own_traces().folder / trace.id)
    return {**facts, "steps": len(trace.steps), **last, "tokens": trace.tokens, "trace": folder}


def show_traces(traces: Sequence[Trace]) -> None:
    if not traces:
        console().print("There are no such runs.")
        return
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for trace in traces:
        about = literal(one_line(("Replay: " if trace.replay_of else "") + trace.task, 100))
        if trace.status != "done":
            about += literal(f"\n{one_line(trace.message, 200)}", "dim")
        table.add_row(literal(trace.id, "bold"), status(trace.status), about)
    show_table(table)
