"""The commands `do`, `replay` and `trace`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from macwright.cli import options

if TYPE_CHECKING:
    from macwright.agent.trace import Trace
    from macwright.agent.user_prompts import UserPrompts

_EXIT_INTERRUPTED = 130


@click.command()
@click.argument("task")
@click.option("--model", metavar="PROVIDER:NAME", help="The provider is anthropic, openai, gemini or ollama.")
@click.option("--base-url", metavar="URL", help="Another server that speaks the provider's protocol.")
@click.option("--app", "apps", metavar="NAME", multiple=True, help="An app that it may use. Repeatable.")
@click.option(
    "--sight", metavar="HOW", help="hybrid (the default), text (no pictures) or tree (no pictures or OCR)."
)
@click.option("--min-confidence", type=float, help="Do not act on less confidence. By default 0.6.")
@click.option("--samples", type=int, help="Ask for a point this many times, and use the median.")
@click.option("--max-steps", type=int, help="Stop after this many steps. By default 40.")
@click.option("--max-seconds", type=float, help="Stop after this long. By default 600.")
@click.option("--max-tokens", type=int, help="Stop after this many tokens. By default 500,000.")
@click.option(
    "--context-tokens", type=int, help="Fit each prompt in this context. For ollama, by default 4096."
)
@options.demo
@options.as_json
def do(
    task: str,
    model: str | None,
    base_url: str | None,
    apps: tuple[str, ...],
    demo: bool,
    as_json: bool,
    **run_options: Any,
) -> None:
    """Have a model carry out a task, given in plain words.

    It asks before it uses an app that you did not name, and before a recipe sends or deletes. It cannot tell
    what a click will do: within those apps it can do whatever you can. Ctrl-C stops it.
    """
    from macwright.agent.runner import run_task

    flags = {"agent_model": model, "agent_base_url": base_url, "demo": demo}
    _run_and_exit(lambda prompts: run_task(task, apps, flags, run_options, prompts), as_json)


@click.command()
@click.argument("trace")
@click.option("--patience", default=10.0, show_default=True, help="Seconds to wait for each element.")
@options.as_json
def replay(trace: str, patience: float, as_json: bool) -> None:
    """Repeat a run without a model, up to the first real difference. TRACE is an id, `last`, or a path."""
    from macwright.agent.runner import replay_trace

    _run_and_exit(lambda prompts: replay_trace(trace, patience, prompts), as_json)


def _run_and_exit(run: Callable[["UserPrompts"], "Trace"], as_json: bool) -> None:
    """Show a run's steps as they happen, and exit with 0 only if it ends as `done`."""
    from macwright.agent.user_prompts import UserPrompts
    from macwright.cli.views.agent import LiveView

    view = LiveView(as_json=as_json)
    try:
        trace = run(UserPrompts(on_start=view.start, on_step=view.step))
    except KeyboardInterrupt:
        view.end()
        click.get_current_context().exit(_EXIT_INTERRUPTED)
    view.end()
    click.get_current_context().exit(0 if trace.status == "done" else 1)


@click.group()
def trace() -> None:
    """List and open the records of `do` and `replay`."""


@trace.command("list")
@click.option("--failed", is_flag=True, help="Only runs that did not end as done.")
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1, 10**9),
    default=20,
    show_default=True,
    help="How many runs to list.",
)
@options.as_json
def list_traces(failed: bool, limit: int, as_json: bool) -> None:
    """List the latest runs, newest first."""
    from itertools import islice

    from macwright.agent.trace import user_trace_store
    from macwright.cli.output import show_json
    from macwright.cli.views.agent import readable_traces, show_traces, summarize

    traces = readable_traces(user_trace_store())
    if failed:
        traces = (each for each in traces if each.status != "done")
    found = list(islice(traces, limit))
    if as_json:
        show_json({"traces": [summarize(each) for each in found]})
    else:
        show_traces(found)


@trace.command("open")
@click.argument("trace")
@click.option("-o", "--output", metavar="FILE", help="Write the page here, and do not open it.")
def open_trace(trace: str, output: str | None) -> None:
    """Open a run in the browser, as one self-contained page. TRACE is an id, `last`, or a path."""
    import os
    import webbrowser

    from macwright.agent.trace import load_trace, user_trace_store
    from macwright.agent.trace_html import render_trace
    from macwright.core.files import expand_home, open_private

    trace_file = user_trace_store().locate(trace)
    page = render_trace(load_trace(trace_file), trace_file.parent)
    if output:
        path = expand_home(output).absolute()
        mode = "x"  # Never overwrite a file of the user's.
    else:
        path = trace_file.with_name("trace.html")
        mode = "w"
    with open(path, mode, encoding="utf-8", errors="replace", opener=open_private) as file:
        file.write(page)
    click.echo(os.fspath(path))
    if not output:
        webbrowser.open(path.absolute().as_uri())
