"""Seeded conversations with a fake WeChat that misbehaves: what goes wrong, and what reading costs."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.toolsets.wechat.trials import FAULTS, trial

COSTS = {
    "queries": "Accessibility calls",
    "nodes": "Elements read",
    "screenshots": "Screenshots",
    "seconds": "Seconds of waiting",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    options = parser.parse_args()
    total = Counter()
    for seed in range(options.first_seed, options.first_seed + options.count):
        with tempfile.TemporaryDirectory() as home:
            tally = trial(seed, Path(home))
        if faults := [fault for fault in FAULTS if tally[fault]]:
            print(f"Seed {seed}: {', '.join(faults)}", file=sys.stderr)
        total += tally
    unknown = total["unknown"] / total["messages"]
    screenshots = total["screenshots"] / total["screenfuls"]
    print(f"| {options.count} conversations, {total['messages']:,} messages | Measured | Target |")
    print("|---|---|---|")
    for fault in FAULTS:
        print(f"| {fault.capitalize()} | {total[fault]:d} | 0 |")
    print(f"| Unknown senders | {unknown:.2%} | ≤ 2% |")
    print(f"| Screenshots a screenful | {screenshots:.2f} | ≤ 1 |")
    for outcome in ("confirmed", "unconfirmed", "refused"):
        print(f"| Sends {outcome} | {total[f'send {outcome}']} | |")
    for key, name in COSTS.items():
        print(f"| {name} for 100 messages | {100 * total[key] / total['messages']:,.0f} | |")
    return int(any(total[fault] for fault in FAULTS) or unknown > 0.02 or screenshots > 1)


if __name__ == "__main__":
    sys.exit(main())
