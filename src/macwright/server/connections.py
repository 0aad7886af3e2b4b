"""An HTTP server that unfinished requests cannot starve of file descriptors.

uvicorn times out only a connection that is silent after a response. One that never finishes its request stays
open for ever, and needs no token.
"""

import asyncio
import errno
import logging
import resource
import socket
import time
from typing import Any, ClassVar

import h11
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

REQUEST_SECONDS = 10
# macOS starts a process with 256. `select`, which some libraries use, fails on a descriptor above this.
_DESCRIPTORS_WANTED = 1024
# asyncio accepts this many at once, before any can be closed to make room.
_ACCEPT_BATCH = 8
_SECONDS_BETWEEN_WARNINGS = 60

log = logging.getLogger(__name__)


def run_server(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until a signal stops the process."""
    _Connection.max_timers = _raise_descriptor_limit() // 4
    config = uvicorn.Config(
        app,
        http=_Connection,
        ws="none",
        backlog=_ACCEPT_BATCH,
        log_config=None,
        access_log=False,
        timeout_graceful_shutdown=1,
    )
    _Server(config).run([listener])


def _raise_descriptor_limit() -> int:
    """Raise the limit if the system allows, and return how many descriptors to plan for."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _DESCRIPTORS_WANTED if hard == resource.RLIM_INFINITY else min(hard, _DESCRIPTORS_WANTED)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return wanted


class _Connection(H11Protocol):
    """A connection that is closed if its request is too slow, or is the oldest of too many unfinished."""

    timers: ClassVar[dict["_Connection", asyncio.TimerHandle]] = {}
    """The connections that have yet to send a whole request, oldest first."""
    max_timers: ClassVar[int]

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._update_timer()

    def data_received(self, data: bytes) -> None:
        # The app waits for a body only once it has checked the token. That body may take long, if it moves.
        if self.conn.our_state is h11.SEND_RESPONSE:
            self._stop_timer()
        super().data_received(data)
        self._update_timer()

    def on_response_complete(self) -> None:
        self._stop_timer()
        super().on_response_complete()
        self._update_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def _update_timer(self) -> None:
        if self.conn.their_state not in (h11.IDLE, h11.SEND_BODY):
            self._stop_timer()
        elif self not in self.timers:
            self.timers[self] = self.loop.call_later(REQUEST_SECONDS, self._drop)
            if len(self.timers) > self.max_timers:
                next(iter(self.timers))._drop()

    def _stop_timer(self) -> None:
        if timer := self.timers.pop(self, None):
            timer.cancel()

    def _drop(self) -> None:
        self._stop_timer()
        self.transport.abort()


class _Server(uvicorn.Server):
    """Logs a lack of descriptors once a minute. asyncio would log a traceback for each failed accept."""

    _quiet_until = 0.0

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().set_exception_handler(self._handle_loop_error)
        await super().startup(sockets)
        for listener in sockets or ():
            listener.listen(socket.SOMAXCONN)  # asyncio made the queue as short as the batch.

    def _handle_loop_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if not (isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE)):
            loop.default_exception_handler(context)
        elif time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
            log.warning("New connections must wait: %s. Close some, or raise `ulimit -n`.", error.strerror)
