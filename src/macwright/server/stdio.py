"""Serving one client on stdin and stdout."""

import threading
from concurrent.futures import Future

import anyio
from mcp.server.stdio import stdio_server

from macwright.app import App
from macwright.server.adapter import make_server


def serve_stdio(app: App) -> None:
    ended: Future[None] = Future()

    async def serve() -> None:
        server = make_server(app)
        # While this is open, anything else written to stdout, by us or a child, goes to stderr.
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    def run() -> None:
        try:
            ended.set_result(anyio.run(serve))
        except* BrokenPipeError:
            ended.set_result(None)
        except* BaseException as failure:
            ended.set_exception(failure)

    # A read from stdin cannot be cancelled, so the main thread stays free to act on a signal.
    threading.Thread(target=run, name="stdio", daemon=True).start()
    ended.result()
