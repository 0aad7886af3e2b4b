"""What `macwright agenda` shows: every page of a period's events, with the reminders that are due."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from macwright.cli.tool_runner import ToolRunner
from macwright.core.errors import ToolError
from macwright.toolsets.calendar.results import EventPage, Reminder, ReminderPage
from macwright.toolsets.calendar.tools import calendar_events, reminders_list

_PAGE_SIZE = 500


class Agenda(EventPage):
    """All the events of a period, and its reminders."""

    reminders: list[Reminder]
    """The open ones that are due in the period or, if it includes today, before it."""


def read_agenda(runner: ToolRunner, period: str, *, is_week: bool, **filters: Any) -> Agenda:
    if period.lower() == "week":
        period = ""
        is_week = True
    if is_week:
        first = datetime.fromisoformat(
            runner.data(calendar_events, during=period, limit=1)["range"]["after"]
        ).date()
        period = f"{first}..{first + timedelta(days=6)}"
    arguments = {**filters, "during": period, "limit": _PAGE_SIZE}
    page = runner.data(calendar_events, **arguments)
    agenda = Agenda(**page, reminders=[])
    gaps = [page.get("not_seen")]
    while "cursor" in page:
        page = runner.data(calendar_events, **arguments, cursor=page["cursor"])
        agenda["events"] += page["events"]
        gaps.append(page.get("not_seen"))
    agenda.pop("cursor", None)
    agenda.pop("truncated", None)
    if not filters["calendar"]:
        try:
            for due in _pages_of_reminders(runner, agenda, filters["words"]):
                agenda["reminders"] += due["reminders"]
                gaps.append(due.get("not_seen"))
        except ToolError as error:
            gaps.append(f"Reminders were not read. {error.cause} {error.remedy}")
    if any(gaps):
        agenda["not_seen"] = " ".join(dict.fromkeys(filter(None, gaps)))
    return agenda


def _pages_of_reminders(runner: ToolRunner, agenda: Agenda, words: str | None) -> Iterator[ReminderPage]:
    dates: dict[str, Any] = {**agenda["range"]}
    if (
        datetime.fromisoformat(dates["after"])
        <= datetime.now().astimezone()
        <= datetime.fromisoformat(dates["before"])
    ):
        del dates["after"]
    page = runner.data(reminders_list, words=words, limit=_PAGE_SIZE, **dates)
    yield page
    while "cursor" in page:
        page = runner.data(reminders_list, words=words, limit=_PAGE_SIZE, cursor=page["cursor"])
        yield page
