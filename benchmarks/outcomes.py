"""What an action's outcome costs, and whether pages that change by themselves can make it wrong."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.client import Server
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT
from tests.toolsets.desktop.linux_desktop import Session, desktop_session

PAGE = Path(__file__).with_name("restless.html")
KINDS = "counter slow_counter dashboard carousel feed log ranking blinking title field animation".split()  # noqa: SIM905
IDLE_ACTIONS: list[tuple[str, dict[str, Any]]] = [
    ("desktop_click", {"text": "Inert"}),
    ("desktop_click", {"text": "Nowhere"}),
    ("desktop_click", {"text": "Inert", "pointer": True}),
    ("desktop_click", {"text": "Plain words"}),
    ("desktop_key", {"keys": "f9"}),
]
CLICK_ON_ANIMATION = ("desktop_click", {"text": "Picture"})
IDLE_PER_WORKING_ACTION = 5


@contextmanager
def busy_cores(session: Session) -> Iterator[None]:
    with ExitStack() as running:
        for _ in range(os.cpu_count() or 2):
            running.enter_context(session.running(sys.executable, "-c", "while True: pass"))
        yield


def call_in_new_process(session: Session, tool: str, arguments: dict[str, Any]) -> Any:
    command = [MACWRIGHT, "call", tool, json.dumps(arguments)]
    return json.loads(subprocess.run(command, env=session.environment, stdout=subprocess.PIPE).stdout)


def time_calculator(session: Session, server: Server, report: Report) -> None:
    looks = []
    clicks = []
    with session.running("galculator"):
        server.time_call("desktop_wait", app="galculator", text="sqrt", timeout=50)
        for key in "123456789+987654321":
            looks.append(server.time_call("desktop_observe", app="galculator")[0])
            seconds, result = server.time_call("desktop_click", app="galculator", text=key)
            if result["outcome"] == "confirmed":
                clicks.append(seconds)
    look = statistics.median(looks)
    click = statistics.median(clicks)
    figure = f"{duration(click)} against {duration(look)}: {click / look:.2f}"
    report.row("A confirmed click, against an observation", figure, target="≤ 3", met=click <= 3 * look)
    report.row("The first click, on a window that has just opened", duration(clicks[0]))


def act_on_page(session: Session, server: Server, kind: str, count: int, *, by_command: bool) -> Counter[str]:
    """Act on a page from the moment that it has loaded, and count the outcomes."""

    def outcome_of(tool: str, arguments: dict[str, Any], wanted: str) -> str:
        if by_command:
            result = call_in_new_process(session, tool, arguments)
        else:
            result = server.request("tools/call", {"name": tool, "arguments": arguments})["structuredContent"]
        outcome: str = "error" if "code" in result else result["outcome"]
        if outcome != wanted:
            print(f"{kind}: {tool} {arguments}: {result}", file=sys.stderr)
        return outcome

    choices = [*IDLE_ACTIONS, *[CLICK_ON_ANIMATION] * 3] if kind == "animation" else IDLE_ACTIONS
    outcomes = Counter[str]()
    with session.chromium(f"{PAGE.as_uri()}#{kind}", size="520,420"):
        server.time_call("desktop_wait", window="Restless", text="Inert", timeout=120)
        while server.time_call("desktop_observe", ocr=False)[1].get("why") == "the tree is empty":
            pass
        for number in range(1, count + 1):
            outcomes["idle " + outcome_of(*random.choice(choices), "unconfirmed")] += 1
            if number % IDLE_PER_WORKING_ACTION == 0:
                outcomes["working " + outcome_of("desktop_click", {"text": "Work"}, "confirmed")] += 1
    print(f"{kind}: {dict(outcomes)}", file=sys.stderr, flush=True)
    return outcomes


def report_outcomes(report: Report, state: str, outcomes: Counter[str]) -> None:
    idle = outcomes["idle confirmed"] + outcomes["idle unconfirmed"]
    working = outcomes["working confirmed"] + outcomes["working unconfirmed"]
    wrong = outcomes["idle confirmed"]
    missed = outcomes["working unconfirmed"]
    report.row(
        f"Idle actions confirmed, {state}", f"{wrong} of {idle}", target="0", met=idle > 0 and not wrong
    )
    report.row(
        f"Working actions unconfirmed, {state}",
        f"{missed} of {working}",
        target="≤ 1 in 20",
        met=20 * missed <= working,
    )
    report.row(f"Actions refused, {state}", str(outcomes["idle error"] + outcomes["working error"]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="*", choices=KINDS, default=KINDS)
    parser.add_argument("--actions", type=int, default=23, help="idle actions on each page, in each half")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random.seed(options.seed)
    report = Report("Measure", "Figure")
    with desktop_session() as session:
        session.environment["MACWRIGHT_HOME"] = str(session.folder / "macwright")
        with Server([MACWRIGHT, "serve"], session.environment) as server:
            time_calculator(session, server, report)
            for is_busy in (False, True) if options.kinds else ():
                outcomes = Counter[str]()
                with busy_cores(session) if is_busy else ExitStack():
                    for number, kind in enumerate(options.kinds):
                        by_command = (number + is_busy) % 2 == 1
                        outcomes += act_on_page(session, server, kind, options.actions, by_command=by_command)
                report_outcomes(report, "every core busy" if is_busy else "no load added", outcomes)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
