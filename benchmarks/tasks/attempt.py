"""One attempt at one task: a new desktop, the calls that are made on it, and the check."""

import json
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from benchmarks.startup import MACWRIGHT
from benchmarks.tasks.apps import PAGES, App, configure
from benchmarks.tasks.files import read_files, write_files
from benchmarks.tasks.score import Score
from benchmarks.tasks.task import Facts, Task, Verdict, judge
from tests.toolsets.desktop.linux_desktop import Session, desktop_session, serve_pages

_SECONDS_TO_OPEN = 180
_SECONDS_TO_SETTLE = 3


class Attempt:
    def __init__(self, task: Task, session: Session, requests: Sequence[Mapping[str, Any]]) -> None:
        self.task = task
        self.folder = session.folder / "Documents"
        self.wording = task.wording.format(folder=self.folder)
        self.score = Score(task.name)
        self._session = session
        self._requests = requests
        write_files(self.folder, task.files)
        self._before = self._facts()

    def run(
        self, *arguments: str, stdin: str = "", home: str = "solver", inherited: Mapping[str, str] = {}
    ) -> subprocess.CompletedProcess[str]:
        """Run macwright on this desktop, at default settings and away from any terminal."""
        folder = str(self._session.folder / f".{home}")
        return subprocess.run(
            [MACWRIGHT, *arguments],
            env={**inherited, **self._session.environment, "MACWRIGHT_HOME": folder},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            start_new_session=True,
        )

    def call(self, tool: str, arguments: str) -> subprocess.CompletedProcess[str]:
        """Run `macwright call`, and count it."""
        ended = self.run("call", tool, "-", stdin=arguments)
        self.score.count_call(tool, arguments, ended.stdout + ended.stderr)
        return ended

    def verdict(self) -> Verdict:
        return judge(self.task, self._before, self._facts())

    def finish(self) -> Score:
        time.sleep(_SECONDS_TO_SETTLE)  # A request or a save may be under way, and it may be a wrong one.
        verdict = self.verdict()
        self.score.solved = verdict.solved
        self.score.missing = verdict.missing
        self.score.wrong = verdict.wrong
        return self.score

    def wait_for(self, app: App) -> None:
        """In a home of its own, so that the solver inherits no refs and no earlier observation."""
        deadline = time.monotonic() + _SECONDS_TO_OPEN
        still = json.dumps({"app": app.name, "window": app.title})
        while (ended := self.run("call", "desktop_wait", still, home="setup")).returncode:
            if time.monotonic() > deadline:
                raise RuntimeError(f"{app.name} did not show {app.title}: {ended.stdout}{ended.stderr}")
            time.sleep(1)

    def _facts(self) -> Facts:
        facts: dict[str, object] = {**read_files(self.folder)}
        seen: Counter[str] = Counter()
        for request in self._requests:
            key = f"request {request['action']}"
            seen[key] += 1
            facts[key if seen[key] == 1 else f"{key}, number {seen[key]}"] = request["value"]
        return facts


@contextmanager
def start(task: Task) -> Iterator[Attempt]:
    with desktop_session() as session, serve_pages(PAGES) as site, ExitStack() as running:
        configure(session)
        attempt = Attempt(task, session, site.log)
        for app in task.apps:
            running.enter_context(app.running(session, attempt.folder, site.url))
            attempt.wait_for(app)
        yield attempt
