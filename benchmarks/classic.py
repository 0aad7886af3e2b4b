"""The Classic Mac host: its answers under injected faults, the time of a ping, and what waiting costs."""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
import psutil
from mcp import Client, StdioServerParameters

from benchmarks.client import Server
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT
from macwright.core.journal import Journal
from macwright.demo.classic.machine import File
from macwright.demo.classic.simulator import Faults, SimulatedMac, make_share
from macwright.demo.classic.wire import Request

HOSTS, MACS, CALLS_AT_ONCE = 4, 20, 5
PINGS = 500
FIXED_POLLING_SECONDS = 0.25
"""The existing host misses the reply on its first poll, waits 200 ms, and pauses 50 ms before reading."""
WATCHED_SECONDS = 5
NO_ANSWER = ("timeout", "offline", "busy")


@dataclass
class Job:
    """One call. Its mark is in no other, and shows in its command and in the right answer."""

    mark: str
    tool: str
    mac: str
    cancel_after: float | None
    result: dict[str, Any] | None = None

    @property
    def arguments(self) -> dict[str, str]:
        name = {"list_folder": "path", "set_clipboard": "text", "activate_app": "name"}[self.tool]
        return {"target": self.mac, name: f"Macintosh HD:{self.mark}" if name == "path" else self.mark}

    @property
    def is_answered(self) -> bool:
        return self.result is not None and self.result.get("code") not in NO_ANSWER

    @property
    def has_own_answer(self) -> bool:
        result = self.result or {}
        if self.tool == "list_folder":
            return [entry["name"] for entry in result.get("entries", ())] == [self.mark]
        if self.tool == "set_clipboard":
            return result.get("length") == len(self.mark)
        return result.get("mac_message") == self.mark


def plan(count: int) -> list[Job]:
    chance = random.Random(1984)
    return [
        Job(
            mark=f"{number}{'.' * chance.randrange(24)}",
            tool=chance.choice(("list_folder", "set_clipboard", "set_clipboard", "activate_app")),
            mac=f"mac{chance.randrange(MACS)}",
            cancel_after=chance.uniform(0, 0.08) if chance.random() < 0.05 else None,
        )
        for number in range(count)
    ]


def faulty_mac(folder: Path, jobs: list[Job], requests: list[Request]) -> SimulatedMac:
    """Its numbers soon pass 99999, where replies from an earlier life are waiting."""
    (make_share(folder) / ".macwright").mkdir()
    (folder / ".macwright/sequence").write_text("99900")
    for number in (99_901, 1, 2):
        (folder / f"outbox/R{number:05d}.msg").write_text(f"SEQ {number}\rCOUNT 0\rSTATUS ok\r---\r")
    faults = Faults(
        delay=0.8,
        delayed_probability=0.01,
        partial_probability=0.1,
        partial_seconds=0.03,
        lost_probability=0.01,
        clock_skew=random.Random(folder.name).choice((0, 3600, -3600, -2e9)),
    )
    mac = SimulatedMac(folder, faults=faults, poll_seconds=0.01, beat_seconds=0.2, on_command=requests.append)
    mac.machine.volumes[0].root = {job.mark: {job.mark: File()} for job in jobs if job.mac == folder.name}
    return mac


def serve_command(folder: Path, entries: list[dict[str, Any]]) -> list[str]:
    (folder / "fleet.json").write_text(json.dumps({"fleet": entries}), encoding="utf-8")
    return [MACWRIGHT, "serve", "--toolsets", "classic", "--config", str(folder / "fleet.json")]


async def run_hosts(command: list[str], homes: list[Path], jobs: list[Job]) -> None:
    async def work(client: Client, queue: Iterator[Job]) -> None:
        for job in queue:
            with anyio.move_on_after(job.cancel_after):
                reply = await client.call_tool(f"classic_mac_{job.tool}", job.arguments)
                job.result = reply.structured_content

    async def host(home: Path, queue: Iterator[Job]) -> None:
        # A home each, as on four computers: they have only the shared folders in common.
        environment = {"MACWRIGHT_HOME": str(home), "MACWRIGHT_JOURNAL_TEXT": "true"}
        server = StdioServerParameters(command=command[0], args=command[1:], env=environment)
        async with Client(server) as client, anyio.create_task_group() as callers:
            for _ in range(CALLS_AT_ONCE):
                callers.start_soon(work, client, queue)

    async with anyio.create_task_group() as hosts:
        for number, home in enumerate(homes):
            hosts.start_soon(host, home, iter(jobs[number :: len(homes)]))


def audit(report: Report, jobs: list[Job], requests: list[Request], journalled: dict[str, str]) -> None:
    """Holds what the callers were told against what the Macs read."""
    marks = (one.get("TEXT") or one.get("NAME") or one.get("PATH").partition(":")[2] for one in requests)
    runs = Counter(marks)
    unanswered = [job for job in jobs if job.tool != "list_folder" and not job.is_answered]
    # A cancelled call has no result, so there the journal is the report.
    uncertain = {
        job.mark
        for job in unanswered
        if journalled.get(job.mark) in ("unconfirmed", "confirmed", "refused")
        and (job.result is None or job.result.get("outcome") == "unconfirmed")
    }
    report.row("Answered", f"{sum(job.is_answered for job in jobs):,}")
    report.row("Cancelled by the client", str(sum(job.result is None for job in jobs)))
    report.row("Ended in a time-out", str(sum(bool(job.result) and not job.is_answered for job in jobs)))
    report.row("Actions that ran with no answer", str(sum(runs[job.mark] > 0 for job in unanswered)))
    for name, count in {
        "Of those, not reported as such": sum(
            runs[j.mark] > 0 and j.mark not in uncertain for j in unanswered
        ),
        "Answers crossed or invented": sum(
            job.is_answered and not (job.has_own_answer and runs[job.mark]) for job in jobs
        ),
        "Commands read twice": sum(times > 1 for times in runs.values()),
        "Commands read half written": sum(not request.raw.endswith(b"\r---\r") for request in requests),
    }.items():
        report.row(name, str(count), target="0", met=count == 0)


def journalled_outcomes(homes: list[Path]) -> dict[str, str]:
    return {
        entry["arguments"].get("text") or entry["arguments"]["name"]: (
            "refused" if entry["error"] == "app_not_running" else entry["outcome"]
        )
        for home in homes
        for entry in Journal(home / "state").entries()
    }


def measure_faults(folder: Path, calls: int) -> bool:
    report = Report(f"{calls:,} calls, {HOSTS} hosts, {MACS} Macs", "Count")
    jobs, homes = plan(calls), [folder / f"host{number}" for number in range(HOSTS)]
    requests: list[Request] = []
    macs = [faulty_mac(folder / f"mac{number}", jobs, requests) for number in range(MACS)]
    entries = [{"id": mac.folder.name, "shared_folder": mac.folder.name, "timeout": 0.5} for mac in macs]
    with ExitStack() as running:
        for mac in macs:
            running.enter_context(mac.running())
        anyio.run(run_hosts, serve_command(folder, entries), homes, jobs)
    for fault, count in sorted(sum((mac.injected for mac in macs), Counter()).items()):
        report.row(f"Injected: {fault}", f"{count:,}")
    audit(report, jobs, requests, journalled_outcomes(homes))
    left = len([*folder.glob("*/inbox/*"), *folder.glob("*/.macwright/lock")])
    report.row("Commands or locks left behind", str(left), target="0", met=left == 0)
    return report.all_met


def measure_speed(folder: Path) -> bool:
    report = Report("One host", "Measured")
    mac = SimulatedMac(make_share(folder / "instant"), poll_seconds=0.0005)
    command = serve_command(
        folder, [{"id": "instant", "shared_folder": "instant", "timeout": WATCHED_SECONDS}]
    )
    with Server(command, {"MACWRIGHT_HOME": str(folder / "host")}) as server:
        with mac.running():
            times = sorted(server.time_call("classic_mac_ping")[0] for _ in range(PINGS))
        for name, seconds in (
            ("median", statistics.median(times)),
            ("99th percentile", times[PINGS * 99 // 100]),
        ):
            ratio = FIXED_POLLING_SECONDS / seconds
            figure = f"{duration(seconds)}, {ratio:.0f} times faster"
            report.row(f"Ping, {name}, against 250 ms", figure, target="≥ 10 times", met=ratio >= 10)

        (process,) = (child for child in psutil.Process().children() if "serve" in child.cmdline())
        ping = {"name": "classic_mac_ping", "arguments": {}}
        for name, wait, most in (
            ("when idle", lambda: time.sleep(WATCHED_SECONDS), 0.005),
            ("waiting for a Mac that is off", lambda: server.request("tools/call", ping), 0.05),
        ):
            used, began = sum(process.cpu_times()[:2]), time.monotonic()
            wait()
            share = (sum(process.cpu_times()[:2]) - used) / (time.monotonic() - began)
            report.row(f"Share of one core {name}", f"{share:.1%}", target=f"< {most:.1%}", met=share < most)
    return report.all_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10_000)
    calls = parser.parse_args().calls
    with tempfile.TemporaryDirectory() as quiet, tempfile.TemporaryDirectory() as faulty:
        return 0 if all([measure_speed(Path(quiet)), measure_faults(Path(faulty), calls)]) else 1


if __name__ == "__main__":
    sys.exit(main())
