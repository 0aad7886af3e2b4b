"""The commands `serve` and `demo`."""

from typing import Any

import click

from macwright.cli import options


@click.command()
@click.option("--transport", metavar="NAME", help="stdio (the default), streamable-http or sse.")
@click.option("--host", metavar="ADDRESS", help="The address for HTTP. By default 127.0.0.1.")
@click.option("--port", type=int, help="The port for HTTP. By default 8765; 0 picks a free one.")
@options.selection
def serve(**flags: Any) -> None:
    """Run the MCP server."""
    import gc
    import logging

    # What start-up allocates lives until exit, so collecting garbage meanwhile would waste time.
    gc.disable()
    from macwright.app import open_app

    logging.basicConfig(format="macwright: %(levelname)s: %(message)s")
    with open_app(flags, demo=flags["demo"]) as app:
        if app.environment.settings.transport == "stdio":
            from macwright.server.stdio import serve_stdio as run
        else:
            from macwright.server.http import serve_http as run
        gc.freeze()
        gc.enable()
        run(app)


@click.command()
def demo() -> None:
    """Take a tour on sample data, through a real MCP client."""
    from macwright.cli.views.tour import TourView
    from macwright.demo.tour import take_tour

    take_tour(TourView())
