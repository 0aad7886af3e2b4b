"""`notes_search` over stdio, beside the time that apple-notes-parser takes to load the same store."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.client import Server
from benchmarks.history import COMMON, RARE
from benchmarks.note_library import generate
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT
from macwright.demo.notes.note_store import NoteWriter

TIMES_FASTER = 10
_ROUNDS = 5
_FIRST = "A new process's first search"
_SEARCHES = {"A rare word": RARE, "A common word": COMMON, "Two common words": f"{COMMON} today"}
_LOAD_WITH_PEER = """
import json, sys, time
from apple_notes_parser import AppleNotesParser
began = time.perf_counter()
parser = AppleNotesParser(sys.argv[1])
parser.load_data()
seconds = time.perf_counter() - began
print(json.dumps([seconds, len(parser.notes), [note.note_id for note in parser.search_notes(sys.argv[2])]]))
"""


def generated(size: int) -> Path:
    path = Path(".bench", f"notes-{size}.sqlite")
    if not path.exists():
        print(f"Generating {size:,} notes in {path}", file=sys.stderr)
        partial = path.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        generate(partial, size)
        partial.replace(path)
    return path


def measure_round(path: Path) -> tuple[dict[str, float], set[int], float]:
    """With a new server: the seconds for each search, the rare word's notes, and the peak megabytes."""
    settings = {"MACWRIGHT_HOME": str(path.parent), "MACWRIGHT_NOTES_DB": str(path)}
    with (
        closing(NoteWriter(path)) as store,
        Server([MACWRIGHT, "serve", "--toolsets=notes"], settings) as server,
    ):
        first, page = server.time_call("notes_search", words=RARE)
        seconds = {_FIRST: first}
        for name, words in _SEARCHES.items():
            seconds[name] = server.time_call("notes_search", words=words)[0]
        added = store.note(store.folder("New"), "qqxzzv")
        seconds["After a new note"], fresh = server.time_call("notes_search", words="qqxzzv")
        assert fresh["total"] == 1
        store.update(added, ZMARKEDFORDELETION=1)
        return (
            seconds,
            {int(note["id"].rpartition("p")[2]) for note in page["notes"]},
            server.peak_megabytes(),
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PYTHON", help="a Python that has apple-notes-parser")
    parser.add_argument("--size", type=int, default=5_000, help="how many notes to generate")
    options = parser.parse_args()
    rounds = []
    loads = []
    with tempfile.TemporaryDirectory() as folder:
        for number in range(_ROUNDS):  # In turn, so that both meet the same load.
            path = Path(shutil.copyfile(generated(options.size), Path(folder, f"{number}.sqlite")))
            if options.peer:
                printed = subprocess.check_output([options.peer, "-c", _LOAD_WITH_PEER, path, RARE])
                loads.append(json.loads(printed))
            rounds.append(measure_round(path))
    timings, found, megabytes = zip(*rounds, strict=True)
    report = Report(f"{options.size:,} notes", "macwright", "apple-notes-parser's load", "Times faster")
    for name in timings[0]:
        ours = statistics.median(each[name] for each in timings)
        if loads:
            theirs = statistics.median(seconds for seconds, _, _ in loads)
            cells = (duration(ours), duration(theirs), f"{theirs / ours:.1f}")
            report.row(name, *cells, target=f"≥ {TIMES_FASTER}", met=theirs / ours >= TIMES_FASTER)
        else:
            report.row(name, duration(ours), "", "")
    report.row("Peak resident memory", f"{max(megabytes):.0f} MB", "", "")
    if loads and (loads[0][1] != options.size or set(loads[0][2]) != found[0]):
        report.row("Same notes, and same hits for the rare word", "no", "", "", met=False)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
