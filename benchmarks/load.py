"""Limits under load: huge pictures at once, hundreds of waits, and unfinished HTTP requests."""

import http.client
import io
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from PIL import Image

from benchmarks.report import Report, duration
from macwright.core.child_process import child_process
from macwright.demo.messages.chat_db import ChatWriter

MACWRIGHT = str(Path(sys.executable).with_name("macwright"))
# 256 descriptors, which the server cannot raise.
LIMITED = ["/bin/sh", "-c", 'ulimit -n 256; exec "$@"', "sh"]
HUGE = (11_000, 10_000)
PICTURES: dict[str, tuple[str, tuple[int, int], dict[str, Any]]] = {
    "110-megapixel PNG": ("RGBA", HUGE, {"format": "PNG"}),
    "110-megapixel GIF": ("P", HUGE, {"format": "GIF"}),
    "110-megapixel JPEG": ("RGB", HUGE, {"format": "JPEG"}),
    "110-megapixel progressive JPEG": (
        "RGB",
        HUGE,
        {"format": "JPEG", "progressive": True, "subsampling": 0},
    ),
    "110-megapixel TIFF": ("RGB", HUGE, {"format": "TIFF", "compression": "tiff_deflate"}),
    "110-megapixel WebP": ("RGB", HUGE, {"format": "WEBP", "lossless": True, "method": 0}),
    "64-megapixel AVIF": ("RGB", (8_000, 8_000), {"format": "AVIF", "speed": 10}),
    "PNG of 1 by 60,000,000": ("L", (1, 60_000_000), {"format": "PNG"}),
}


class HttpServer:
    """A real server on loopback. Each call has a connection of its own."""

    def __init__(self, process: subprocess.Popen[bytes], log: Path) -> None:
        self.process = psutil.Process(process.pid)
        self.log = log
        while "/mcp" not in log.read_text(encoding="utf-8"):
            assert process.poll() is None, log.read_text(encoding="utf-8")
            time.sleep(0.05)
        self.port = int(log.read_text(encoding="utf-8").partition("/mcp")[0].rpartition(":")[2])
        self._session: dict[str, str] = {}
        client = {"name": "benchmark", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self._post({"id": 0, "method": "initialize", "params": hello})
        self._post({"method": "notifications/initialized"})

    def call(self, tool: str, **arguments: Any) -> Any:
        """The data of the result, or of the error."""
        params = {"name": tool, "arguments": arguments}
        events = self._post({"id": os.urandom(8).hex(), "method": "tools/call", "params": params})
        result = json.loads(events.rpartition("data: ")[2])["result"]
        return result.get("structuredContent") or json.loads(result["content"][0]["text"])

    def megabytes(self) -> float:
        """What the server and its children have resident."""
        total = 0
        for process in (self.process, *self.process.children()):
            # A child that has yet to load its own program shares the server's memory.
            with suppress(psutil.NoSuchProcess):
                if process == self.process or process.cmdline() != self.process.cmdline():
                    total += process.memory_info().rss
        return total / 1e6

    def _post(self, message: dict[str, Any]) -> str:
        headers = {
            "Authorization": "Bearer benchmark",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            **self._session,
        }
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=70)) as connection:
            connection.request("POST", "/mcp", json.dumps({"jsonrpc": "2.0", **message}), headers)
            response = connection.getresponse()
            if session := response.getheader("mcp-session-id"):
                self._session = {"mcp-session-id": session}
            return response.read().decode()


@contextmanager
def serving(home: Path) -> Iterator[HttpServer]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MACWRIGHT_")}
    environment |= {"HOME": str(home), "MACWRIGHT_HOME": str(home), "MACWRIGHT_TOKEN": "benchmark"}
    environment |= {"MACWRIGHT_TOOLSETS": "messages"}
    command = [*LIMITED, MACWRIGHT, "serve", "--transport", "streamable-http", "--port", "0"]
    with (home / "log").open("wb") as log, subprocess.Popen(command, stderr=log, env=environment) as process:
        try:
            yield HttpServer(process, home / "log")
        finally:
            process.kill()


def measure_picture(report: Report, server: HttpServer, name: str, attachment_id: int) -> None:
    peak = 0.0
    began = time.perf_counter()
    with ThreadPoolExecutor(8) as pool:
        arguments = {"attachment_id": attachment_id, "max_edge": 4096}
        calls = [pool.submit(server.call, "messages_get_attachment", **arguments) for _ in range(8)]
        while not all(call.done() for call in calls):
            peak = max(peak, server.megabytes())
            time.sleep(0.002)
    answers = {call.result().get("code", "shown") for call in calls}
    report.row(
        f"Eight at once: {name}",
        f"{peak:.0f} MB; {', '.join(sorted(answers))}; {duration(time.perf_counter() - began)}",
        target="< 600 MB",
        met=peak < 600 and answers <= {"shown", "too_large"},
    )


def measure_waits(report: Report, server: HttpServer, say: Callable[[], object]) -> None:
    count = 150
    cursor = server.call("messages_wait", timeout=0)["cursor"]
    with ThreadPoolExecutor(count) as pool:
        waits = []
        for _ in range(count):
            waits.append(pool.submit(server.call, "messages_wait", cursor=cursor, timeout=40))
            time.sleep(0.02)
        began = time.perf_counter()
        server.call("messages_wait", timeout=2)
        seconds = time.perf_counter() - began
        say()
    report.row(f"A 2 s wait beside {count} others", duration(seconds), target="< 3 s", met=seconds < 3)
    missed = sum(len(wait.result().get("messages", ())) != 1 for wait in waits)
    report.row("Of those, waits that missed a message", str(missed), target="0", met=missed == 0)


def measure_unfinished_requests(report: Report, server: HttpServer) -> None:
    count = 700
    logged_before = server.log.stat().st_size
    with ExitStack() as cleanup:
        for _ in range(count):
            last = cleanup.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=30))
            last.sendall(b"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\n")
        began = time.perf_counter()
        is_served = "total_messages" in server.call("messages_stats")
        seconds = time.perf_counter() - began
        name = f"A call beside {count} unfinished requests"
        report.row(name, duration(seconds), target="< 2 s", met=is_served and seconds < 2)
        with suppress(ConnectionResetError):
            last.recv(1)
        seconds = time.perf_counter() - began
    report.row("Until the last of those is closed", duration(seconds), target="< 12 s", met=seconds < 12)
    logged = server.log.stat().st_size - logged_before
    report.row("Logged meanwhile", f"{logged:,} bytes", target="< 1,000", met=logged < 1000)


def measure_watchdog(report: Report) -> None:
    def added_seconds() -> float:
        began = time.perf_counter()
        with child_process(["true"]) as process:
            process.wait()
        middle = time.perf_counter()
        subprocess.run(["true"], check=True)
        return (middle - began) - (time.perf_counter() - middle)

    added = statistics.median(added_seconds() for _ in range(200))
    report.row("Added to a script by its watchdog", duration(added), target="< 5 ms", met=added < 0.005)


def main() -> None:
    report = Report("With 256 descriptors", "Measured")
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        with closing(ChatWriter(home / "Library/Messages/chat.db")) as chats, serving(home) as server:
            chat = chats.chat("+14155550101")
            for number, (name, (mode, size, options)) in enumerate(PICTURES.items()):
                content = io.BytesIO()
                Image.new(mode, size, "red").save(content, **options)
                attachment_id = chats.attach(chats.say(chat, "\ufffc"), str(number), content.getvalue())
                measure_picture(report, server, name, attachment_id)
            measure_waits(report, server, lambda: chats.say(chat, "reply"))
            measure_unfinished_requests(report, server)
    measure_watchdog(report)
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
