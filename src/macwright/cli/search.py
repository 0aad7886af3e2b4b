"""The `search` command, which puts `search_everything` on the command line."""

from typing import Any

import click

from macwright.cli import options


@click.command()
@options.words
@click.option("--person", help="Only what is from this name, number or email address.")
@options.during
@click.option("--sources", metavar="A,B", multiple=True, help="Only these, such as mail,notes.")
@click.option("-n", "--limit", type=int, default=10, show_default=True, help="How many from each source.")
@click.option(
    "--wait/--no-wait", "wait_for_index", default=True, help="Whether to let indexing finish first."
)
@options.as_json
@options.demo
def search(as_json: bool, demo: bool, sources: tuple[str, ...], **arguments: Any) -> None:
    """Search messages, mail, notes and any other data that is on for all of WORDS, newest first.

    For a phrase, or to exclude a word, quote it all: '"door code" -old'. The exit status is 1 if no source
    could be searched.
    """
    from macwright.appdata.everything import search_everything
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.search import show_search_results
    from macwright.core.errors import ToolError

    with open_runner({"demo": demo}, native=True) as runner:
        if not any(toolset.search for toolset in runner.app.registry.toolsets):
            remedy = "Run `macwright doctor` to see why each is off, or add --demo to search sample data."
            raise ToolError("toolset_unavailable", "No toolset that can be searched is on.", remedy)
        found = runner.data(search_everything, sources=list(sources), **arguments)
    if as_json:
        show_json(found)
    else:
        show_search_results(found, arguments["words"])
    if not found["searched"]:
        raise click.exceptions.Exit(1)
