"""Everyday tasks in real apps. By default scripted solutions do them, which proves each task's check."""

import argparse
import json
import os
import signal
import sys
from pathlib import Path

from benchmarks.tasks import outside
from benchmarks.tasks.attempt import Attempt, start
from benchmarks.tasks.catalogue import TASKS
from benchmarks.tasks.score import Score, show_scores
from benchmarks.tasks.solutions import SOLUTIONS, StuckError, Tools


def solve_by_script(attempt: Attempt, options: argparse.Namespace) -> None:
    try:
        SOLUTIONS[attempt.task.name](Tools(attempt, verbose=options.verbose))
    except StuckError as error:
        print(f"{attempt.task.name}: {error}", file=sys.stderr)


def solve_by_model(attempt: Attempt, options: argparse.Namespace) -> None:
    """A step of `macwright do` counts as a call, and the text that its model was shown as its characters."""
    command = ["do", attempt.wording, "--json", "--model", options.model, "--sight", options.sight]
    command += ["--base-url", options.base_url] if options.base_url else []
    names = [name for app in attempt.task.apps for name in (app.name, *app.other_names)]
    for name in dict.fromkeys([*names, *attempt.task.other_apps]):
        command += ["--app", name]
    # The provider's key and any proxy are among these.
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("MACWRIGHT_", "XDG_"))
    }
    run = json.loads(attempt.run(*command, inherited=inherited).stdout)
    if run.get("status", "failed") == "failed":  # A wrong key or a dead server is not the model's score.
        sys.exit(run.get("message") or f"{run['cause']} {run['remedy']}")
    for step in json.loads(Path(run["trace"], "trace.json").read_bytes())["steps"]:
        attempt.score.count_step(step)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS), metavar="NAME")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--model", metavar="PROVIDER:NAME", help="have `macwright do` solve them")
    mode.add_argument("--outside", type=Path, metavar="FOLDER", help="prepare a run for an outside solver")
    mode.add_argument("--report", type=Path, nargs="+", metavar="FOLDER", help="print such runs' scores")
    parser.add_argument("--base-url")
    parser.add_argument("--sight", choices=("hybrid", "text", "tree"), default="hybrid")
    parser.add_argument("--verbose", action="store_true", help="print each scripted call")
    return parser.parse_args()


def report(runs: list[Path]) -> bool:
    scores = [Score(**saved) for run in runs for saved in outside.saved_scores(run)]
    if not scores:
        sys.exit("No task has been checked yet.")
    return show_scores(scores, sum(len(outside.planned_tasks(run)) for run in runs))


def main() -> int:
    options = parse_options()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))  # Unwinding closes the desktop.
    if options.outside:
        outside.prepare(options.outside.absolute(), options.tasks)
        return 0
    if options.report:
        return 0 if report(options.report) else 1
    solve = solve_by_model if options.model else solve_by_script
    scores = []
    for name in options.tasks:
        with start(TASKS[name]) as attempt:
            untouched = attempt.verdict()
            if untouched.solved or untouched.wrong:
                sys.exit(f"The check of {name} is faulty. Before any call it says: {untouched}")
            solve(attempt, options)
            scores.append(attempt.finish())
        print(f"{name}: {'solved' if scores[-1].solved else 'not solved'}", file=sys.stderr)
    all_met = show_scores(scores, len(scores))
    # The scripts know the answers, so their counts say nothing of what a model needs.
    return 0 if (all_met if options.model else all(score.solved for score in scores)) else 1


if __name__ == "__main__":
    sys.exit(main())
