"""`history_search` over stdio, beside one SQL scan of the same file's titles and addresses."""

import argparse
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase

from benchmarks.client import Server
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT
from macwright.demo.history.browser_files import ChromeWriter, SafariWriter

MOST_TIMES_A_SCAN = 2
_ROUNDS = 7
_RARE = "zanzibarquux"
_SEARCHES = {
    "A rare word": _RARE,
    "A common word": "news",
    "Two common words": "news guide",
    "A word with an accent": "café",
    "No match": "qqxzzv",
    "No words": "",
}
_SCANS = {
    SafariWriter: """SELECT url, title, visit_time FROM history_visits
        JOIN history_items ON history_items.id = history_item WHERE title LIKE ?1 OR url LIKE ?1""",
    ChromeWriter: """SELECT urls.url, title, visit_time FROM visits
        CROSS JOIN urls ON urls.id = visits.url WHERE title LIKE ?1 OR urls.url LIKE ?1""",
}


def generate(writer: SafariWriter | ChromeWriter, size: int) -> None:
    """A year of visits, about four to a page. A third of the titles have a dash that is not ASCII."""
    chance = random.Random(size)
    invented = ("".join(chance.choices(ascii_lowercase, k=chance.randint(3, 9))) for _ in range(20_000))
    words = ["the", "news", "guide", *invented]
    words[200] = "café"
    weights = list(accumulate(1 / rank for rank in range(2, len(words) + 2)))
    pages: list[tuple[str, str]] = []
    writer.db.execute("BEGIN")
    for number in range(size):
        if number % 4 == 0:
            site, *title = chance.choices(words, cum_weights=weights, k=7)
            if number % (size // 5) == 0:
                title[0] = _RARE
            url = f"https://www.{site}.example/{'-'.join(title[1:4]).replace('é', '%C3%A9')}?id={number}"
            pages.append((url, f"{' '.join(title).capitalize()} {chance.choice('|-–')} {site.title()}"))
        url, title_text = pages[-1] if number % 4 == 0 else chance.choice(pages[-2000:])
        at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=365 * number / size)
        writer.visit(url, title_text, at)
    writer.db.execute("COMMIT")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200_000, help="how many visits to generate")
    size = parser.parse_args().size
    report = Report(f"{size:,} visits", "macwright", "One SQL scan", "Ratio")
    for writer_type, scan in _SCANS.items():
        with tempfile.TemporaryDirectory() as folder:
            with closing(writer_type(Path(folder))) as writer:
                generate(writer, size)
            settings = {"MACWRIGHT_HOME": f"{folder}/home", "MACWRIGHT_HISTORY_DB": str(writer.path)}
            with (
                closing(sqlite3.connect(writer.path)) as db,
                Server([MACWRIGHT, "serve", "--toolsets=history"], settings) as server,
            ):
                browser = writer_type.__name__.removesuffix("Writer")
                first, scanned = _measure(server, _RARE, db, scan, rounds=1)
                report.row(
                    f"{browser}: a new server's first search",
                    duration(first),
                    duration(scanned),
                    f"{first / scanned:.1f}",
                )
                for name, words in _SEARCHES.items():
                    ours, theirs = _measure(server, words, db, scan)
                    cells = (duration(ours), duration(theirs), f"{ours / theirs:.1f}")
                    label = f"{browser}: {name.lower()}"
                    report.row(
                        label, *cells, target=f"≤ {MOST_TIMES_A_SCAN}", met=ours / theirs <= MOST_TIMES_A_SCAN
                    )
    return 0 if report.all_met else 1


def _measure(
    server: Server, words: str, db: sqlite3.Connection, scan: str, rounds: int = _ROUNDS
) -> tuple[float, float]:
    """In turn, so that both meet the same load. The scan is for the rare word, which is its fastest."""
    ours = []
    theirs = []
    for _ in range(rounds):
        seconds, found = server.time_call("history_search", words=words)
        ours.append(seconds)
        began = time.perf_counter()
        rows = db.execute(scan, [f"%{_RARE}%"]).fetchall()
        theirs.append(time.perf_counter() - began)
    if words == _RARE:
        assert {page["url"] for page in found["pages"]} == {url for url, _, _ in rows}
    return statistics.median(ours), statistics.median(theirs)


if __name__ == "__main__":
    sys.exit(main())
