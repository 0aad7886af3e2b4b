"""The `notes` commands, which put the Notes tools on the command line."""

from typing import Any

import click

from macwright.cli import options
from macwright.core.limits import LARGEST_MAX_CHARS

_json_and_source = options.combine(
    options.as_json,
    click.option("--db", "notes_db", metavar="PATH", help="A NoteStore.sqlite, or its folder."),
    options.demo,
)


@click.group()
def notes() -> None:
    """Search and read Apple Notes."""


@notes.command()
@options.words
@click.option("--folder", help="A folder or an account, with all inside it.")
@options.date_range
@click.option("--created", is_flag=True, help="Go by when a note was made, not when it was last changed.")
@options.include_deleted
@options.limit(20)
@options.cursor
@_json_and_source
def search(as_json: bool, notes_db: str | None, demo: bool, created: bool, **arguments: Any) -> None:
    """Find the notes that have all of WORDS, newest first. Without WORDS, list them.

    For a phrase, or to exclude a word, quote it all: '"door code" -old'.
    """
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.notes import show_note_page
    from macwright.toolsets.notes.tools import notes_search

    with open_runner({"toolsets": "notes", "notes_db": notes_db, "demo": demo}, native=True) as runner:
        page = runner.data(notes_search, dated_by="created" if created else "modified", **arguments)
    if as_json:
        show_json(page)
    else:
        show_note_page(page, arguments["words"], is_by_creation=created)


@notes.command()
@click.argument("note", nargs=-1, required=True)
@click.option("--attachment", metavar="NAME", help="Read this one instead, by its name or id.")
@click.option("--offset", type=int, default=0, help="Where to start in a text, or a scan's page from 0.")
@_json_and_source
def read(as_json: bool, notes_db: str | None, demo: bool, note: tuple[str, ...], **arguments: Any) -> None:
    """Print a note as Markdown. NOTE is its id, its title, or some words of its title."""
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.notes import show_note
    from macwright.toolsets.notes.tools import notes_read

    with open_runner({"toolsets": "notes", "notes_db": notes_db, "demo": demo}, native=True) as runner:
        content = runner.data(notes_read, id=" ".join(note), max_chars=LARGEST_MAX_CHARS, **arguments)
    if as_json:
        show_json(content)
    else:
        show_note(content)
