"""The options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def combine(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Return one decorator that adds all of these options, in this order."""

    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def _remember_json(context: click.Context, _parameter: click.Parameter, value: bool) -> bool:
    context.meta["json"] = value  # So that an error is printed as JSON too.
    return value


as_json = click.option("--json", "as_json", is_flag=True, callback=_remember_json, help="Print JSON.")
demo = click.option("--demo", is_flag=True, help="Use sample data and fake apps. Nothing real is touched.")
library = click.option("--local-kb-path", metavar="FOLDER", help="The folder of your own recipes and tips.")
fleet = click.option("--config", "fleet", metavar="FLEET.json", help="The file that lists your Classic Macs.")
source = combine(
    click.option(
        "--db", "messages_db", metavar="PATH", help="A chat.db, an sms.db or an iPhone backup folder."
    ),
    demo,
)
selection = combine(
    click.option("--toolsets", metavar="A,B", help="Turn on only these toolsets."),
    click.option("--read-only", is_flag=True, default=None, help="Refuse every call that changes something."),
    click.option(
        "--compat",
        metavar="PROFILE",
        help="Serve another server's tools: macos-automator, apple-messages, wechat-mcp or classic-mac.",
    ),
    library,
    fleet,
    source,
)
during = click.option(
    "--during", metavar="PERIOD", help="All of friday, 'last week', 2026-03 or 'Mar 1..Mar 5'."
)
date_range = combine(
    click.option("--after", metavar="TIME", help="Such as 2026-03-01T14:30, yesterday, 'friday 9am' or 24h."),
    click.option("--before", metavar="TIME", help="Written like --after. A date is its 00:00."),
    during,
)
include_deleted = click.option("--include-deleted", is_flag=True, help="Also what is in Recently Deleted.")
cursor = click.option("--cursor", help="Continue from where an earlier run stopped.")


def _join_words(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> str:
    return " ".join(given)


words = click.argument("words", nargs=-1, callback=_join_words)
"""The rest of the command line, as the argument `words`."""


def limit(default: int) -> Callable[[Command], Command]:
    return click.option(
        "-n", "--limit", type=int, default=default, show_default=True, help="How many to show."
    )
