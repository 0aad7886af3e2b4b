"""Sends and drafts for generated owners in many countries: wrong recipients, and needless refusals."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.report import Report
from tests.toolsets.messages.recipients.owners import REQUESTS
from tests.toolsets.messages.recipients.trial import run_trial

EXAMPLES_SHOWN = 20


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=10_000, help="Lower seeds were used for debugging.")
    parser.add_argument("--show-refusals", action="store_true")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.cases // REQUESTS)
    with tempfile.TemporaryDirectory() as folder:
        tally = run_trial(Path(folder), seeds)

    wrong = Counter(kind for kind, _ in tally.wrong)
    needless = Counter(kind for kind, _ in tally.needless)
    report = Report("Recipient given by", "Cases", "Sent or drafted", "Needless refusals", "Wrong recipients")
    columns = (tally.cases, tally.sent, needless, wrong)
    for kind in sorted(tally.cases):
        report.row(kind.capitalize(), *(f"{column[kind]:,}" for column in columns))
    report.row("All", *(f"{column.total():,}" for column in columns), target="0 wrong", met=not wrong)
    for _, case in tally.wrong[:EXAMPLES_SHOWN]:
        print(f"Wrong: {case}")
    if options.show_refusals:
        for _, case in tally.needless:
            print(f"Refused: {case}")
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
