"""The listed tools, and the workers that run them. Every front end starts its calls here."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, busy_error, suggest
from macwright.core.execution import Execution
from macwright.core.journal import Journal
from macwright.core.locks import lock_file, locked
from macwright.core.policy import Answer, Policy
from macwright.core.results import Result
from macwright.core.tool import Tool
from macwright.core.toolset import MAX_WAITING_CALLS, WAITING_POOL, Resource, Toolset


class Registry:
    """Finds a tool by name, validates its arguments, and runs its `Execution` on a worker thread."""

    def __init__(
        self, toolsets: Sequence[Toolset[Any]], policy: Policy, journal: Journal, lock_folder: Path
    ) -> None:
        self.toolsets = toolsets
        self._policy = policy
        self._journal = journal
        self._lock_folder = lock_folder
        self._tools = {tool.name: (toolset, tool) for toolset in toolsets for tool in toolset.all_tools()}
        self._workers: dict[tuple[str, str, str], ThreadPoolExecutor] = {}
        self._is_closed = False
        self._running: set[CallContext] = set()
        self._waiting: set[CallContext] = set()
        self._running_lock = threading.Lock()

    def tools(self) -> list[Tool]:
        listed = (tool for toolset in self.toolsets for tool in toolset.listed_tools())
        return [tool for tool in listed if self._policy.refusal(tool) is None]

    def find(self, name: str) -> Tool:
        if name not in self._tools:
            remedy = suggest(name, (tool.name for tool in self.tools()))
            cause = f"There is no tool `{name[:100]}`, or its toolset is off (`doctor` tells)."
            raise ToolError("unknown_tool", cause, remedy)
        return self._tools[name][1]

    def submit(
        self, name: str, arguments: Mapping[str, Any], call: CallContext, answer: Answer | None = None
    ) -> Future[Result]:
        """Start a call on its toolset's workers. It ends in a result, a ToolError or ApprovalNeeded."""
        tool = self.find(name)
        toolset, _ = self._tools[name]
        return self._start(toolset, tool, arguments, call, answer)

    def resources(self) -> list[Resource]:
        return [resource for _, resource in self._resources()]

    def read(self, uri: str, call: CallContext) -> Future[Result]:
        for toolset, resource in self._resources():
            if resource.uri == uri:
                return self._start(toolset, resource.reader, resource.arguments, call, None)
        remedy = suggest(uri, (resource.uri for resource in self.resources()))
        raise ToolError("not_found", f"There is no resource `{uri[:100]}`.", remedy)

    def close(self) -> None:
        """Cancel what is running, wait for it to be journalled, and stop the toolsets."""
        with self._running_lock:
            self._is_closed = True
            for call in self._running:
                call.cancel()
        for workers in self._workers.values():
            workers.shutdown(cancel_futures=True)
        for toolset in self.toolsets:
            toolset.close()

    def _resources(self) -> Iterator[tuple[Toolset[Any], Resource]]:
        for toolset in self.toolsets:
            if toolset.resources:
                yield from ((toolset, resource) for resource in toolset.resources(toolset.service()))

    def _start(
        self,
        toolset: Toolset[Any],
        tool: Tool,
        arguments: Mapping[str, Any],
        call: CallContext,
        answer: Answer | None,
    ) -> Future[Result]:
        valid = tool.arguments.validate(arguments)
        call.limit_time(tool.timeout)
        execution = Execution(toolset, tool, valid, call, answer, self._policy, self._journal)

        def lock(name: str | None) -> AbstractContextManager[None]:
            return locked(lock_file(self._lock_folder, name), call) if name else nullcontext()

        pool = toolset.name, tool.worker_pool, _worker_key(toolset, valid)
        with self._running_lock:
            if self._is_closed:
                raise ToolError("cancelled", "macwright is shutting down.", "Start it again.")
            workers = toolset.workers
            if tool.worker_pool == WAITING_POOL:
                self._admit_waiting(call)
                workers = MAX_WAITING_CALLS
            if pool not in self._workers:
                self._workers[pool] = ThreadPoolExecutor(workers, toolset.name)
            self._running.add(call)
        future = self._workers[pool].submit(execution.run, lock)
        future.add_done_callback(lambda _: self._forget(call))
        return future

    def _admit_waiting(self, call: CallContext) -> None:
        """A wait is refused rather than queued: in a queue it would miss what happens, and end late."""
        if len(self._waiting) >= MAX_WAITING_CALLS:
            cause = f"{MAX_WAITING_CALLS} calls are waiting already, so this one did not start."
            raise busy_error(cause, "Cancel some, or use one wait for several things.", retryable=True)
        self._waiting.add(call)

    def _forget(self, call: CallContext) -> None:
        with self._running_lock:
            self._running.discard(call)
            self._waiting.discard(call)


def _worker_key(toolset: Toolset[Any], arguments: Mapping[str, Any]) -> str:
    # An error here is raised again when the call runs, where it is journalled.
    with suppress(ToolError):
        if toolset.worker_key:
            return toolset.worker_key(toolset.service(), arguments)
    return ""
