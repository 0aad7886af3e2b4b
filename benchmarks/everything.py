"""`search_everything` over stdio, beside the slowest of its sources' own search tools."""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks import mail, messages, notes
from benchmarks.client import Server
from benchmarks.history import COMMON, RARE
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT

TIMES_SLOWER = 1.5
_ROUNDS = 41
_LIMIT = 10
_SOURCES = ("messages", "mail", "notes")
_QUESTIONS: dict[str, dict[str, Any]] = {
    "A rare word": {"words": RARE},
    "A common word": {"words": COMMON},
    "Two common words": {"words": f"{COMMON} you"},
    "A month, with no words": {"during": "2024-03"},
}


def measure(server: Server, question: dict[str, Any]) -> tuple[dict[str, float], bool]:
    """Each tool's median seconds, and whether the one search gave just what the three did."""
    seconds = defaultdict(list)
    answers = {}
    for _ in range(_ROUNDS):  # In turn, so that all meet the same load.
        for name in (*_SOURCES, "everything"):
            tool = f"{name}_search" if name in _SOURCES else "search_everything"
            elapsed, answers[name] = server.time_call(tool, limit=_LIMIT, **question)
            seconds[name].append(elapsed)
    alone = {
        (name, hit["id"])
        for name in _SOURCES
        for hit in answers[name]["notes" if name == "notes" else "messages"]
    }
    together = {(hit["source"], hit["id"]) for hit in answers["everything"]["results"]}
    is_same = alone == together and {source for source, _ in together} == set(_SOURCES)
    return {name: statistics.median(each) for name, each in seconds.items()}, is_same


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of a million messages, and so on")
    parser.add_argument(
        "--keep", type=Path, default=tempfile.gettempdir(), help="the folder for Mail's store"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "HOME": str(mail.generated(options.keep, int(100_000 * options.scale))),
            "MACWRIGHT_HOME": folder,
            "MACWRIGHT_CALL_TIMEOUT": "3600",
            "MACWRIGHT_MESSAGES_DB": str(messages.generated(int(1_000_000 * options.scale)).absolute()),
            "MACWRIGHT_NOTES_DB": str(notes.generated(int(5_000 * options.scale)).absolute()),
        }
        with Server([MACWRIGHT, "serve", "--toolsets", ",".join(_SOURCES)], settings) as server:
            server.time_call("search_everything", words=RARE, wait_for_index=True)
            report = Report("Search", "Messages", "Mail", "Notes", "Everything", "Times the slowest")
            for name, question in _QUESTIONS.items():
                seconds, is_same = measure(server, question)
                ratio = seconds["everything"] / max(seconds[source] for source in _SOURCES)
                cells = (*map(duration, seconds.values()), f"{ratio:.2f}" if is_same else "other hits")
                report.row(name, *cells, target=f"≤ {TIMES_SLOWER}", met=is_same and ratio <= TIMES_SLOWER)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
