"""Mail end to end over stdio, beside apple-mail-mcp on the same store."""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.client import Server
from benchmarks.mail_store import CHINESE, COMMON, RARE, TWO_WORDS, generate
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT

FIRST_INDEX = "First index"
SEARCHES = {"Rare word": RARE, "Two words": TWO_WORDS, "Common word": COMMON}
OTHER_CALLS = {
    "Two Chinese characters": {"words": CHINESE},
    "Phrase of common words": {"words": '"to the and"'},
    "Common word, unread": {"words": COMMON, "unread": True},
    "Newest in the inbox": {"mailbox": "inbox"},
}
TIMES_FASTER = {FIRST_INDEX: 4, "Rare word": 1, "Two words": 3, "Common word": 20}
MAX_MEGABYTES = 250
PAGE = 20
ROUNDS = 25


@dataclass
class Figures:
    seconds: dict[str, float] = field(default_factory=dict)
    index_cpu_seconds: float = 0
    index_megabytes: float = 0
    megabytes: float = 0


def measure(home: Path, peer: list[str] | None) -> tuple[Figures, Figures | None]:
    """Both indexes go in a temporary folder, so the store is left as it is."""
    for file in (home / "Library/Mail").rglob("*.emlx"):
        file.read_bytes()  # So that neither pays for the disk.
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        scratch = Path(folder)
        own = {"HOME": str(home), "MACWRIGHT_HOME": str(scratch / "own"), "MACWRIGHT_CALL_TIMEOUT": "3600"}
        ours = _build_own_index(own)
        ours.index_megabytes = _megabytes_in(scratch / "own/cache")
        theirs = None
        if peer:
            environment = _peer_environment(home, scratch)
            theirs = _build_peer_index(peer, environment)
            theirs.index_megabytes = _megabytes_in(scratch / "peer")
            peer_server = cleanup.enter_context(Server([*peer, "serve"], environment))
            _wait_until_idle()  # It compares its index with the store when it starts.
        server = cleanup.enter_context(Server([MACWRIGHT, "serve"], own))
        for name, words in SEARCHES.items():
            own_times = []
            peer_times = []
            for _ in range(ROUNDS):  # In turns, so that other load falls on both alike.
                seconds, page = server.time_call("mail_search", words=words, limit=PAGE)
                _check_hits(words, page["messages"])
                assert page["bodies_unseen"] == 0
                own_times.append(seconds)
                if theirs:
                    seconds, found = peer_server.time_call("search", query=words, limit=PAGE)
                    _check_hits(words, found["result"])
                    peer_times.append(seconds)
            ours.seconds[name] = statistics.median(own_times)
            if theirs:
                theirs.seconds[name] = statistics.median(peer_times)
        for name, arguments in OTHER_CALLS.items():
            times = [server.time_call("mail_search", **arguments)[0] for _ in range(ROUNDS)]
            ours.seconds[name] = statistics.median(times)
        times = [server.time_call("mail_read", id=rowid)[0] for rowid in range(1, ROUNDS + 1)]
        ours.seconds["Read a message"] = statistics.median(times)
        ours.megabytes = max(ours.megabytes, server.peak_megabytes())
        if theirs:
            theirs.megabytes = max(theirs.megabytes, peer_server.peak_megabytes())
    return ours, theirs


def _build_own_index(environment: dict[str, str]) -> Figures:
    """From starting the server to an answer that has seen every body."""
    figures = Figures()
    with _metering(figures), Server([MACWRIGHT, "serve"], environment) as server:
        figures.seconds["First answer, with no index"] = server.time_call("mail_search", words=RARE)[0]
        _, page = server.time_call("mail_search", words=RARE, wait_for_index=True)
        _check_hits(RARE, page["messages"])
        assert page["bodies_unseen"] == 0
    return figures


def _build_peer_index(peer: list[str], environment: dict[str, str]) -> Figures:
    figures = Figures()
    with _metering(figures):
        subprocess.run([*peer, "index"], env={**os.environ, **environment}, check=True, capture_output=True)
    return figures


def _peer_environment(home: Path, scratch: Path) -> dict[str, str]:
    """It asks `osascript` for the accounts, so a stand-in lists them."""
    folders = [folder.name for folder in (home / "Library/Mail/V10").iterdir() if folder.name != "MailData"]
    accounts = json.dumps([{"name": name, "id": name} for name in folders])
    (scratch / "peer").mkdir()
    (scratch / "osascript").write_text(f"#!/bin/sh\necho {shlex.quote(accounts)}\n", encoding="utf-8")
    (scratch / "osascript").chmod(0o700)
    return {
        "HOME": str(home),
        "PATH": f"{scratch}:{os.environ['PATH']}",
        "APPLE_MAIL_INDEX_PATH": str(scratch / "peer/index.db"),
        "APPLE_MAIL_READ_ONLY": "true",
        "FASTMCP_CHECK_FOR_UPDATES": "off",
    }


def _check_hits(words: str, hits: list[dict[str, object]]) -> None:
    """Speed is compared only between answers of the same size. The peer orders its own by relevance."""
    if words == RARE:
        assert [hit["id"] for hit in hits] == [10], hits
    else:
        assert len(hits) == PAGE, hits


@contextmanager
def _metering(figures: Figures) -> Iterator[None]:
    """Record the time that the block takes, and the CPU time and peak memory of all its processes."""
    done = threading.Event()
    cpu_seconds: dict[int, float] = {}

    def sample() -> None:
        while not done.wait(0.1):
            resident = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    resident += process.memory_info().rss
                    cpu_seconds[process.pid] = sum(process.cpu_times()[:2])
            figures.megabytes = max(figures.megabytes, resident / 1e6)

    sampler = threading.Thread(target=sample)
    sampler.start()
    began = time.perf_counter()
    try:
        yield
        figures.seconds[FIRST_INDEX] = time.perf_counter() - began
    finally:
        done.set()
        sampler.join()
    figures.index_cpu_seconds = sum(cpu_seconds.values())


def _wait_until_idle() -> None:
    children = psutil.Process().children(recursive=True)
    while sum(child.cpu_percent(interval=1) for child in children) > 2:
        pass


def _megabytes_in(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def report_speed(ours: Figures, theirs: Figures | None) -> bool:
    report = Report("", "macwright", "apple-mail-mcp", "Ratio")
    for name, seconds in ours.seconds.items():
        if not theirs or name not in TIMES_FASTER:
            report.row(name, duration(seconds), "", "")
            continue
        ratio = theirs.seconds[name] / seconds
        cells = (name, duration(seconds), duration(theirs.seconds[name]), f"{ratio:.1f}×")
        report.row(*cells, target=f"{TIMES_FASTER[name]}×", met=ratio >= TIMES_FASTER[name])
    cpu = duration(ours.index_cpu_seconds)
    size = f"{ours.index_megabytes:.0f} MB"
    if theirs:
        ratio = theirs.index_cpu_seconds / ours.index_cpu_seconds
        report.row("First index, CPU time", cpu, duration(theirs.index_cpu_seconds), f"{ratio:.1f}×")
        ratio = theirs.index_megabytes / ours.index_megabytes
        report.row(
            "Index size",
            size,
            f"{theirs.index_megabytes:.0f} MB",
            f"{ratio:.1f}×",
            target="2×",
            met=ratio >= 2,
        )
    else:
        report.row("First index, CPU time", cpu, "", "")
        report.row("Index size", size, "", "")
    cells = (f"{ours.megabytes:.0f} MB", f"{theirs.megabytes:.0f} MB" if theirs else "", "")
    met = ours.megabytes < MAX_MEGABYTES
    report.row("Peak memory, with workers", *cells, target=f"{MAX_MEGABYTES} MB", met=met)
    return report.all_met


def report_growth(small: Figures, large: Figures) -> bool:
    report = Report("With ten times the mail", "Growth")
    ratios = {name: seconds / small.seconds[name] for name, seconds in large.seconds.items()}
    ratios["Peak memory"] = large.megabytes / small.megabytes
    for name, ratio in ratios.items():
        report.row(name, f"{ratio:.1f}×", target="10×", met=ratio <= 10)
    return report.all_met


def generated(folder: Path, size: int) -> Path:
    home = folder / f"mail-{size}"
    if not home.exists():
        with tempfile.TemporaryDirectory(dir=folder) as draft:
            generate(Path(draft, "home"), size)
            Path(draft, "home").rename(home)
    return home


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the command `apple-mail-mcp`, without its subcommand")
    parser.add_argument("--size", type=int, default=100_000, help="how many messages to generate")
    parser.add_argument("--keep", type=Path, default=tempfile.gettempdir(), help="the folder for the stores")
    parser.add_argument("--home", type=Path, help=f"use its Library/Mail, whose message 10 has {RARE!r}")
    options = parser.parse_args()
    home = options.home or generated(options.keep, options.size)
    ours, theirs = measure(home.absolute(), shlex.split(options.peer) if options.peer else None)
    all_met = report_speed(ours, theirs)
    if not options.home:
        small, _ = measure(generated(options.keep, options.size // 10).absolute(), None)
        all_met &= report_growth(small, ours)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
