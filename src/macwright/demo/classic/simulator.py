"""The simulated Classic agent's loop: polling a real folder, with faults injected on request."""

import os
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from macwright.demo.classic import wire
from macwright.demo.classic.commands import CAPABILITIES, FREE_KB, Commands
from macwright.demo.classic.machine import Machine, sample_machine

_TICKS_PER_SECOND = 60


@dataclass
class Faults:
    """The faults to inject. A `_probability` is the chance, from 0 to 1, that one command has that fault."""

    delay: float = 0.0
    """Seconds between reading a command and running it, in which the heartbeat stops too."""
    delayed_probability: float = 1.0
    partial_probability: float = 0.0
    """The chance that a reply is written in two parts."""
    partial_seconds: float = 0.3
    lost_probability: float = 0.0
    """The chance that a command runs and gets no reply."""
    clock_skew: float = 0.0
    """Seconds by which the Mac's clock and its files' times are ahead."""
    cannot_delete: bool = False
    """Commands stay in the inbox, and so run again."""


class SimulatedMac:
    """A Mac that answers commands in a shared folder, on a thread, while `running()` is open."""

    def __init__(
        self,
        folder: Path,
        machine: Machine | None = None,
        *,
        quirks: bool = True,
        faults: Faults | None = None,
        poll_seconds: float = 0.5,
        beat_seconds: float = 2.0,
        on_command: Callable[[wire.Request], None] = lambda _request: None,
    ) -> None:
        self.folder = folder
        self.machine = machine or sample_machine()
        self.faults = faults or Faults()
        self.injected: Counter[str] = Counter()
        self._quirks = quirks
        self._commands = Commands(self.machine, folder / "assets", quirks=quirks)
        self._poll_seconds = poll_seconds
        self._beat_seconds = beat_seconds
        self._on_command = on_command
        self._random = random.Random(folder.name)
        self._stopping = threading.Event()
        self._heartbeat_at = 0.0

    @contextmanager
    def running(self) -> Iterator["SimulatedMac"]:
        self._stopping.clear()
        self._write_heartbeat()
        thread = threading.Thread(target=self._serve, name="simulated-mac", daemon=True)
        thread.start()
        try:
            yield self
        finally:
            self._stopping.set()
            thread.join()

    def _serve(self) -> None:
        while not self._stopping.wait(self._poll_seconds):
            with suppress(OSError):  # The share may be away for a while.
                self.machine.drain()
                if time.monotonic() - self._heartbeat_at >= self._beat_seconds:
                    self._write_heartbeat()
                for path in (self.folder / "inbox").iterdir():
                    if path.name.startswith("C") and path.name.endswith(".msg"):
                        self._answer(path)

    def _answer(self, path: Path) -> None:
        request = wire.read_request(path.read_bytes(), exact=not self._quirks)
        faults = self.faults
        self._on_command(request)
        if faults.delay and self._should_inject("delay", faults.delayed_probability):
            self._stopping.wait(faults.delay)
        self.machine.drain()
        sequence = request.number("SEQ")
        reply = wire.message(wire.line("SEQ", sequence) + self._commands.run(request), self._clock())
        if not self._should_inject("lost reply", faults.lost_probability):
            self._write_reply(self.folder / f"outbox/R{sequence:05d}.msg", reply)
        if not faults.cannot_delete:
            path.unlink(missing_ok=True)

    def _write_reply(self, path: Path, reply: bytes) -> None:
        # Straight to the final name, and over any old reply without shortening it.
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666), "wb", buffering=0) as file:
            if self._should_inject("partial write", self.faults.partial_probability):
                written = file.write(reply[: self._random.randrange(len(reply) - 1)])
                reply = reply[written:]
                self._stopping.wait(self.faults.partial_seconds)
            file.write(reply)

    def _write_heartbeat(self) -> None:
        self._heartbeat_at = time.monotonic()
        path = self.folder / "heartbeat"
        facts = {
            "UPTIME": self._commands.uptime,
            "TICKS": int(self._heartbeat_at * _TICKS_PER_SECOND) % 2**31,
            "FRONTAPP": self.machine.front.name,
            "FREEMEM": FREE_KB,
        }
        if not self._quirks:
            facts["CAPS"] = CAPABILITIES
        clock = self._clock()
        path.unlink(missing_ok=True)
        path.write_bytes(wire.message("".join(wire.line(key, value) for key, value in facts.items()), clock))
        os.utime(path, (clock.timestamp(), clock.timestamp()))

    def _clock(self) -> datetime:
        return datetime.fromtimestamp(time.time() + self.faults.clock_skew).astimezone()

    def _should_inject(self, fault: str, share: float) -> bool:
        is_injected = self._random.random() < share
        if is_injected:
            self.injected[fault] += 1
        return is_injected


def make_share(folder: Path) -> Path:
    for name in ("inbox", "outbox", "assets"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    return folder
