"""The stdio transport, which serves one client on stdin and stdout."""

import anyio
from mcp.server.stdio import stdio_server

from macwright.app import App
from macwright.core.threads import run_in_daemon_thread
from macwright.server.adapter import make_server


def serve_stdio(app: App) -> None:
    """Serve until the client closes stdin or goes away."""

    async def serve() -> None:
        server = make_server(app)
        # While this is open, anything else written to stdout, by us or a child, goes to stderr.
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    def run_event_loop() -> None:
        try:
            anyio.run(serve)
        except* BrokenPipeError:
            pass  # The client has gone away.

    # A read from stdin cannot be cancelled, so the main thread stays free to act on a signal.
    run_in_daemon_thread(run_event_loop, "stdio").result()
