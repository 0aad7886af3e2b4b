"""One page of `reminders_list`."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from macwright.appdata.words.query import parse_words
from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import ToolError
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import count_fitting, omit_empty
from macwright.core.text import one_line
from macwright.core.time_range import TimeRange
from macwright.toolsets.calendar.dates import bounds, local_midnight, show_moment
from macwright.toolsets.calendar.folders import Folder, find_folders, folder_names
from macwright.toolsets.calendar.reminders.rows import Task
from macwright.toolsets.calendar.results import Reminder, ReminderPage

_MAX_LINE_CHARS = 300
_MAX_LINK_CHARS = 2_000
_MAX_SUBTASKS = 50
_MAX_SHOWN_IN_FULL = 3
_BRIEF_NOTE_CHARS = 300
_FULL_NOTE_CHARS = 8_000


@dataclass(frozen=True)
class AllReminders:
    """What every account's store holds, without what the setting `hide` covers."""

    lists: list[Folder]
    tasks: list[Task]
    failures: list[ToolError]
    """One for each store that could not be read."""

    def describe_failures(self) -> list[str]:
        return [f"An account was not read. {error.cause} {error.remedy}" for error in self.failures]


@dataclass(frozen=True)
class ReminderQuery:
    """The arguments of one call."""

    dates: TimeRange
    words: str
    list_name: str
    completed: bool
    limit: int
    cursor: str | None


def list_reminders(everything: AllReminders, query: ReminderQuery) -> ReminderPage:
    dates = query.dates
    skipped = 0
    if query.cursor:
        (skipped,), packed = read_cursor("reminders", query.cursor, 1)
        dates = TimeRange.from_bytes(packed)
    lists = find_folders(everything.lists, query.list_name, "list")
    chosen = [task for task in everything.tasks if task.folder in lists]
    found = matching(chosen, query.words, dates)
    is_by_id = any(_is_id_of(task, query.words) for task in found)
    matches = [task for task in found if is_by_id or bool(task.row.is_completed) == query.completed]
    matches.sort(key=_latest_completed if query.completed else _soonest_due)

    page = dates.add_to(ReminderPage(reminders=[], total=len(matches)))
    if query.list_name or not (query.words or query.cursor):
        page["lists"] = folder_names(lists)
    gaps = everything.describe_failures()
    if query.words and len(matches) < len(found):
        gaps.append(f"Left out: {len(found) - len(matches)} {'open' if query.completed else 'completed'}.")
    if not query.completed and (overdue := _count_overdue_before(chosen, query.words, dates)):
        gaps.append(f"Overdue from before this period: {overdue}.")
    if gaps:
        page["not_seen"] = " ".join(gaps)

    shown = matches[skipped : skipped + query.limit]
    note_chars = _FULL_NOTE_CHARS if len(matches) <= _MAX_SHOWN_IN_FULL else _BRIEF_NOTE_CHARS
    described = [_describe(task, note_chars) for task in shown]
    count = count_fitting(described, DEFAULT_MAX_CHARS, beside=page)
    page["reminders"] = described[:count]
    if skipped + count < len(matches):
        page["truncated"] = True
        page["cursor"] = make_cursor("reminders", [skipped + count], dates.to_bytes())
    return page


def matching(tasks: Iterable[Task], words: str, dates: TimeRange) -> list[Task]:
    """A reminder's id matches as `words` too, which is how a caller asks for all of one."""
    if parsed := parse_words(words):
        tasks = (task for task in tasks if parsed.matches_folded(task.folded_texts) or _is_id_of(task, words))
    if dates:
        start, stop = bounds(dates)
        tasks = (task for task in tasks if _is_in_period(task, start, stop))
    return list(tasks)


def show_due(task: Task) -> str | None:
    if day := task.due_day:
        return day.isoformat()
    return None if task.due is None else show_moment(task.due)


def _count_overdue_before(tasks: Iterable[Task], words: str, dates: TimeRange) -> int:
    """Whoever asks what is due today, or this week, would want to know of these."""
    start, stop = bounds(dates)
    if not start <= time.time() < stop:
        return 0
    earlier = (task for task in tasks if not task.row.is_completed and _last_moment(task) < start)
    return len(matching(earlier, words, TimeRange()))


def _is_id_of(task: Task, words: str) -> bool:
    return words.strip().rpartition("/")[2].upper() == task.uuid.upper()


def _is_in_period(task: Task, start: float, stop: float) -> bool:
    """By its due date or, once completed, by that date too. One with no time is due for all of its day."""
    if task.row.is_completed and task.row.completed_at is not None and start <= task.row.completed_at < stop:
        return True
    due = task.due
    return due is not None and due < stop and _last_moment(task) >= start


def _last_moment(task: Task) -> float:
    """After this it is overdue."""
    if day := task.due_day:
        return local_midnight(day + timedelta(days=1)) - 1
    return math.inf if task.due is None else task.due


def _soonest_due(task: Task) -> tuple[float, Folder, int, bool]:
    """A subtask comes after its parent, unless their dates differ."""
    due = math.inf if task.due is None else task.due
    return due, task.folder, (task.parent or task).row.key, task.parent is not None


def _latest_completed(task: Task) -> float:
    return -(task.row.completed_at or 0)


def _describe(task: Task, note_chars: int) -> Reminder:
    row = task.row
    notes = row.notes.strip()
    open_subtasks = [each for each in task.subtasks if not each.row.is_completed][:_MAX_SUBTASKS]
    reminder = Reminder(
        id=task.id,
        title=_title(task),
        list=task.folder[-1],
        account=task.folder[0],
        section=task.section,
        due=show_due(task),
        overdue=not row.is_completed and _last_moment(task) < time.time(),
        completed=bool(row.is_completed),
        completed_at=show_moment(row.completed_at) if row.is_completed and row.completed_at else None,
        flagged=bool(row.is_flagged),
        priority=_priority(row.priority),
        repeats=task.repeats,
        tags=task.tags,
        parent=_title(task.parent) if task.parent else "",
        subtasks=[_title(each) for each in open_subtasks],
        url=task.url[:_MAX_LINK_CHARS],
        notes=notes[:note_chars],
        notes_cut=len(notes) > note_chars,
    )
    return {
        **omit_empty(reminder),
        "title": reminder["title"],
        "list": reminder["list"],
        "completed": reminder["completed"],
    }


def _title(task: Task) -> str:
    return one_line(task.row.title, _MAX_LINE_CHARS)


def _priority(number: int) -> Literal["high", "medium", "low"] | None:
    """As in RFC 5545, where 1 is the highest and 9 the lowest."""
    if number <= 0:
        return None
    if number == 5:
        return "medium"
    return "high" if number < 5 else "low"
