import argparse
import sys
from pathlib import Path

from benchmarks.client import Server
from benchmarks.miniwob.page import Page, StuckError
from benchmarks.miniwob.policies import POLICIES
from benchmarks.miniwob.site import Site
from benchmarks.startup import MACWRIGHT
from tests.desktop.session import desktop_session

TASKS = Path(__file__).with_name("tasks.txt").read_text(encoding="utf-8").split()


def solves(site: Site, server: Server, task: str, seed: int, *, verbose: bool) -> bool:
    site.start(task, seed)
    try:
        POLICIES[task](Page(server, verbose=verbose))
    except (StuckError, IndexError, ValueError) as error:
        print(f"{task}, seed {seed}: {error!r}", file=sys.stderr)
    return site.reward() == 1


def main() -> int:
    parser = argparse.ArgumentParser(description="MiniWoB++ through the desktop tools.")
    parser.add_argument("html", type=Path, help="the folder miniwob/html of PyPI's miniwob")
    parser.add_argument("--accessibility", choices=("on", "off"), default="on")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(10))
    parser.add_argument("--tasks", nargs="+", default=TASKS)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    is_on, site, solved = options.accessibility == "on", Site(options.html), 0
    with (
        desktop_session() as session,
        session.chromium(site.url(TASKS[0], -1), accessible=is_on, size="340,440"),
        Server(
            [MACWRIGHT, "serve"], {**session.environment, "MACWRIGHT_HOME": str(session.folder)}
        ) as server,
    ):
        site.started.get(timeout=60)
        for task in options.tasks:
            count = sum(solves(site, server, task, seed, verbose=options.verbose) for seed in options.seeds)
            print(f"| {task} | {count} |", flush=True)
            solved += count
    share, least = solved / len(options.tasks) / len(options.seeds), 0.95 if is_on else 0.8
    print(f"With accessibility {options.accessibility}: {share:.1%}. The target is {least:.0%}.")
    return int(share < least)


if __name__ == "__main__":
    sys.exit(main())
