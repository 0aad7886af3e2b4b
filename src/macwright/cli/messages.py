"""The `messages` commands, which put the Messages tools on the command line."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from macwright.cli import options
from macwright.cli.sending import read_text, send_options
from macwright.core.limits import LARGEST_MAX_CHARS

if TYPE_CHECKING:
    from macwright.cli.tool_runner import ToolRunner
    from macwright.core.results import DataT
    from macwright.core.tool import Tool

_json_and_source = options.combine(options.as_json, options.source)
_include_junk = click.option("--include-junk", is_flag=True, help="Do not leave out junk and promotions.")
_direction = click.option("--from-me/--to-me", default=None, help="Only what you sent, or received.")


@contextmanager
def _open_messages_runner(arguments: dict[str, Any], *, has_pages: bool = True) -> Iterator["ToolRunner"]:
    """Start the Messages toolset on the chosen database, and leave in `arguments` only what a tool takes."""
    from macwright.cli.tool_runner import open_runner

    source = {name: arguments.pop(name) for name in ("messages_db", "demo")}
    if has_pages:
        arguments["max_chars"] = LARGEST_MAX_CHARS
    with open_runner({**source, "toolsets": "messages"}, native=True) as runner:
        yield runner


def _run_and_show(
    tool: "Tool[Any, DataT]", arguments: dict[str, Any], view: Callable[["DataT"], None], as_json: bool
) -> None:
    from macwright.cli.output import show_json

    with _open_messages_runner(arguments) as runner:
        result = runner.data(tool, **arguments)
    if as_json:
        show_json(result)
    else:
        view(result)


@click.group()
def messages() -> None:
    """Read, search, count, export, watch and send Apple Messages."""


@messages.command()
@click.argument("query", required=False)
@click.option("--unread", is_flag=True, help="Only chats with unread messages.")
@click.option("--needs-reply", is_flag=True, help="Only chats where someone else spoke last.")
@_include_junk
@options.date_range
@options.limit(30)
@click.option("--offset", type=int, default=0, help="How many to skip.")
@_json_and_source
def chats(as_json: bool, **arguments: Any) -> None:
    """List conversations, or those with QUERY in a name."""
    from macwright.cli.views.messages import show_chat_list
    from macwright.toolsets.messages.tools import messages_list_chats

    _run_and_show(messages_list_chats, arguments, show_chat_list, as_json)


@messages.command()
@click.argument("chat", required=False)
@click.option(
    "--around", "around_id", type=int, metavar="ID", help="Centre on a message, such as a search hit."
)
@options.date_range
@click.option("--from-oldest", is_flag=True, help="The first page instead of the last.")
@options.include_deleted
@options.limit(50)
@options.cursor
@_json_and_source
def read(as_json: bool, **arguments: Any) -> None:
    """Read a conversation. CHAT is a name, number, email address or id. 0 is the messages in no chat."""
    if all(arguments[name] is None for name in ("chat", "around_id", "cursor")):
        raise click.UsageError("Give CHAT, --around or --cursor.")
    from macwright.cli.views.messages import show_chat_page
    from macwright.toolsets.messages.tools import messages_read_chat

    _run_and_show(messages_read_chat, arguments, show_chat_page, as_json)


@messages.command()
@click.argument("query", nargs=-1, callback=lambda _context, _argument, given: " ".join(given))
@click.option(
    "-w", "--words", help="All of these, in any order. Also '\"a phrase\"', 'a OR b' and '-exclude'."
)
@click.option("--chat", metavar="CHAT", help="A name, number, email address or id.")
@click.option("--sender", metavar="PERSON", help="A name, number or email address.")
@_direction
@options.date_range
@click.option(
    "--has", metavar="KIND", help="attachment, photo, video, audio, pdf, link, address, phone_number or date."
)
@click.option("--unread", is_flag=True, help="Only what you have not read.")
@_include_junk
@options.include_deleted
@click.option("--exact-total", is_flag=True, help="Count every hit, which may take seconds.")
@options.limit(30)
@options.cursor
@_json_and_source
def search(as_json: bool, **arguments: Any) -> None:
    """Find messages that contain QUERY, or that pass the filters, newest first.

    If none contains QUERY exactly, those that have its words are shown.
    """
    from macwright.appdata.words.query import MAX_CHARACTERS, parse_words
    from macwright.cli.output import show_json
    from macwright.cli.views.messages import show_search_page
    from macwright.toolsets.messages.tools import messages_search

    query = arguments["query"]
    with _open_messages_runner(arguments) as runner:
        page = runner.data(messages_search, **arguments)
        if as_json:
            show_json(page)
            return
        # With no hit by its words either, the second search says which word failed.
        has_words = len(query) <= MAX_CHARACTERS and bool(parse_words(query).required)
        is_by_words = has_words and not page["total"] and not arguments["words"]
        if is_by_words:
            page = runner.data(messages_search, **{**arguments, "query": "", "words": query})
    show_search_page(page, query, words=arguments["words"], is_by_words=is_by_words)


@messages.command()
@click.argument("chat", required=False)
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="The file to write. By default stdout.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["jsonl", "csv", "md", "markdown", "html"], case_sensitive=False),
    help="By default, from the file's extension, or else jsonl.",
)
@click.option(
    "--archive", metavar="FOLDER", help="Write or update pages for a browser, with the attachments."
)
@click.option("--no-previews", is_flag=True, help="In an archive, do not convert HEIC or voice messages.")
@click.option("--force", is_flag=True, help="Replace the file, or change an archive's chat or dates.")
@options.date_range
@options.include_deleted
@_json_and_source
def export(
    output: str | None,
    format_name: str | None,
    archive: str | None,
    no_previews: bool,
    force: bool,
    as_json: bool,
    **arguments: Any,
) -> None:
    """Write a conversation, or all of them, as one file or as an archive with the attachments."""
    if archive is not None and (output or format_name):
        raise click.UsageError(
            "--archive writes a folder of pages, so it takes neither --output nor --format."
        )
    if archive == "" or (no_previews and archive is None):
        raise click.UsageError("Name the archive's folder, as in --archive ~/Documents/Messages.")
    from macwright.cli.messages_export import Export

    with _open_messages_runner(arguments) as runner:
        command = Export(runner.app.environment, arguments, force, as_json)
        if archive:
            command.to_archive(archive, make_previews=not no_previews)
        else:
            command.to_file(output, format_name)


@messages.command()
@click.argument("chat", required=False)
@_direction
@options.cursor
@_json_and_source
def watch(as_json: bool, **arguments: Any) -> None:
    """Print messages as they arrive, until Ctrl-C. With --json, one to a line."""
    from macwright.cli.output import show_json
    from macwright.cli.views.messages import show_messages
    from macwright.toolsets.messages.tools import messages_wait

    with _open_messages_runner(arguments) as runner:
        result = runner.data(messages_wait, **arguments, timeout=0)
        # The cursor moves on only once a result is printed, so that an interrupted one is shown again.
        arguments["cursor"] = arguments["cursor"] or result["cursor"]
        try:
            click.echo("Watching for messages. Ctrl-C stops.", err=True)
            while True:
                if as_json:
                    for message in result["messages"]:
                        show_json(message, one_line=True)
                elif result["messages"]:
                    show_messages(result["messages"])
                arguments["cursor"] = result["cursor"]
                result = runner.data(messages_wait, **arguments)
        except KeyboardInterrupt:
            click.echo(f"\nTo continue from here: --cursor {arguments['cursor']}", err=True)


@messages.command()
@click.argument("chat", required=False)
@click.option("--person", metavar="PERSON", help="Your chat with them, and what they wrote in groups.")
@options.date_range
@options.limit(10)
@_json_and_source
def stats(as_json: bool, **arguments: Any) -> None:
    """Chart your messages over time, and rank who you text most. With CHAT, only that conversation."""
    from macwright.cli.output import show_json
    from macwright.cli.views.messages_stats import show_stats
    from macwright.toolsets.messages.tools import messages_stats

    with _open_messages_runner(arguments, has_pages=False) as runner:
        result = runner.data(messages_stats, **arguments)
    show = show_json if as_json else show_stats
    show(result)


@messages.command()
@click.argument("chat")
@click.argument("text", required=False)
@click.option("--id", "is_id", is_flag=True, help="CHAT is a chat's id, and not a short code.")
@click.option("--file", type=click.Path(path_type=Path), help="Send this file instead of a text.")
@click.option("--service", metavar="imessage|sms|rcs", help="By default, the one last used.")
@send_options
@_json_and_source
def send(
    chat: str,
    text: str | None,
    is_id: bool,
    file: Path | None,
    dry_run: bool,
    as_json: bool,
    **arguments: Any,
) -> None:
    """Send TEXT, once you approve. With `-`, the text is read from stdin.

    CHAT is an exact name, a number with its country code, an email address or a group.
    """
    if (text is None) == (file is None):
        raise click.UsageError("Give either TEXT or --file.")
    from macwright.cli.output import show_json
    from macwright.cli.views.sending import show_send
    from macwright.core.errors import ToolError
    from macwright.core.files import expand_home
    from macwright.toolsets.messages.tools import messages_send

    arguments["chat_id" if is_id else "chat"] = chat
    if text is not None:
        arguments["body"] = read_text(text)
    if file is not None:
        arguments["file"] = str(expand_home(file).absolute())
    with _open_messages_runner(arguments, has_pages=False) as runner:
        try:
            result = runner.data(messages_send, **arguments, confirm=not dry_run)
        except ToolError as error:
            if not is_id and chat.isdecimal() and "`chat_id`" in error.cause:
                error.remedy = f"If {chat} is a chat's id, add --id. A number needs its country code."
            raise
    if as_json:
        show_json(result)
    else:
        show_send(result, result.get("to", chat))
