"""A group of tools with the service that they share, and what it can offer besides tools."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.search_source import SourceAnswer, SourceQuery
from macwright.core.tool import Tool

Service = TypeVar("Service")

WAITING_POOL = "waiting"
"""The `worker_pool` of tools that mostly wait. Each call starts at once, on a thread of its own."""
MAX_WAITING_CALLS = 256


@dataclass(frozen=True)
class Finding:
    """One line of `doctor`'s report."""

    subject: str
    status: Literal["ok", "note", "problem"]
    detail: str
    remedy: str | None = None
    key: str | None = None
    """A stable name for what was found, for code that must tell findings apart. `detail` is only prose."""


@dataclass(frozen=True)
class Resource:
    """A JSON document at an address. Reading it is a call of `reader`, which need not be a listed tool."""

    uri: str
    name: str
    reader: Tool
    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class ConditionalTools(Generic[Service]):
    """Tools that are listed only while the service can serve them. They can be called even when not."""

    tools: Sequence[Tool[Service]]
    available: Callable[[Service], Sequence[Tool[Service]]]
    """Must be quick, because every listing waits for it."""


@dataclass
class Toolset(Generic[Service]):
    """A group of tools, and the life cycle of the service object that each of them is given."""

    name: str
    tools: Sequence[Tool[Service]]
    start: Callable[[], Service]
    """Makes the service. It runs on the first call, so that a broken toolset stops nothing else."""
    stop: Callable[[Service], None] = lambda _service: None
    diagnose: Callable[[Service, CallContext], Iterable[Finding]] = lambda _service, _call: ()
    """Its part of `doctor`'s report. It must not make macOS ask for a permission."""
    instructions: str = ""
    """Added to the server's instructions for the model."""
    workers: int = 4
    """How many calls of each pool run at once, `WAITING_POOL` aside. The rest are queued."""
    outlasts_clients: bool = False
    """Its tools keep their own time limits over MCP, although some clients give up sooner."""
    worker_key: Callable[[Service, Mapping[str, Any]], str] | None = None
    """What a call with these arguments works on, such as one Mac. Each key has workers of its own."""
    resources: Callable[[Service], Iterable[Resource]] | None = None
    conditional_tools: ConditionalTools[Service] | None = None
    search: Callable[[Service, CallContext, SourceQuery], SourceAnswer] | None = None
    """Makes it a source of `search_everything`. It raises a `ToolError` for a filter that it cannot apply."""
    _service: Service | None = field(default=None, init=False)
    _starting: threading.Lock = field(default_factory=threading.Lock, init=False)

    def service(self) -> Service:
        with self._starting:
            if self._service is None:
                self._service = self.start()
            return self._service

    def all_tools(self) -> list[Tool[Service]]:
        conditional = self.conditional_tools.tools if self.conditional_tools else ()
        return [*self.tools, *conditional]

    def listed_tools(self) -> list[Tool[Service]]:
        listed = list(self.tools)
        if self.conditional_tools:
            with suppress(ToolError, OSError):  # A service that cannot start says why when it is called.
                listed += self.conditional_tools.available(self.service())
        return listed

    def close(self) -> None:
        with self._starting:
            if self._service is not None:
                self.stop(self._service)
                self._service = None
