"""How long a server takes to list its tools, and the command line to print its help."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.client import Server
from benchmarks.report import Report, duration

MACWRIGHT = str(Path(sys.executable).with_name("macwright"))
BASELINE = (sys.executable, "-c", "import click; from pydantic import BaseModel")
ROUNDS = 15


def list_tools(command: Sequence[str], home: str) -> tuple[float, int]:
    began = time.perf_counter()
    with Server(command, {"MACWRIGHT_HOME": home}) as server:
        tools = server.request("tools/list", {})["tools"]
        return time.perf_counter() - began, len(tools)


def run(*command: str) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def compare(
    report: Report, name: str, ours: Callable[[], float], baseline: Callable[[], float], most: float
) -> None:
    # In turns, so that a slow spell of the machine falls on both.
    pairs = [(ours(), baseline()) for _ in range(ROUNDS)]
    mine, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    ratio = mine / theirs
    report.row(name, duration(mine), duration(theirs), f"{ratio:.2f}", target=f"≤ {most}", met=ratio <= most)


def main() -> int:
    report = Report("Start-up", "macwright", "Baseline", "Ratio")
    with tempfile.TemporaryDirectory() as home:
        serve = [MACWRIGHT, "serve", "--toolsets", "scripts,messages,desktop"]
        count = list_tools(serve, home)[1]
        bare = [sys.executable, str(Path(__file__).with_name("bare_server.py")), str(count)]
        name = f"Spawn to `tools/list`, against a bare SDK server with {count} tools"
        compare(report, name, lambda: list_tools(serve, home)[0], lambda: list_tools(bare, home)[0], 1.2)
    name = '`macwright --help`, against `python -c "import click"`'
    compare(
        report, name, lambda: run(MACWRIGHT, "--help"), lambda: run(sys.executable, "-c", "import click"), 4
    )
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
