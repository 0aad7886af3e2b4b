import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.client import Server
from benchmarks.miniwob.page import Page, StuckError
from benchmarks.miniwob.policies import POLICIES
from benchmarks.miniwob.site import Site
from benchmarks.startup import MACWRIGHT
from tests.toolsets.desktop.linux_desktop import desktop_session

TASKS = Path(__file__).with_name("tasks.txt").read_text(encoding="utf-8").split()
FOR_A_MODEL = "Do what the instruction at the top of the page says, once. The page will not confirm it."

Solver = Callable[[str], str | None]
"""Attempts the task that is on the screen, and tells of any trouble."""


@contextmanager
def by_policy(options: argparse.Namespace, environment: dict[str, str]) -> Iterator[Solver]:
    def solve(task: str) -> str | None:
        try:
            POLICIES[task](Page(server, verbose=options.verbose))
        except (StuckError, IndexError, ValueError) as error:
            return repr(error)
        return None

    with Server([MACWRIGHT, "serve"], environment) as server:
        yield solve


@contextmanager
def by_model(options: argparse.Namespace, environment: dict[str, str]) -> Iterator[Solver]:
    command = [MACWRIGHT, "do", FOR_A_MODEL, "--app", "chromium", "--json", "--model", options.model]
    command += ["--sight", options.sight, "--max-steps", str(options.max_steps)]
    command += ["--base-url", options.base_url] if options.base_url else []

    def solve(_task: str) -> str | None:
        # Away from the terminal, so that nobody is asked for help.
        ended = subprocess.run(
            command,
            env={**os.environ, **environment},
            stdout=subprocess.PIPE,
            stderr=None if options.verbose else subprocess.DEVNULL,
            start_new_session=True,
        )
        run = json.loads(ended.stdout)
        if run.get("status", "failed") == "failed":  # A wrong key or a dead server is not the model's score.
            sys.exit(run.get("message") or f"{run['cause']} {run['remedy']}")
        return None if run["status"] in ("done", "unconfirmed") else f"{run['status']}: {run['message']}"

    yield solve


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="MiniWoB++ through the desktop tools.")
    parser.add_argument("html", type=Path, help="the folder miniwob/html of PyPI's miniwob")
    parser.add_argument("--accessibility", choices=("on", "off"), default="on")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(10))
    parser.add_argument("--tasks", nargs="+", default=TASKS)
    parser.add_argument(
        "--model", metavar="PROVIDER:NAME", help="use `macwright do`, not the scripted policies"
    )
    parser.add_argument("--base-url")
    parser.add_argument("--sight", choices=("hybrid", "text", "tree"), default="hybrid")
    parser.add_argument("--max-steps", type=int, default=15)
    parser.add_argument("--verbose", action="store_true")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    is_on, site, solved = options.accessibility == "on", Site(options.html), 0
    solver = by_model if options.model else by_policy
    with (
        desktop_session() as session,
        session.chromium(site.url(TASKS[0], -1), accessible=is_on, size="340,440"),
        solver(options, {**session.environment, "MACWRIGHT_HOME": str(session.folder)}) as solve,
    ):
        site.started.get(timeout=60)
        for task in options.tasks:
            count = 0
            for seed in options.seeds:
                site.start(task, seed)
                if trouble := solve(task):
                    print(f"{task}, seed {seed}: {trouble}", file=sys.stderr)
                count += site.reward() == 1
            print(f"| {task} | {count} |", flush=True)
            solved += count
    share, least = solved / len(options.tasks) / len(options.seeds), 0.95 if is_on else 0.8
    if options.model:
        print(f"{options.model}, sight {options.sight}, accessibility {options.accessibility}: {share:.1%}.")
        return 0
    print(f"With accessibility {options.accessibility}: {share:.1%}. The target is {least:.0%}.")
    return int(share < least)


if __name__ == "__main__":
    sys.exit(main())
