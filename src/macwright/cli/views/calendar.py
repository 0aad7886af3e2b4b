"""How events and reminders look on a terminal."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta

from rich.text import Text

from macwright.cli.agenda import Agenda
from macwright.cli.views.console import console, literal
from macwright.cli.views.lists import highlighted, show_hint, show_indented, show_range
from macwright.toolsets.calendar.results import Event, FreeTime, Reminder, ReminderPage

_TIME_WIDTH = len("09:00–10:00")
_UNITS = {"HOURLY": "hours", "DAILY": "days", "WEEKLY": "weeks", "MONTHLY": "months", "YEARLY": "years"}


def show_agenda(agenda: Agenda) -> None:
    """Each day that has anything. An event is shown on every day that it touches."""
    out = console()
    first = _clock(agenda["range"]["after"]).date()
    last = _clock(agenda["range"]["before"]).date()
    days: dict[date, list[tuple[str, Text]]] = defaultdict(list)
    for event in agenda["events"]:
        for day, times in _parts(event, first, last):
            days[day].append((times, _event_line(event, times)))
    for gap in agenda.get("free", ()):
        for day, times in _parts(gap, first, last):
            days[day].append((times, _line(times, literal("free", "green"))))
    for reminder in agenda["reminders"]:
        due = _clock(reminder.get("due") or "")
        times = f"{due:%H:%M}" if "T" in (reminder.get("due") or "") else "due"
        is_earlier = due.date() < first
        line = _line("overdue" if is_earlier else times, _reminder_text(reminder, "", with_date=is_earlier))
        days[max(first, due.date())].append(("overdue" if is_earlier else times, line))

    for day, lines in sorted(days.items()):
        out.print(literal(_heading(day), "bold underline"))
        for _, line in sorted(lines, key=lambda each: each[0][:5] if each[0][0].isdigit() else ""):
            out.print(line, soft_wrap=True)
    if not days:
        period = f"from {_heading(first)} to {_heading(last)}" if last > first else f"on {_heading(first)}"
        out.print(f"Nothing {period}.")
    for label, match in (("Last", agenda.get("previous_match")), ("Next", agenda.get("next_match"))):
        if match:
            day, times = next(_parts(match, date.min, date.max))
            out.print(literal(f"{label}: {_heading(day)}", "bold underline"))
            out.print(_event_line(match, times), soft_wrap=True)
    if "not_seen" in agenda:
        out.print(literal(agenda["not_seen"].replace("`include_declined`", "--include-declined"), "dim"))


def show_reminder_page(page: ReminderPage, words: str | None) -> None:
    out = console()
    show_range(page.get("range"))
    for reminder in page["reminders"]:
        out.print(_reminder_text(reminder, words, with_date=True), soft_wrap=True)
        show_indented(out, highlighted(reminder.get("notes", ""), words, "dim"))
    if not page["reminders"]:
        out.print("No reminders match.")
    if "not_seen" in page:
        out.print(literal(page["not_seen"], "dim"))
    show_hint("More: --cursor", page.get("cursor"))


def _heading(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def _clock(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=None)


def _parts(span: Event | FreeTime, first: date, last: date) -> Iterator[tuple[date, str]]:
    """Each day that it touches, with its times on that day."""
    start = _clock(span["start"])
    end = _clock(span["end"])
    is_all_day = "T" not in span["start"]
    ends_at_midnight = not is_all_day and end > start and end.time() == time.min
    final = end.date() - timedelta(days=1) if ends_at_midnight else end.date()
    day = max(first, start.date())
    while day <= min(last, final):
        begins = f"{start:%H:%M}" if day == start.date() else "00:00"
        ends = f"{end:%H:%M}" if day == end.date() else "24:00"
        yield day, "all day" if is_all_day else f"{begins}–{ends}"
        day += timedelta(days=1)


def _line(times: str, text: Text) -> Text:
    return Text.assemble(literal(f"  {times:<{_TIME_WIDTH}}  ", "cyan"), text)


def _event_line(event: Event, times: str) -> Text:
    replies = Counter(guest["reply"] for guest in event.get("guests", ()))
    guests = ", ".join(f"{count} {reply}" for reply, count in replies.items())
    if more := event.get("more_guests"):
        guests += f", {more} more guests"
    about = [
        event.get("status"),
        event.get("my_reply") == "pending" and "not answered",
        event.get("calendar"),
        event.get("location"),
        _how_often(event.get("repeats")),
        "moved_from" in event and "moved",
        guests,
        event.get("meeting_link"),
    ]
    style = "strike" if event.get("status") in ("cancelled", "declined") else "bold"
    text = Text.assemble(literal(event["title"] or "(no title)", style), _aside(about))
    if others := event.get("conflicts_with"):
        text.append(literal(f"  overlaps {', '.join(others)}", "yellow"))
    return _line(times, text)


def _reminder_text(reminder: Reminder, words: str | None, *, with_date: bool) -> Text:
    due = (reminder.get("due") or "")[:16].replace("T", " ")
    about = [
        "/".join(filter(None, [reminder["list"], reminder.get("section")])),
        "parent" in reminder and f"under {reminder['parent']}",
        "flagged" in reminder and "flagged",
        "priority" in reminder and f"{reminder['priority']} priority",
        _how_often(reminder.get("repeats")),
        *reminder.get("tags", ()),
        reminder.get("url"),
    ]
    return Text.assemble(
        "[x] " if reminder["completed"] else "[ ] ",
        highlighted(reminder["title"], words, "bold"),
        literal(f"  {due}" if due and with_date else "", "red" if "overdue" in reminder else "cyan"),
        _aside(about),
    )


def _aside(facts: Sequence[str | bool | None]) -> Text:
    return literal("  " + " · ".join(str(fact) for fact in facts if fact), "dim")


def _how_often(rule: str | None) -> str | None:
    found = re.match(r"FREQ=(\w+)(?:;INTERVAL=(\d+))?", rule or "")
    if not found:
        return rule and "repeats"
    return f"every {found[2]} {_UNITS[found[1]]}" if found[2] else found[1].lower()
