"""A look and a key press in Calc and Writer, beside a look at the calculator, and reading them whole."""

import os
import statistics
import sys
from collections.abc import Callable
from typing import Any

from benchmarks.client import Server
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT
from benchmarks.tasks.apps import configure
from benchmarks.tasks.files import Content, Document, Spreadsheet, write_files
from tests.toolsets.desktop.linux_desktop import desktop_session

ROUNDS = 9
MAX_RATIO = 10
ROWS: list[list[str | int]] = [[f"Item {number}", number, number * 7] for number in range(1, 501)]
PARAGRAPHS = [f"Paragraph {number} of the letter." for number in range(1, 151)]
FILES: dict[str, Content] = {
    "small.ods": Spreadsheet({"Stock": [row[:2] for row in ROWS[:2]]}),
    "long.ods": Spreadsheet({"Stock": ROWS}),
    "letter.odt": Document(PARAGRAPHS),
}


def compare_with_calculator(server: Server, report: Report, file: str) -> None:
    """The three calls take turns, so that other work on the machine slows them alike."""
    calculator, looks, presses = [], [], []
    confirmed = 0
    for _ in range(ROUNDS):
        calculator.append(server.time_call("desktop_observe", app="Galculator")[0])
        looks.append(server.time_call("desktop_observe", window=file)[0])
        seconds, result = server.time_call("desktop_key", keys="down", window=file)
        presses.append(seconds)
        confirmed += result["outcome"] == "confirmed"
    base = statistics.median(calculator)
    for name, times in (("A look", looks), (f"An arrow key, {confirmed} of {ROUNDS} confirmed", presses)):
        seconds = statistics.median(times)
        figures = (duration(seconds), duration(base), f"{seconds / base:.1f}")
        report.row(file, name, *figures, target=f"≤ {MAX_RATIO}", met=seconds <= MAX_RATIO * base)


def check(server: Server, report: Report, file: str) -> None:
    """Read the file whole, and scroll to its last line."""

    def measure(name: str, tool: str, is_right: Callable[[Any], bool], **arguments: Any) -> None:
        seconds, result = server.time_call(tool, window=file, **arguments)
        report.row(file, name, duration(seconds), "", "", target="right", met=is_right(result))

    content = FILES[file]
    if isinstance(content, Document):
        lines = PARAGRAPHS
        last = PARAGRAPHS[-1]
    else:
        assert isinstance(content, Spreadsheet)
        rows = content.sheets["Stock"]
        lines = [f"| {number} | {' | '.join(map(str, row))} |" for number, row in enumerate(rows, 1)]
        last = str(rows[-1][0])

    def has_every_line(result: Any) -> bool:
        return [line for line in result["text"].splitlines() if line][-len(lines) :] == lines

    measure(f"Reading all {len(lines)} lines", "desktop_read", has_every_line)
    measure("Scrolling to the last", "desktop_scroll", lambda result: last in result["target"], text=last)


def main() -> int:
    report = Report("File", "Measure", "Time", "A look at the calculator", "Ratio")
    with desktop_session() as session:
        configure(session)
        os.environ.update(session.environment)
        write_files(session.folder / "files", FILES)
        server = Server([MACWRIGHT, "serve"], {"MACWRIGHT_HOME": str(session.folder)})
        with server, session.running("galculator"):
            server.time_call("desktop_wait", app="Galculator", text="sqrt", timeout=60)
            for file, content in FILES.items():
                with session.running("soffice", "--nologo", "--norestore", f"files/{file}"):
                    first = PARAGRAPHS[0] if isinstance(content, Document) else "Item 1"
                    server.time_call("desktop_wait", window=file, text=first, timeout=120)
                    compare_with_calculator(server, report, file)
                    check(server, report, file)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
