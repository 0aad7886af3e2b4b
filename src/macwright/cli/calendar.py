"""The commands `agenda` and `reminders`, which put the Calendar and Reminders tools on the command line."""

from typing import Any

import click

from macwright.cli import options

_reminders_dir = click.option("--reminders-dir", metavar="PATH", help="A copy of Reminders' Stores folder.")


@click.command()
@click.argument("period", nargs=-1)
@click.option("-w", "--week", is_flag=True, help="Seven days, from today or from the start of PERIOD.")
@click.option("--words", help="Only what has all of these words. With no PERIOD, also on other days.")
@click.option("--calendar", metavar="NAME", help="Only this calendar or account, and no reminders.")
@click.option(
    "--free", "free_minutes", metavar="MINUTES", type=int, default=0, help="Also free times this long."
)
@click.option("--include-declined", is_flag=True, help="Also declined and cancelled events.")
@options.as_json
@click.option("--db", "calendar_db", metavar="PATH", help="A Calendar.sqlitedb, or its folder.")
@_reminders_dir
@options.demo
def agenda(
    period: tuple[str, ...],
    week: bool,
    as_json: bool,
    calendar_db: str | None,
    reminders_dir: str | None,
    demo: bool,
    **filters: Any,
) -> None:
    """Show the events of a PERIOD, and the reminders that are due.

    PERIOD is today by default, or such as tomorrow, friday, week, next week or 2026-03. If it includes today,
    overdue reminders are shown too.
    """
    from macwright.cli.agenda import read_agenda
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.calendar import show_agenda

    flags = {"toolsets": "calendar", "calendar_db": calendar_db, "reminders_dir": reminders_dir, "demo": demo}
    with open_runner(flags, native=True) as runner:
        found = read_agenda(runner, " ".join(period), is_week=week, **filters)
    if as_json:
        show_json(found)
    else:
        show_agenda(found)


@click.command()
@options.words
@click.option("--list", metavar="NAME", help="Only this list, group or account.")
@options.date_range
@click.option("--completed", is_flag=True, help="The completed ones instead.")
@options.limit(100)
@options.cursor
@options.as_json
@_reminders_dir
@options.demo
def reminders(as_json: bool, reminders_dir: str | None, demo: bool, **arguments: Any) -> None:
    """List the open reminders, or those with all of WORDS, soonest due first.

    The dates filter by when they are due: --before now gives the overdue ones, with today's.
    """
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.calendar import show_reminder_page
    from macwright.toolsets.calendar.tools import reminders_list

    with open_runner(
        {"toolsets": "calendar", "reminders_dir": reminders_dir, "demo": demo}, native=True
    ) as runner:
        page = runner.data(reminders_list, **arguments)
    if as_json:
        show_json(page)
    else:
        show_reminder_page(page, arguments["words"])
