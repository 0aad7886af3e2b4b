"""Many mixed calls at once on one real server: crossed replies, leaks, growth, and slow neighbours."""

import argparse
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import anyio
import psutil
from mcp import Client, StdioServerParameters

from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT
from macwright.demo.classic.fleet import sample_fleet
from macwright.demo.messages.chat_db import ChatWriter
from tests.toolsets.desktop.linux_desktop import desktop_session

AT_ONCE, MESSAGES, CANCELLED_SHARE, SAMPLES = 16, 5000, 0.05, 10
# In osascript's place. It leaves a grandchild, as `do shell script` does.
OSASCRIPT = """#!/bin/sh
for last; do :; done
case $last in slow*) sleep 600 & wait ;; esac
echo "$last"
"""


class Request(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    is_its_answer: Callable[[Any], bool]
    never_ends: bool = False


def mixed_request(chance: random.Random, serial: int) -> Request:
    """Each reply must carry its own call's mark."""
    number, mark = chance.randrange(1, MESSAGES + 1), f"mark{serial}x"
    text, missing = f"note {number} end", f"Macintosh HD:{mark}"

    def has_text(reply: Any) -> bool:
        return [each["text"] for each in reply["messages"]] == [text]

    def script(argument: str) -> dict[str, Any]:
        return {"script_content": "return 1", "arguments": [argument]}

    weighted = [
        (30, Request("messages_search", {"query": text}, has_text)),
        (20, Request("messages_get", {"message_id": number}, lambda reply: text in str(reply))),
        (5, Request("messages_search", {mark: 1}, lambda reply: mark in reply["cause"])),
        (15, Request("execute_script", script(mark), lambda reply: reply["output"] == mark)),
        (15, Request("get_scripting_tips", {"kb_script_id": mark}, lambda reply: mark in reply["cause"])),
        (
            6,
            Request(
                "classic_mac_list_folder",
                {"target": chance.choice(["quadra", "g3"]), "path": missing},
                lambda reply: "mac_code" in reply,
            ),
        ),
        (
            3,
            Request(
                "desktop_observe",
                {"text": (key := str(serial % 9 + 1))},
                lambda reply: f'switch "{key}"' in reply["outline"],
            ),
        ),
        (3, Request("execute_script", script("slow"), lambda _reply: False, never_ends=True)),
        (3, Request("messages_wait", {"timeout": 600}, lambda _reply: False, never_ends=True)),
    ]
    return chance.choices([request for _, request in weighted], [weight for weight, _ in weighted])[0]


class Usage(NamedTuple):
    megabytes: float
    handles: int
    threads: int


class Soak:
    def __init__(self, client: Client, server: psutil.Process) -> None:
        self.client, self.server = client, server
        self.tally, self.serial, self.chance = Counter[str](), 0, random.Random(0)

    async def call(self, request: Request) -> None:
        is_cancelled = request.never_ends or self.chance.random() < CANCELLED_SHARE
        with anyio.move_on_after(self.chance.uniform(0.002, 0.2) if is_cancelled else 120) as scope:
            reply = (await self.client.call_tool(request.tool, request.arguments)).structured_content
        if scope.cancelled_caught:
            self.tally["cancelled" if is_cancelled else "unanswered"] += 1
            return
        try:
            is_right = request.is_its_answer(reply)
        except KeyError:
            is_right = False
        self.tally["answered" if is_right else "wrong"] += 1
        if not is_right:
            print(request.tool, request.arguments, str(reply)[:300], file=sys.stderr)

    async def round(self, count: int) -> Usage:
        last = self.serial + count

        async def caller() -> None:
            while self.serial < last:
                self.serial += 1
                await self.call(mixed_request(self.chance, self.serial))

        async with anyio.create_task_group() as callers:
            for _ in range(AT_ONCE):
                callers.start_soon(caller)
        await anyio.sleep(1)  # For the last cancellations to land.
        return Usage(self.server.memory_info().rss / 1e6, self.server.num_fds(), self.server.num_threads())

    async def search_seconds(self) -> float:
        times = []
        for number in range(100):
            began = time.perf_counter()
            await self.client.call_tool("messages_search", {"query": f"note {number} end"})
            times.append(time.perf_counter() - began)
        return statistics.median(times)

    async def search_seconds_beside_slow_calls(self) -> float:
        """Twice as many as there are workers to run them."""
        slow = {"script_content": "return 1", "arguments": ["slow"], "timeout_seconds": 300}
        async with anyio.create_task_group() as neighbours:
            for _ in range(AT_ONCE):
                neighbours.start_soon(self.client.call_tool, "execute_script", slow)
                neighbours.start_soon(self.client.call_tool, "messages_wait", {"timeout": 300})
            await anyio.sleep(1)
            seconds = await self.search_seconds()
            neighbours.cancel_scope.cancel()
        await anyio.sleep(1)
        return seconds


async def measure(environment: dict[str, str], calls: int) -> bool:
    async with Client(StdioServerParameters(command=MACWRIGHT, args=["serve"], env=environment)) as client:
        await client.call_tool("desktop_wait", {"text": "sqrt", "timeout": 30})
        server = next(each for each in psutil.Process().children() if "serve" in each.cmdline())
        soak = Soak(client, server)
        usages = [await soak.round(calls // SAMPLES) for _ in range(SAMPLES)]
        alone, beside = await soak.search_seconds(), await soak.search_seconds_beside_slow_calls()
        strays = len(server.children(recursive=True)) + sum(
            each.info["cmdline"] == ["sleep", "600"] for each in psutil.process_iter(["cmdline"])
        )
    print("After each tenth:", *(f"{each.megabytes:.0f} MB/{each.handles}/{each.threads}" for each in usages))
    tally, (warm, last) = soak.tally, (usages[SAMPLES // 5 - 1], usages[-1])
    report = Report(f"{calls:,} calls, {AT_ONCE} at a time", "Measured")
    report.row("Answered; cancelled", f"{tally['answered']:,}; {tally['cancelled']:,}")
    for name, count in (
        ("Crossed or wrong", tally["wrong"]),
        ("Never answered", tally["unanswered"]),
        ("Processes left", strays),
    ):
        report.row(name, str(count), target="0", met=not count)
    # Each worker keeps a database connection, and they start as needed.
    report.row(
        "File handles, after a fifth and at the end",
        f"{warm.handles}, {last.handles}",
        target="≤ 8 more",
        met=last.handles <= warm.handles + 8,
    )
    report.row(
        "Memory, likewise",
        f"{warm.megabytes:.0f} MB, {last.megabytes:.0f} MB",
        target="≤ 10% more",
        met=last.megabytes <= 1.1 * warm.megabytes,
    )
    report.row(
        "A search alone, and beside 32 stuck calls",
        f"{duration(alone)}, {duration(beside)}",
        target="≤ 3 times",
        met=beside <= 3 * alone,
    )
    return report.all_met


def write_history(path: Path) -> None:
    with closing(ChatWriter(path)) as writer:
        chat = writer.chat("+14155550101")
        for number in range(1, MESSAGES + 1):
            writer.say(chat, f"note {number} end", "me")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=20_000)
    options = parser.parse_args()
    with (
        desktop_session() as session,
        session.running("galculator"),
        sample_fleet(session.folder / "classic") as fleet,
    ):
        write_history(session.folder / "chat.db")
        (osascript := session.folder / "osascript").write_text(OSASCRIPT, encoding="ascii")
        osascript.chmod(0o755)
        settings = {
            "HOME": session.folder / "macwright",
            "MESSAGES_DB": session.folder / "chat.db",
            "OSASCRIPT": osascript,
            "FLEET": fleet,
            "DESKTOP_QUERY_MS": 1000,
        }
        environment = session.environment | {
            f"MACWRIGHT_{name}": str(value) for name, value in settings.items()
        }
        return int(not anyio.run(measure, environment, options.calls))


if __name__ == "__main__":
    sys.exit(main())
