"""The `history` command, which puts `history_search` on the command line."""

from typing import Any

import click

from macwright.cli import options


@click.command()
@options.words
@click.option("--bookmarks", "kind", flag_value="bookmarks", help="Only bookmarks.")
@click.option("--reading-list", "kind", flag_value="reading_list", help="Only Safari's Reading List.")
@click.option("--visited", "kind", flag_value="history", help="Only pages that were visited.")
@click.option("--browser", metavar="NAME", help="Only Safari, Chrome or one profile.")
@options.date_range
@options.limit(20)
@options.cursor
@options.as_json
@click.option(
    "--db", "history_db", metavar="PATH", help="A History.db or History file, or a browser's folder."
)
@options.demo
def history(as_json: bool, history_db: str | None, demo: bool, kind: str | None, **arguments: Any) -> None:
    """Find web pages in Safari's and Chrome's history and bookmarks by WORDS of their title or address.

    Without WORDS, list the latest. For a phrase, or to exclude a word, quote it all: '"big sur" -hotel'.
    """
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.history import show_web_pages
    from macwright.toolsets.history.tools import history_search

    with open_runner({"toolsets": "history", "history_db": history_db, "demo": demo}, native=True) as runner:
        found = runner.data(history_search, kind=kind or "all", **arguments)
    if as_json:
        show_json(found)
    else:
        show_web_pages(found, arguments["words"])
