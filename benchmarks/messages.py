"""Messages end to end over stdio, beside apple-messages-mcp on the same database."""

import argparse
import re
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.client import Server
from benchmarks.history import CHINESE, COMMON, RARE, generate
from benchmarks.report import Report, duration
from benchmarks.startup import BASELINE, MACWRIGHT, compare, run
from macwright.demo.messages.chat_db import ChatWriter, WrittenChat, WrittenMessage
from macwright.toolsets.messages.decode.body import decode_body

SEARCHES = {
    "rare word": RARE,
    "absent word": "qqxzzv",
    "common word": COMMON,
    "two Chinese characters": CHINESE,
}
RARE_SEARCH = "Search, rare word"
AFTER_RESTART = "Search after a new message and a checkpoint"
AFTER_BUSY_RESTART = "Search after an old edit, 100 messages and a checkpoint"
FIRST_MISS = "The first with a word that no message has"
TIMES_FASTER = {
    "First index": 1.5,
    **{f"Search, {name}": 100 for name in SEARCHES},
    "List chats": 40,
    "Page of the busiest chat": 30,
    "Search after a new message": 10,
    AFTER_RESTART: 5,
    AFTER_BUSY_RESTART: 5,
}
MIN_WORDS_SPEEDUP = 50
MAX_MEGABYTES = 200


@dataclass(frozen=True)
class Contender:
    command: list[str]
    index: str
    search: str
    chats: str
    read: str
    rounds: int
    has_words: bool = False


@dataclass
class Figures:
    seconds: dict[str, float] = field(default_factory=dict)
    answers: dict[str, list[int]] = field(default_factory=dict)
    """The ids that each search found, so that speed is only compared between equal answers."""
    words: dict[str, float] = field(default_factory=dict)
    """The seconds that each search by `words` took."""
    wrong: set[str] = field(default_factory=set)
    megabytes: float = 0


def measure(contender: Contender, database: Path, scratch: Path) -> Figures:
    """On a copy of the database of its own, which it finds where a Mac keeps it."""
    figures, path = Figures(), scratch / "Library/Messages/chat.db"
    path.parent.mkdir(parents=True)
    shutil.copyfile(database, path)
    environment = {
        "HOME": str(scratch),
        "MACWRIGHT_HOME": str(scratch / "own"),
        "MACWRIGHT_MESSAGES_DB": str(path),
    }
    with closing(ChatWriter(path)) as writer:
        builds = []
        for _ in range(3):
            for cache in (scratch / "own", scratch / "Library/Caches"):
                shutil.rmtree(cache, ignore_errors=True)
            with Server(contender.command, environment) as server:
                builds.append(server.time_call(contender.index)[0])
                figures.megabytes = max(figures.megabytes, server.peak_megabytes())
        figures.seconds["First index"] = statistics.median(builds)
        with Server(contender.command, environment) as server:
            _measure_reads(contender, server, writer, figures)
            _measure_changes(contender, server, writer, figures)
            if contender.has_words:
                _measure_words(contender, server, writer, figures)
            figures.megabytes = max(figures.megabytes, server.peak_megabytes())

        def from_cold() -> float:
            began = time.perf_counter()
            with Server(contender.command, environment) as fresh:
                fresh.time_call(contender.search, query=RARE)
                return time.perf_counter() - began

        figures.seconds["Spawn and search a rare word"] = _median(from_cold, 3)
    shutil.rmtree(scratch)
    return figures


def _median(timed: Callable[[], float], rounds: int) -> float:
    return statistics.median(timed() for _ in range(rounds))


def _measure_reads(contender: Contender, server: Server, writer: ChatWriter, figures: Figures) -> None:
    def timed(name: str, tool: str, **arguments: Any) -> Any:
        first = server.time_call(tool, **arguments)[1]
        figures.seconds[name] = _median(lambda: server.time_call(tool, **arguments)[0], contender.rounds)
        return first

    for name, query in SEARCHES.items():
        found = timed(f"Search, {name}", contender.search, query=query, limit=30)["messages"]
        figures.answers[name] = [message["id"] for message in found if not message.get("tapback")]
    timed("List chats", contender.chats, limit=30)
    by_size = writer.db.execute(
        "SELECT chat_id FROM chat_message_join GROUP BY 1 ORDER BY count(*) DESC"
    ).fetchall()
    timed("Page of the busiest chat", contender.read, chat_id=by_size[0][0], limit=50)
    timed("Page of the tenth busiest", contender.read, chat_id=by_size[9][0], limit=50)
    timed("Search a common word in one small chat", contender.search, query=COMMON, chat_id=by_size[-1][0])


def _measure_words(contender: Contender, server: Server, writer: ChatWriter, figures: Figures) -> None:
    def timed(name: str, words: str) -> Any:
        calls = [server.time_call(contender.search, words=words) for _ in range(contender.rounds)]
        figures.words[name] = statistics.median(seconds for seconds, _ in calls)
        return calls[0][1]

    bodies = writer.db.execute("SELECT attributedBody, text FROM message LIMIT 50000")
    tokens = (token for body in bodies for token in re.findall(r"[a-z]{5,}", decode_body(*body).text))
    by_frequency = [word for word, _ in Counter(tokens).most_common()]
    # Words of middling frequency are the hardest: each has many hits, and together they have few.
    searches = {
        "Two common words": f"you {COMMON}",
        "Three common words": f"and {COMMON} for",
        "Three words, each in about 1% of messages": " ".join(by_frequency[30:33]),
        "Two words, each in about 0.5%": " ".join(by_frequency[100:102]),
        "Two words, each in about 0.05%": " ".join(by_frequency[1000:1002]),
        "One word in about 0.05%, and a common one": f"{by_frequency[1000]} {COMMON}",
        "Two rare words": f"{RARE} password",
        "Two rare words and a common one": f"{COMMON} hint {RARE}",
    }
    for name, words in searches.items():
        found = timed(name, words)["messages"]
        has_all = all(word in message["text"].lower() for message in found for word in words.split())
        must_find = COMMON in words.split() or RARE in words
        if not has_all or (must_find and not found):
            figures.wrong.add(name)

    name = "A misspelt rare word and a common one"
    misspelt = f"{RARE[:4]}{RARE[5:]} {COMMON}"
    figures.words[FIRST_MISS] = server.time_call(contender.search, words=misspelt)[0]
    if RARE not in timed(name, misspelt)["unmatched"][0].get("similar", ()):
        figures.wrong.add(name)


def _measure_changes(contender: Contender, server: Server, writer: ChatWriter, figures: Figures) -> None:
    def after(name: str, change: Callable[[int, str], object]) -> None:
        times = []
        for number in range(5):
            word = f"fresh{len(figures.seconds)}x{number}"
            change(number, word)
            seconds, found = server.time_call(contender.search, query=word)
            times.append(seconds)
            if len(found["messages"]) != 1:
                figures.wrong.add(name)
        figures.seconds[name] = statistics.median(times)

    def arrive(_number: int, word: str) -> None:
        writer.say(WrittenChat(1, "", "iMessage", ()), word, "me")

    def edit(number: int, word: str) -> None:
        rowid = 100 + number
        (date,) = writer.db.execute("SELECT date FROM message WHERE ROWID = ?", [rowid]).fetchone()
        writer.edit(WrittenMessage(rowid, "", None, "before", date), word)
        writer.db.execute("UPDATE message SET associated_message_type = 0 WHERE ROWID = ?", [rowid])

    def arrive_and_checkpoint(number: int, word: str) -> None:
        arrive(number, word)
        writer.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def edit_among_arrivals(number: int, word: str) -> None:
        edit(5000 + number, word)
        for _ in range(100):
            arrive(number, "hello")
        writer.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def list_after_arrival() -> float:
        arrive(0, "hello")
        return server.time_call(contender.chats, limit=30)[0]

    figures.seconds["List chats after a new message"] = _median(list_after_arrival, 5)
    after("Search after a new message", arrive)
    after("Search after an old edit", edit)
    after(AFTER_RESTART, arrive_and_checkpoint)
    after(AFTER_BUSY_RESTART, edit_among_arrivals)
    time.sleep(0.1)  # Leaves the index level with a database that has settled, for the next process.
    server.time_call(contender.search, query=RARE)


def report_speed(ours: Figures, peer: Figures | None) -> bool:
    report = Report("Call", "macwright", "Peer", "Times faster")
    for name, seconds in ours.seconds.items():
        least, is_right = TIMES_FASTER.get(name), name not in ours.wrong
        if peer is None:
            report.row(name, duration(seconds), "", "", met=is_right)
            continue
        ratio = peer.seconds[name] / seconds
        theirs = duration(peer.seconds[name]) + (", finds nothing" if name in peer.wrong else "")
        target = f"≥ {least}" if least else ""
        report.row(
            name,
            duration(seconds),
            theirs,
            f"{ratio:.1f}",
            target=target,
            met=is_right and ratio >= (least or 0),
        )
    memory = (f"{ours.megabytes:.0f} MB", f"{peer.megabytes:.0f} MB" if peer else "", "")
    report.row(
        "Peak resident memory", *memory, target=f"< {MAX_MEGABYTES} MB", met=ours.megabytes < MAX_MEGABYTES
    )
    # The peer spends some of its 30 on tapbacks, so its other hits are the start of ours.
    for name, found in (peer.answers if peer else {}).items():
        if ours.answers[name][: len(found)] != found:
            report.row(f"Same hits for the {name}", "no", "", "", met=False)
    return report.all_met


def report_words(ours: Figures, peer: Figures | None) -> bool:
    """The peer has no `words`, so each is set against its search for one rare word."""
    report = Report("`words`", "macwright", "Times faster")
    target = f"≥ {MIN_WORDS_SPEEDUP}"
    for name, seconds in ours.words.items():
        is_right = name not in ours.wrong
        if peer is None or name == FIRST_MISS:
            report.row(name, duration(seconds), "", met=is_right)
            continue
        ratio = peer.seconds[RARE_SEARCH] / seconds
        met = is_right and ratio >= MIN_WORDS_SPEEDUP
        report.row(name, duration(seconds), f"{ratio:.1f}", target=target, met=met)
    return report.all_met


def report_growth(small: Figures, large: Figures) -> bool:
    report = Report("Ten times the history", "Small", "Large", "Growth")
    rows = [(name, small.seconds[name], large.seconds[name], duration) for name in TIMES_FASTER]
    for name, before, after, show in [
        *rows,
        ("Peak memory", small.megabytes, large.megabytes, "{:.0f} MB".format),
    ]:
        report.row(
            name, show(before), show(after), f"{after / before:.1f}", target="≤ 10", met=after <= 10 * before
        )
    return report.all_met


def report_command(database: Path, scratch: Path) -> bool:
    """`macwright messages search` as a new process, once the index is built."""
    report = Report("A new process", "macwright", "Importing click and pydantic", "Ratio")
    variables = ["env", f"MACWRIGHT_HOME={scratch}", f"MACWRIGHT_MESSAGES_DB={database}"]
    search = [*variables, MACWRIGHT, "messages", "search"]
    baseline = partial(run, *variables, *BASELINE)
    run(*search, RARE)
    for name in ("rare word", "common word"):
        compare(report, f"`messages search`, {name}", partial(run, *search, SEARCHES[name]), baseline, 3)
    return report.all_met


def generated(size: int) -> Path:
    path = Path(".bench", f"chat-{size}.db")
    if not path.exists():
        print(f"Generating {size:,} messages in {path}", file=sys.stderr)
        draft = path.with_suffix(".partial")
        draft.unlink(missing_ok=True)
        generate(draft, size)
        draft.replace(path)
    return path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the command that starts apple-messages-mcp")
    parser.add_argument("--size", type=int, default=1_000_000, help="how many messages to generate")
    parser.add_argument("--database", type=Path, help=f"use a copy of this one, which should hold {RARE!r}")
    options = parser.parse_args()
    tools = ("messages_refresh_index", "messages_search", "messages_list_chats", "messages_read_chat")
    macwright = Contender([MACWRIGHT, "serve"], *tools, rounds=25, has_words=True)
    database = options.database or generated(options.size)
    with tempfile.TemporaryDirectory() as folder:
        home, peer = Path(folder, "home"), None
        ours = measure(macwright, database, home)
        if options.peer:
            tools = ("refresh_search_index", "search_messages", "list_chats", "get_chat_messages")
            peer = measure(Contender(shlex.split(options.peer), *tools, rounds=5), database, home)
        all_met = report_speed(ours, peer)
        all_met &= report_words(ours, peer)
        all_met &= report_command(database.absolute(), Path(folder, "own"))
        if not options.database:
            all_met &= report_growth(measure(macwright, generated(options.size // 10), home), ours)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
