"""What `macwright call` adds to a call, over the same call to a server that is already running."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from benchmarks import history
from benchmarks.client import Server
from benchmarks.report import Report, duration
from benchmarks.startup import BASELINE, MACWRIGHT, ROUNDS
from tests.toolsets.desktop.linux_desktop import desktop_session

CALLS: dict[str, dict[str, Any]] = {
    "messages_list_chats": {},
    "get_scripting_tips": {"search_term": "set the volume"},
    "desktop_observe": {"app": "Galculator"},
    "desktop_click": {"app": "Galculator", "text": "+/-"},
    "desktop_steps": {"app": "Galculator", "steps": [{"tool": "click", "text": "+/-"}]},
}


class Cost(NamedTuple):
    clock: float
    processor: float


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: tuple[str, ...], environment: Mapping[str, str]) -> Cost:
    began = time.perf_counter()
    used = _children_seconds()
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return Cost(time.perf_counter() - began, _children_seconds() - used)


def added_cost(server: Server, tool: str, environment: Mapping[str, str]) -> Cost:
    used = server.processor_seconds()
    seconds = server.time_call(tool, **CALLS[tool])[0]
    used = server.processor_seconds() - used
    command = run((MACWRIGHT, "call", tool, json.dumps(CALLS[tool])), environment)
    return Cost(command.clock - seconds, command.processor - used)


def median(costs: tuple[Cost, ...]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def main() -> int:
    report = Report("`macwright call`", "Adds (processor)", "Baseline (processor)", "Ratio (processor)")
    with desktop_session() as session, session.running("galculator"):
        history.generate(session.folder / "chat.db", 1000)
        environment = {
            **session.environment,
            "MACWRIGHT_HOME": os.fspath(session.folder / "own"),
            "MACWRIGHT_MESSAGES_DB": os.fspath(session.folder / "chat.db"),
        }
        with Server([MACWRIGHT, "serve"], environment) as server:
            server.time_call("desktop_wait", app="Galculator", text="sqrt", timeout=60)
            server.time_call("desktop_key", app="Galculator", keys="7")  # So that "+/-" changes something.
            for tool in sys.argv[1:] or CALLS:
                added_cost(server, tool, environment)  # The server's first call is not a warm one.
                pairs = [
                    (added_cost(server, tool, environment), run(BASELINE, environment)) for _ in range(ROUNDS)
                ]
                ours, baseline = map(median, zip(*pairs, strict=True))
                ratio = ours.clock / baseline.clock
                report.row(
                    f"`{tool}`",
                    *(f"{duration(cost.clock)} ({duration(cost.processor)})" for cost in (ours, baseline)),
                    f"{ratio:.2f} ({ours.processor / baseline.processor:.2f})",
                    target="≤ 3",
                    met=ratio <= 3,
                )
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
