"""The agent loop on real apps, with a scripted model: whether replays hold, and what a step costs."""

import argparse
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from statistics import median
from typing import Any, NamedTuple

import macwright
from macwright.agent.trace import load_trace
from macwright.app import App, open_app
from macwright.gui.observe.outline_format import parse_outline
from tests.agent.scripted_model import decide, scripted_model
from tests.support import eventually
from tests.toolsets.desktop.linux_desktop import desktop_session, serve_pages

SCREEN = 1280, 800
ROUNDS = 5
MIN_REPLAY_SUCCESS = 0.95
MAX_STEP_RATIO = 1.2


class Task(NamedTuple):
    name: str
    app: str
    opened: Callable[[], AbstractContextManager[Any]]
    first_words: str
    script: list[Any]
    is_done: Callable[[], bool]
    """Asks the app itself, so as not to trust the replay's status."""


class Bench:
    """Records a task on a newly opened app, and replays it."""

    def __init__(self, app: App, model: Any) -> None:
        self.app = app
        self.model = model

    def call(self, tool: str, **arguments: Any) -> Any:
        return self.app.run(f"desktop_{tool}", arguments).data

    @contextmanager
    def fresh(self, task: Task) -> Iterator[list[int]]:
        with task.opened():
            self.call("wait", text=task.first_words, app=task.app, timeout=60)
            self.call("wait", app=task.app)
            yield self.frame()
        eventually(lambda: not self.call("list_apps")["apps"])

    def frame(self) -> list[int]:
        return self.call("list_apps")["apps"][0]["windows"][0]["frame"]

    def record(self, task: Task) -> macwright.Run:
        with self.fresh(task):
            self.model.script[:] = task.script
            run = macwright.do(task.name, model="openai:scripted", base_url=self.model.url, apps=[task.app])
            assert run.ok, run.message
            assert task.is_done()
        return run

    def replay(self, task: Task, run: macwright.Run, rng: random.Random) -> tuple[bool, bool]:
        """Replay in a window of random size and position. Return whether it worked, and had to enlarge it."""
        with self.fresh(task) as (_, _, *size):
            size = [
                min(round(side * rng.uniform(0.7, 1.4)), most - 60)
                for side, most in zip(size, SCREEN, strict=True)
            ]
            self.call("window", action="resize", app=task.app, to=size)
            size = self.frame()[2:]
            corner = [rng.randint(30, max(30, most - side)) for side, most in zip(size, SCREEN, strict=True)]
            self.call("window", action="move", app=task.app, to=corner)
            again = macwright.replay(run.id, patience=4)
            if not again.ok:
                print(f"{task.name}, at {corner + size}: {again.message}", file=sys.stderr)
            return task.is_done() and again.ok, self.frame()[2:] != size

    def bare_seconds(self, task: Task, run: macwright.Run) -> float:
        """Time the same actions as bare tool calls, each after a plain observation."""
        with self.fresh(task):
            began = time.monotonic()
            for step in load_trace(run.trace).steps[:-1]:
                elements = parse_outline(self.call("observe", app=task.app)["outline"])
                ref = next(each.ref for each in elements if step.decision.target in each.line)
                typed = {"text": step.decision.text, "replace": step.place.role == "field"}
                self.call(step.decision.action, ref=ref, **(typed if step.decision.action == "type" else {}))
            seconds = time.monotonic() - began
            assert task.is_done()
        return seconds


def tasks(bench: Bench, session: Any, site: Any) -> list[Task]:
    def posted(*expected: Any) -> bool:
        log = site.log.copy()
        site.log.clear()
        return log == list(expected)

    def saved() -> bool:
        path = session.folder / "note.txt"
        is_saved = path.exists() and path.read_text(encoding="utf-8") == "Milk\nEggs"
        path.unlink(missing_ok=True)
        return is_saved

    def at_the_field(_asked: Any) -> Any:
        elements = parse_outline(bench.call("observe", positions=True)["outline"])
        label = next(each for each in elements if "Guest" in each.name).frame
        left, top, across, down = bench.frame()
        x, y = label.at(1, 0.5)
        return decide(
            "type", text="Ann", normalized_x=(x + 60 - left) / across, normalized_y=(y - top) / down
        )

    booking = {
        "guest": "Zoë",
        "secret": "hunter2hunter2",
        "seating": "Indoors",
        "news": "on",
        "notes": "A cake",
    }
    return [
        Task(
            "A sum in Galculator",
            "galculator",
            lambda: session.running("galculator"),
            "sqrt",
            [*(decide("click", on=f'switch "{key}"') for key in "125*38="), decide("done", target="4750")],
            lambda: '="4750"' in bench.call("observe")["outline"],
        ),
        Task(
            "A form in Chromium",
            "chromium",
            lambda: session.chromium(f"{site.url}/form.html"),
            "Reserve",
            [
                decide("type", on='field "Guest name"', text="Zoë"),
                decide("click", on='check_box "Send me news"'),
                decide("type", on='text_area "Any wishes"', text="A cake"),
                decide("click", on='button "Reserve"'),
                decide("done", target="Thank you"),
            ],
            lambda: posted(booking),
        ),
        Task(
            "Saving a file in Mousepad",
            "mousepad",
            lambda: session.running("mousepad", "--disable-server"),
            "File",
            [
                decide("type", on="text_area", text="Milk\nEggs"),
                decide("click", text="File > Save As"),
                decide("type", text=str(session.folder / "note.txt")),
                decide("key", text="enter"),
                decide("wait"),
                decide("done", target="note.txt"),
            ],
            saved,
        ),
        Task(
            "A centred form, by pixels alone",
            "chromium",
            lambda: session.chromium(f"{site.url}/sign_in.html", accessible=False, size="620,260"),
            "Guest",
            [at_the_field, decide("key", text="enter"), decide("done", target="Thank you")],
            lambda: posted("Ann"),
        ),
    ]


def measure_replays(bench: Bench, every: list[Task], seeds: range) -> bool:
    print("| Replay | Worked | Had to enlarge the window |\n|---|---|---|")
    worked = 0
    for task in every:
        run = bench.record(task)
        results = [bench.replay(task, run, random.Random(f"{task.name}{seed}")) for seed in seeds]
        successes, enlarged = map(sum, zip(*results, strict=True))
        print(f"| {task.name} | {successes} of {len(seeds)} | {enlarged} |", flush=True)
        worked += successes
    share = worked / len(every) / len(seeds)
    print(f"{share:.1%} worked. The target is {MIN_REPLAY_SUCCESS:.0%}.\n")
    return share >= MIN_REPLAY_SUCCESS


def measure_steps(bench: Bench, every: list[Task]) -> bool:
    print("| A step | Loop | Bare calls | Ratio | Target |\n|---|---|---|---|---|")
    ratios = []
    for task in every:
        ours = []
        bare = []
        for _ in range(ROUNDS):
            run = bench.record(task)
            ours.append(sum(step.seconds for step in load_trace(run.trace).steps[:-1]) / (run.steps - 1))
            bare.append(bench.bare_seconds(task, run) / (run.steps - 1))
        ratios.append(median(ours) / median(bare))
        times = " | ".join(f"{1000 * median(each):.0f} ms" for each in (ours, bare))
        print(f"| {task.name} | {times} | {ratios[-1]:.2f} | ≤ {MAX_STEP_RATIO} |", flush=True)
    return max(ratios) <= MAX_STEP_RATIO


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=10, help="replays of each task")
    options = parser.parse_args()
    with desktop_session() as session, serve_pages() as site, scripted_model() as model:
        os.environ.update(session.environment, MACWRIGHT_HOME=str(session.folder / "macwright"))
        with open_app({}) as app:
            bench = Bench(app, model)
            every = tasks(bench, session, site)
            seeds = range(options.first_seed, options.first_seed + options.count)
            return int(not all([measure_replays(bench, every, seeds), measure_steps(bench, every[:2])]))


if __name__ == "__main__":
    sys.exit(main())
