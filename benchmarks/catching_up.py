"""The calls for catching up, and the figures for a year, over stdio, beside one SQL scan of the table."""

import argparse
import json
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.client import Server
from benchmarks.messages import generated
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT
from macwright.demo.messages.chat_db import ChatWriter, WrittenChat

MAX_CHARACTERS = 5_000
MAX_MEGABYTES = 200
ROUNDS = 7
# The least that a scan can do: it reads one small column of each row, and groups and sorts nothing.
SCAN = "SELECT sum(is_from_me) FROM message NOT INDEXED"
_APPLE_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)
_WRITTEN = "item_type = 0 AND associated_message_type = 0"


class Call(NamedTuple):
    """A call to time, and SQL of our own that must give the same figure as one field of its result."""

    tool: str
    arguments: dict[str, Any]
    field: str
    sql: str


class Timing(NamedTuple):
    """Seconds on the clock, and of the processor's time on all threads together."""

    elapsed: float
    processor: float


def calls_for(db: sqlite3.Connection) -> dict[str, Call]:
    (newest,) = db.execute("SELECT max(date) FROM message").fetchone()
    year = (_APPLE_EPOCH + timedelta(seconds=newest / 1e9)).year - 1
    start, stop = (
        int((datetime(each, 1, 1).astimezone() - _APPLE_EPOCH).total_seconds()) * 10**9
        for each in (year, year + 1)
    )
    by_size = "SELECT chat_id FROM chat_message_join GROUP BY 1 ORDER BY count(*) DESC"
    (busiest,) = db.execute(by_size).fetchone()
    linked = "message JOIN chat_message_join ON message_id = message.ROWID"
    sent = (
        f"SELECT count(*) FROM {linked} WHERE date >= {start} AND date < {stop} AND is_from_me AND {_WRITTEN}"
    )
    # SQLite takes the other columns from the row that has the maximum.
    last_turns = f"SELECT is_from_me, max(date) FROM {linked} WHERE is_from_me OR {_WRITTEN} GROUP BY chat_id"
    unread = f"SELECT count(*) FROM message WHERE is_read = 0 AND is_from_me = 0 AND {_WRITTEN}"
    return {
        "Unread messages": Call("messages_search", {"unread": True}, "total", unread),
        "Chats that need a reply": Call(
            "messages_list_chats",
            {"needs_reply": True},
            "total",
            f"SELECT count(*) FROM ({last_turns}) WHERE NOT is_from_me",
        ),
        "Figures for a year": Call("messages_stats", {"during": str(year)}, "sent", sent),
        "The same for the busiest chat": Call(
            "messages_stats",
            {"during": str(year), "chat_id": busiest},
            "sent",
            f"{sent} AND chat_id = {busiest}",
        ),
    }


def timed(action: Callable[[], object], processor_clock: Callable[[], float]) -> Timing:
    began = time.perf_counter()
    used = processor_clock()
    action()
    return Timing(time.perf_counter() - began, processor_clock() - used)


def median(timings: list[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def measure(name: str, call: Call, server: Server, writer: ChatWriter, report: Report) -> None:
    """Time the call and the scan by turns. A message arrives before each call, so no answer is cached."""
    ours = []
    scans = []
    for _ in range(ROUNDS):
        writer.say(WrittenChat(1, "", "iMessage", ()), "hello", "me")
        ours.append(timed(lambda: server.time_call(call.tool, **call.arguments), server.processor_seconds))
        scans.append(timed(lambda: writer.db.execute(SCAN).fetchall(), time.process_time))
    call_time = median(ours)
    scan_time = median(scans)
    result = server.time_call(call.tool, **call.arguments)[1]
    characters = len(json.dumps(result, ensure_ascii=False, separators=(",", ":")))
    is_right = result[call.field] == writer.db.execute(call.sql).fetchone()[0]
    report.row(
        name if is_right else f"{name}, with a wrong `{call.field}`",
        f"{characters:,}",
        f"{duration(call_time.elapsed)} ({duration(call_time.processor)})",
        f"{duration(scan_time.elapsed)} ({duration(scan_time.processor)})",
        f"{scan_time.elapsed / call_time.elapsed:.1f}",
        target=f"< {MAX_CHARACTERS:,}; > 1",
        met=is_right and characters < MAX_CHARACTERS and call_time.elapsed < scan_time.elapsed,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000, help="how many messages to generate")
    parser.add_argument("--database", type=Path, help="use a copy of this generated one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chat.db")
        shutil.copyfile(options.database or generated(options.size), path)
        environment = {"HOME": folder, "MACWRIGHT_HOME": f"{folder}/own", "MACWRIGHT_MESSAGES_DB": str(path)}
        report = Report("Call", "Characters", "Time (processor)", "One scan (processor)", "Times faster")
        with closing(ChatWriter(path)) as writer, Server([MACWRIGHT, "serve"], environment) as server:
            for name, call in calls_for(writer.db).items():
                measure(name, call, server, writer, report)
            seconds, _ = server.time_call("messages_stats")
            report.row("Figures for the whole history", "", duration(seconds), "", "")
            peak = server.peak_megabytes()
    cells = ("Peak resident memory", "", f"{peak:.0f} MB", "", "")
    report.row(*cells, target=f"< {MAX_MEGABYTES} MB", met=peak < MAX_MEGABYTES)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
