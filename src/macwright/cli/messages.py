"""`messages`: the Messages tools, for people."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from macwright.cli import options
from macwright.core.limits import LARGEST_MAX_CHARS

if TYPE_CHECKING:
    from macwright.cli.tool_runner import ToolRunner

_shared = options.combine(options.as_json, options.source)
_dates = options.combine(
    click.option("--after", metavar="TIME", help="Such as 2026-03-01, 2026-03-01T14:30, yesterday or 24h."),
    click.option("--before", metavar="TIME", help="Likewise."),
)
_deleted = click.option("--include-deleted", is_flag=True, help="Also what is in Recently Deleted.")
_cursor = click.option("--cursor", help="Go on from where an earlier run stopped.")
_direction = click.option("--from-me/--to-me", default=None, help="Only what you sent, or received.")


def _limit(default: int) -> Callable[[options.Command], options.Command]:
    return click.option("-n", "--limit", type=int, default=default, show_default=True, help="How many.")


@contextmanager
def _session(arguments: dict[str, Any]) -> Iterator["ToolRunner"]:
    """Takes the options that choose a source out of `arguments`, which leaves the tool's own."""
    from macwright.cli.tool_runner import open_runner

    source = {name: arguments.pop(name) for name in ("messages_db", "demo")}
    arguments["max_chars"] = LARGEST_MAX_CHARS
    with open_runner({**source, "toolsets": "messages"}, native=True) as session:
        yield session


def _show(tool: str, as_json: bool, arguments: dict[str, Any]) -> None:
    from macwright.cli.output import show_json
    from macwright.cli.views.messages import show_result

    with _session(arguments) as session:
        result = session.data(tool, **arguments)
    if as_json:
        show_json(result)
    else:
        show_result(tool, arguments, result)


@click.group()
def messages() -> None:
    """Read, search, export and watch Apple Messages."""


@messages.command()
@click.argument("query", required=False)
@click.option("--unread", is_flag=True, help="Only chats with unread messages.")
@_dates
@_limit(30)
@click.option("--offset", type=int, default=0, help="How many to skip.")
@_shared
def chats(as_json: bool, **arguments: Any) -> None:
    """List conversations, or those with QUERY in a name."""
    _show("messages_list_chats", as_json, arguments)


@messages.command()
@click.argument("chat", required=False)
@click.option(
    "--around", "around_id", type=int, metavar="ID", help="Centre on a message, such as a search hit."
)
@_dates
@click.option("--from-oldest", is_flag=True, help="The first page instead of the last.")
@_deleted
@_limit(50)
@_cursor
@_shared
def read(as_json: bool, **arguments: Any) -> None:
    """Read a conversation. CHAT is a name, number, email address or id."""
    if all(arguments[name] is None for name in ("chat", "around_id", "cursor")):
        raise click.UsageError("Give CHAT, --around or --cursor.")
    _show("messages_read_chat", as_json, arguments)


@messages.command()
@click.argument("query", default="")
@click.option("--chat", metavar="CHAT", help="A name, number, email address or id.")
@click.option("--sender", metavar="PERSON", help="A name, number or email address.")
@_direction
@_dates
@click.option("--has", metavar="KIND", help="attachment, link, address, phone_number or date.")
@_deleted
@_limit(30)
@_cursor
@_shared
def search(as_json: bool, **arguments: Any) -> None:
    """Find messages that contain QUERY, or that pass the filters, newest first."""
    _show("messages_search", as_json, arguments)


@messages.command()
@click.argument("chat", required=False)
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="The file to write. By default stdout.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["jsonl", "md", "markdown", "html"], case_sensitive=False),
    help="By default, from the file's extension, or else jsonl.",
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@_dates
@_deleted
@_shared
def export(output: str | None, format_name: str | None, force: bool, as_json: bool, **arguments: Any) -> None:
    """Write a conversation, or all of them, as JSON Lines, Markdown or one HTML page."""
    from macwright.cli.messages_export import export_messages
    from macwright.cli.output import show_json

    with _session(arguments) as session:
        count = export_messages(session, arguments, output, format_name, replace=force)
    if output not in (None, "-"):
        report = {"path": output, "exported": count}
        show_json(report) if as_json else click.echo(f"Wrote {count:,} messages to {output}", err=True)


@messages.command()
@click.argument("chat", required=False)
@_direction
@_cursor
@_shared
def watch(as_json: bool, **arguments: Any) -> None:
    """Print messages as they arrive, until Ctrl-C. With --json, one to a line."""
    from macwright.cli.output import show_json
    from macwright.cli.views.messages import show_messages

    with _session(arguments) as session:
        result = session.data("messages_wait", **arguments, timeout=0)
        click.echo("Watching for messages. Ctrl-C stops.", err=True)
        try:
            while True:
                for message in result["messages"]:
                    show_json(message, one_line=True) if as_json else show_messages(
                        [message], with_days=False
                    )
                arguments["cursor"] = result["cursor"]
                result = session.data("messages_wait", **arguments)
        except KeyboardInterrupt:
            click.echo(f"\nTo go on from here: --cursor {arguments['cursor'] or result['cursor']}", err=True)
