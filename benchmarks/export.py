"""`messages export` on a history and on one ten times its size: memory should not grow with it."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.messages import generated
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT

EXPORTS = {"JSON Lines": ("-o", "all.jsonl"), "CSV": ("-o", "all.csv"), "Archive": ("--archive", "archive")}
MAX_MEMORY_GROWTH = 1.5


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float


def measure(database: Path, size: int, option: str, name: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        command = [
            MACWRIGHT,
            "messages",
            "export",
            option,
            f"{folder}/{name}",
            "--db",
            str(database),
            "--json",
        ]
        environment = {**os.environ, "HOME": folder, "MACWRIGHT_HOME": f"{folder}/own"}
        before = os.times()
        peak = 0
        with subprocess.Popen(command, env=environment, stdout=output) as export:
            while export.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, psutil.Process(export.pid).memory_info().rss)
                time.sleep(0.02)
        after = os.times()
        output.seek(0)
        summary = json.load(output)
    assert summary["exported"] + summary["attached"] == size, summary
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(seconds, peak / 1e6)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000, help="how many messages to generate")
    size = parser.parse_args().size
    report = Report("Export", "CPU, small", "CPU, large", "Memory, small", "Memory, large", "Memory growth")
    for name, arguments in EXPORTS.items():
        small, large = (measure(generated(each), each, *arguments) for each in (size // 10, size))
        growth = large.megabytes / small.megabytes
        report.row(
            name,
            *(duration(cost.cpu_seconds) for cost in (small, large)),
            *(f"{cost.megabytes:.0f} MB" for cost in (small, large)),
            f"{growth:.2f}",
            target=f"≤ {MAX_MEMORY_GROWTH}",
            met=growth <= MAX_MEMORY_GROWTH,
        )
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
