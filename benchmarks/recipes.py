"""Recipe search over stdio: how often it is right, and its speed and size beside macos-automator-mcp."""

import argparse
import json
import shlex
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.client import Server
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT

HELD_OUT = Path(__file__).with_name("requests") / "held_out.tsv"
HELD_OUT_MIXED = [HELD_OUT.with_name(f"held_out_{name}.tsv") for name in ("mixed", "near_misses")]
MIN_SPEEDUP = 20
MAX_TEXT_RATIO = 0.25
PEER_SAMPLE_STEP = 3
"""The peer is slow, so it is given only every third request."""


class Answer(NamedTuple):
    """The result of one search, and how long it took."""

    seconds: float
    result: Any

    @property
    def characters(self) -> int:
        return sum(len(block["text"]) for block in self.result["content"])

    @property
    def verdict(self) -> str:
        """What it puts first, written as a label: a recipe's id, `tool:NAME` or `none`."""
        tips = self.result["structuredContent"]
        if tips.get("no_good_match"):
            return "none"
        return f"tool:{tips['tool']['name']}" if "tool" in tips else str(tips["recipes"][0]["id"])


def run_searches(command: Sequence[str], requests: Sequence[str]) -> list[Answer]:
    def search(request: str) -> Answer:
        started = time.perf_counter()
        result = server.request(
            "tools/call", {"name": "get_scripting_tips", "arguments": {"search_term": request}}
        )
        return Answer(time.perf_counter() - started, result)

    with (
        tempfile.TemporaryDirectory() as home,
        Server(command, {"HOME": home, "MACWRIGHT_HOME": home}) as server,
    ):
        search("warm up")
        return [search(request) for request in requests]


def report_ranking(answers: Sequence[Answer], labels: Sequence[set[str]]) -> bool:
    report = Report("The right recipe is", "Where there is one", "Counting every request")
    hits = [[recipe["id"] for recipe in answer.result["structuredContent"]["recipes"]] for answer in answers]
    answerable = sum(right != {"none"} for right in labels)
    for name, depth, target in (("first", 1, 0.85), ("within three", 3, 0.95)):
        count = sum(not right.isdisjoint(found[:depth]) for found, right in zip(hits, labels, strict=True))
        shares = (f"{count / total:.1%} of {total}" for total in (answerable, len(labels)))
        report.row(name, *shares, target=f"≥ {target:.0%}", met=count / answerable >= target)
    return report.all_met


def report_verdicts(answers: Sequence[Answer], labels: Sequence[set[str]]) -> bool:
    """A right recipe counts as wrong here if the result says that nothing fits, or points to a tool."""
    outcomes: dict[str, list[bool]] = {"recipe": [], "tool": [], "none": []}
    for answer, right in zip(answers, labels, strict=True):
        label = min(right)
        kind = label.partition(":")[0] if label == "none" or ":" in label else "recipe"
        outcomes[kind].append(answer.verdict in right)
    report = Report("Requests", "Right")
    for name, found, target in (
        ("A recipe does it", outcomes["recipe"], 0),
        ("A tool does it", outcomes["tool"], 0),
        ("Either does it", outcomes["recipe"] + outcomes["tool"], 0.9),
        ("Nothing does it", outcomes["none"], 0.8),
    ):
        if found:
            share = statistics.mean(found)
            shown = f"≥ {target:.0%}" if target else ""
            report.row(name, f"{share:.1%} of {len(found)}", target=shown, met=share >= target)
    return report.all_met


def read_requests(path: Path) -> tuple[list[str], list[set[str]]]:
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    return [request for request, _ in rows], [set(right.split()) for _, right in rows]


def report_cost(ours: Sequence[Answer], theirs: Sequence[Answer]) -> bool:
    def medians(measure: Callable[[Answer], float]) -> tuple[float, float]:
        return statistics.median(map(measure, ours)), statistics.median(map(measure, theirs))

    report = Report("Median", "macwright", "Peer", "Ratio")
    mine, peer = medians(lambda answer: answer.seconds)
    speedup = peer / mine
    cells = (duration(mine), duration(peer), f"{speedup:.0f} times faster")
    report.row("Warm search", *cells, target=f"≥ {MIN_SPEEDUP}", met=speedup >= MIN_SPEEDUP)

    mine, peer = medians(lambda answer: answer.characters)
    met = mine / peer <= MAX_TEXT_RATIO
    report.row("Characters of text", *_size_cells(mine, peer), target=f"≤ {MAX_TEXT_RATIO}", met=met)

    mine, peer = medians(lambda answer: len(json.dumps(answer.result)))
    report.row("Characters of the whole result", *_size_cells(mine, peer), target="", met=True)
    return report.all_met


def _size_cells(mine: float, peer: float) -> tuple[str, str, str]:
    return f"{mine:,.0f}", f"{peer:,.0f}", f"{mine / peer:.2f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the command that starts macos-automator-mcp")
    parser.add_argument(
        "--requests",
        type=Path,
        default=HELD_OUT,
        help="a file with a request, a tab and the right ids on each line",
    )
    parser.add_argument(
        "--mixed-requests",
        type=Path,
        nargs="+",
        default=HELD_OUT_MIXED,
        help="the same, where a label may also be `tool:NAME`; searched with every toolset on",
    )
    options = parser.parse_args()
    requests, labels = read_requests(options.requests)
    ours = run_searches([MACWRIGHT, "serve", "--toolsets", "scripts"], requests)
    all_met = report_ranking(ours, labels)
    for path in options.mixed_requests:
        print(f"\n{path.name}")
        mixed, mixed_labels = read_requests(path)
        all_met &= report_verdicts(run_searches([MACWRIGHT, "serve", "--demo"], mixed), mixed_labels)
    if options.peer:
        theirs = run_searches(shlex.split(options.peer), requests[::PEER_SAMPLE_STEP])
        all_met &= report_cost(ours[::PEER_SAMPLE_STEP], theirs)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
