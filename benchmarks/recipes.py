"""Recipe search over stdio: how often it is right, and its speed and size beside macos-automator-mcp."""

import argparse
import json
import shlex
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.client import Server
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT

HELD_OUT = Path(__file__).with_name("requests") / "held_out.tsv"


class Answer(NamedTuple):
    seconds: float
    result: Any

    @property
    def characters(self) -> int:
        return sum(len(block["text"]) for block in self.result["content"])


def ask(command: Sequence[str], requests: Sequence[str]) -> list[Answer]:
    def search(request: str) -> Answer:
        began = time.perf_counter()
        result = server.request(
            "tools/call", {"name": "get_scripting_tips", "arguments": {"search_term": request}}
        )
        return Answer(time.perf_counter() - began, result)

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
    for name, depth, least in (("first", 1, 0.85), ("within three", 3, 0.95)):
        count = sum(not right.isdisjoint(found[:depth]) for found, right in zip(hits, labels, strict=True))
        shares = (f"{count / total:.1%} of {total}" for total in (answerable, len(labels)))
        report.row(name, *shares, target=f"≥ {least:.0%}", met=count / answerable >= least)
    return report.all_met


def report_cost(ours: Sequence[Answer], theirs: Sequence[Answer]) -> bool:
    report, median = Report("Median", "macwright", "Peer", "Ratio"), statistics.median
    mine, peer = (median(answer.seconds for answer in answers) for answers in (ours, theirs))
    faster = peer / mine
    report.row(
        "Warm search",
        duration(mine),
        duration(peer),
        f"{faster:.0f} times faster",
        target="≥ 20",
        met=faster >= 20,
    )
    for name, size, most in (
        ("Characters of text", lambda answer: answer.characters, 0.25),
        ("Characters of the whole result", lambda answer: len(json.dumps(answer.result)), None),
    ):
        mine, peer = (median(map(size, answers)) for answers in (ours, theirs))
        target, met = (f"≤ {most}", mine / peer <= most) if most else ("", True)
        report.row(name, f"{mine:,.0f}", f"{peer:,.0f}", f"{mine / peer:.2f}", target=target, met=met)
    return report.all_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the command that starts macos-automator-mcp")
    parser.add_argument(
        "--requests", type=Path, default=HELD_OUT, help="a request, a tab and its ids, a line"
    )
    options = parser.parse_args()
    rows = [line.split("\t") for line in options.requests.read_text(encoding="utf-8").splitlines()]
    requests = [request for request, _ in rows]
    ours = ask([MACWRIGHT, "serve", "--toolsets", "scripts"], requests)
    all_met = report_ranking(ours, [set(ids.split()) for _, ids in rows])
    if options.peer:
        all_met &= report_cost(ours[::3], ask(shlex.split(options.peer), requests[::3]))
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
