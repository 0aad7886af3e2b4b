"""Calling tools from a command, with a progress bar and a prompt for approval."""

import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from macwright.app import App, open_app
from macwright.core.context import Progress
from macwright.core.results import DataT, Result
from macwright.core.tool import Tool

if TYPE_CHECKING:
    import rich.progress


@dataclass(frozen=True)
class ToolRunner:
    """Calls tools for a command. Given a tool itself and not its name, the result is typed."""

    app: App

    def run(self, tool: Tool[Any, DataT] | str, arguments: Mapping[str, Any]) -> Result[DataT]:
        return self.app.run(tool, arguments, progress=progress_bar)

    def data(self, tool: Tool[Any, DataT] | str, /, **arguments: Any) -> DataT:
        return self.run(tool, arguments).data


@contextmanager
def open_runner(
    flags: Mapping[str, Any], *, native: bool = False, only_tool: str | None = None
) -> Iterator[ToolRunner]:
    """Start macwright with a command's flags. The other arguments are as for `open_app`."""
    with open_app(flags, demo=flags.get("demo", False), native=native, only_tool=only_tool) as app:
        yield ToolRunner(app)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Give a callback that draws a bar on stderr for each thing being done, if that is a terminal."""
    bar: rich.progress.Progress | None = None
    tasks: dict[str, rich.progress.TaskID] = {}
    drawing = threading.Lock()  # Several sources of one search may be indexing.

    def show(done: float, total: float, doing: str) -> None:
        nonlocal bar
        with drawing:
            if bar is None:
                from rich.console import Console
                from rich.progress import Progress as Bar

                bar = cleanup.enter_context(
                    Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
                )
            if doing not in tasks:
                tasks[doing] = bar.add_task(doing)
            bar.update(tasks[doing], completed=done, total=total)

    with ExitStack() as cleanup:
        yield show if sys.stderr.isatty() else _ignore_progress


def _ignore_progress(_done: float, _total: float, _doing: str) -> None:
    pass
