"""Running calls for a person at a terminal: with a progress bar, and their approval where it is needed."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from macwright.app import App, open_app
from macwright.core.context import Progress
from macwright.core.results import Json, Result

if TYPE_CHECKING:
    import rich.progress


@dataclass(frozen=True)
class ToolRunner:
    app: App

    def run(self, name: str, arguments: Mapping[str, Any]) -> Result:
        return self.app.run(name, arguments, progress=progress_bar)

    def data(self, name: str, /, **arguments: Any) -> Json:
        return cast(Json, self.run(name, arguments).data)


@contextmanager
def open_runner(flags: Mapping[str, Any]) -> Iterator[ToolRunner]:
    with open_app(flags, demo=flags.get("demo", False)) as app:
        yield ToolRunner(app)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr, if that is a terminal. It appears only once there is progress to show."""
    bar: rich.progress.Progress | None = None

    def show(done: float, total: float, doing: str) -> None:
        nonlocal bar
        if bar is None:
            from rich.console import Console
            from rich.progress import Progress as Bar

            bar = cleanup.enter_context(
                Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
            )
            bar.add_task(doing)
        bar.update(bar.task_ids[0], completed=done, total=total)

    with ExitStack() as cleanup:
        yield show if sys.stderr.isatty() else lambda _done, _total, _doing: None
