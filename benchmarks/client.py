"""A bare MCP client over stdio, so that a timing is the server's and not a client library's."""

import json
import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from typing import Any, Self

import psutil


class Server:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("MACWRIGHT_")}
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**inherited, **environment},
        )
        self._last_id = 0
        client = {"name": "benchmark", "version": "1"}
        self.request(
            "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        )
        self._send({"method": "notifications/initialized"})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate(timeout=30)

    def request(self, method: str, params: Mapping[str, Any]) -> Any:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        assert self._process.stdout
        for line in self._process.stdout:
            if (reply := json.loads(line)).get("id") == self._last_id:
                return reply["result"]
        raise RuntimeError(f"{self._process.args!r} ended without answering {method}.")

    def time_call(self, tool: str, **arguments: Any) -> tuple[float, Any]:
        """Seconds until the reply is parsed, and its structured content."""
        began = time.perf_counter()
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        seconds = time.perf_counter() - began
        if result.get("isError"):
            raise RuntimeError(f"{tool} failed: {result['content']}")
        return seconds, result["structuredContent"]

    def processor_seconds(self) -> float:
        """The processor's time that the server has used so far."""
        times = psutil.Process(self._process.pid).cpu_times()
        return float(times.user + times.system)

    def peak_megabytes(self) -> float:
        """The peak on Linux. Elsewhere, what is resident now."""
        try:
            with open(f"/proc/{self._process.pid}/status", encoding="ascii") as status:  # noqa: PTH123
                return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6
        except FileNotFoundError:
            return float(psutil.Process(self._process.pid).memory_info().rss / 1e6)

    def _send(self, message: Mapping[str, Any]) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
