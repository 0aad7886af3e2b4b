"""`do`, `replay` and `trace`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from macwright.cli import options

if TYPE_CHECKING:
    from macwright.agent.runner import Attendant
    from macwright.agent.trace import Trace

_INTERRUPTED = 130


@click.command()
@click.argument("task")
@click.option("--model", metavar="PROVIDER:NAME", help="The provider is anthropic, openai, gemini or ollama.")
@click.option("--base-url", metavar="URL", help="Another server that speaks the provider's protocol.")
@click.option("--app", "apps", metavar="NAME", multiple=True, help="An app that it may use. Repeatable.")
@click.option("--sight", metavar="HOW", help="hybrid (the default), text (no pictures) or tree (nor OCR).")
@click.option("--min-confidence", type=float, help="Below this it does not act. By default 0.6.")
@click.option("--samples", type=int, help="Ask this often for a point, and take the median.")
@click.option("--max-steps", type=int, help="By default 40.")
@click.option("--max-seconds", type=float, help="By default 600.")
@click.option("--max-tokens", type=int, help="By default 500,000.")
@options.demo
@options.as_json
def do(
    task: str,
    model: str | None,
    base_url: str | None,
    apps: tuple[str, ...],
    demo: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Have a model carry out a task, given in plain words.

    It asks before it uses an app that you did not name, and before a recipe sends or deletes. It cannot tell
    what a click will do: within those apps it can do whatever you can. Ctrl-C stops it.
    """
    from macwright.agent.runner import run_task

    flags = {"agent_model": model, "agent_base_url": base_url, "demo": demo}
    _attend(lambda attendant: run_task(task, apps, flags, given, attendant), as_json)


@click.command()
@click.argument("trace")
@click.option("--patience", default=10.0, show_default=True, help="Seconds to wait for each element.")
@options.as_json
def replay(trace: str, patience: float, as_json: bool) -> None:
    """Repeat a run without a model, up to the first real difference. TRACE is an id, `last`, or a path."""
    from macwright.agent.runner import replay_trace

    _attend(lambda attendant: replay_trace(trace, patience, attendant), as_json)


def _attend(run: Callable[["Attendant"], "Trace"], as_json: bool) -> None:
    from macwright.agent.runner import Attendant
    from macwright.cli.views.agent import LiveView

    view = LiveView(as_json=as_json)
    try:
        trace = run(Attendant(on_start=view.start, on_step=view.step))
    except KeyboardInterrupt:
        view.end()
        click.get_current_context().exit(_INTERRUPTED)
    view.end()
    click.get_current_context().exit(0 if trace.status == "done" else 1)


@click.group()
def trace() -> None:
    """Look at what runs of `do` and `replay` did."""


@trace.command("list")
@click.option("--failed", is_flag=True, help="Only those that did not end as done.")
@click.option("-n", "--limit", type=click.IntRange(1, 10**9), default=20, show_default=True, help="How many.")
@options.as_json
def list_traces(failed: bool, limit: int, as_json: bool) -> None:
    """List the latest runs, newest first."""
    from itertools import islice

    from macwright.agent.runner import own_traces
    from macwright.cli.output import show_json
    from macwright.cli.views.agent import readable_traces, show_traces, summary

    every = readable_traces(own_traces())
    found = list(islice((each for each in every if not failed or each.status != "done"), limit))
    if as_json:
        show_json({"traces": [summary(each) for each in found]})
    else:
        show_traces(found)


@trace.command("open")
@click.argument("trace")
@click.option("-o", "--output", metavar="FILE", help="Write the page here, and do not open it.")
def open_trace(trace: str, output: str | None) -> None:
    """Open a run in the browser, as one self-contained page. TRACE is an id, `last`, or a path."""
    import os
    import webbrowser

    from macwright.agent.runner import own_traces
    from macwright.agent.trace import load_trace
    from macwright.agent.trace_html import render
    from macwright.core.files import expand_home, open_private

    found = own_traces().locate(trace)
    page = render(load_trace(found), found.parent)
    path = expand_home(output).absolute() if output else found.with_name("trace.html")
    with open(path, "x" if output else "w", encoding="utf-8", errors="replace", opener=open_private) as file:
        file.write(page)
    click.echo(os.fspath(path))
    if not output:
        webbrowser.open(path.absolute().as_uri())
