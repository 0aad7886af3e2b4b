"""A group of tools with the service that they share."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.tool import Tool

Service = TypeVar("Service")


@dataclass(frozen=True)
class Finding:
    """One line of `doctor`'s report."""

    subject: str
    status: Literal["ok", "note", "problem"]
    detail: str
    remedy: str | None = None


@dataclass(frozen=True)
class Resource:
    """A JSON document at an address. Reading it is a call of `reader`, which need not be on offer itself."""

    uri: str
    name: str
    reader: Tool
    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class ConditionalTools(Generic[Service]):
    """Tools that are listed only while the service can serve them. They can be called even when not."""

    tools: Sequence[Tool]
    available: Callable[[Service], Sequence[Tool]]
    """Must be quick, because every listing waits for it."""


@dataclass
class Toolset(Generic[Service]):
    name: str
    tools: Sequence[Tool]
    start: Callable[[], Service]
    """Runs on the first call, and again after a failure, so that a broken toolset stops nothing else."""
    stop: Callable[[Service], None] = lambda _service: None
    diagnose: Callable[[Service, CallContext], Iterable[Finding]] = lambda _service, _call: ()
    instructions: str = ""
    workers: int = 4
    worker_key: Callable[[Service, Mapping[str, Any]], str] | None = None
    """What a call with these arguments works on, such as one Mac. Each subject has workers of its own."""
    resources: Callable[[Service], Iterable[Resource]] | None = None
    conditional_tools: ConditionalTools[Service] | None = None
    _service: Service | None = field(default=None, init=False)
    _starting: threading.Lock = field(default_factory=threading.Lock, init=False)

    def service(self) -> Service:
        with self._starting:
            if self._service is None:
                self._service = self.start()
            return self._service

    def all_tools(self) -> list[Tool]:
        return [*self.tools, *(self.conditional_tools.tools if self.conditional_tools else ())]

    def listed_tools(self) -> list[Tool]:
        # A service that cannot start says why when it is called.
        with suppress(ToolError, OSError):
            return [
                *self.tools,
                *(self.conditional_tools.available(self.service()) if self.conditional_tools else ()),
            ]
        return list(self.tools)

    def close(self) -> None:
        with self._starting:
            if self._service is not None:
                self.stop(self._service)
                self._service = None
