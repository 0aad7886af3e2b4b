"""The sample events and reminders, about the same invented people and plans as the sample messages."""

from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from macwright.demo.calendar import event_store, reminder_store
from macwright.demo.calendar.event_store import ACCEPTED, DECLINED, MAYBE, PENDING, EventWriter
from macwright.demo.calendar.reminder_store import ReminderWriter

_HOUR = timedelta(hours=1)
_DAY = timedelta(days=1)
_ME = ("Alex Rivera", "alex@example.com")


def build_sample_calendar(home: Path) -> Path:
    """Write the store under `home`, and return its path. It has no expanded occurrences."""
    with closing(EventWriter(home / event_store.STORE_PATH, UTC)) as store:
        _add_work(store, store.calendar("Work", account="Exchange"))
        personal = store.calendar("Home")
        dentist = store.event(personal, "Dentist", _at(0, 14, 30), _HOUR)
        store.place(dentist, "Bay Dental", "450 Sutter St")
        store.event(personal, "Sign the lease", _at(2, 17), _HOUR / 2, description="Bring the deposit.")
        store.event(personal, "Camping with Maya", _day(4), 3 * _DAY)
        born = _day(1)
        birthday = store.event(
            store.calendar("Birthdays", "Other"), "Mom’s birthday", born.replace(year=1604), _DAY
        )
        store.repeat(birthday, event_store.YEARLY)
        return store.path


def _add_work(store: EventWriter, work: int) -> None:
    standup = store.event(
        work, "Standup", _at(-60, 9, 30), _HOUR / 4, url="https://meet.google.com/sam-ple-one"
    )
    store.repeat(standup, event_store.DAILY)
    store.move(standup, _at(1, 9, 30), _at(1, 11))
    store.skip(standup, _at(2, 9, 30))

    review = store.event(
        work, "Design review", _at(0, 14), _HOUR, description="Join: https://zoom.us/j/5550100"
    )
    store.place(review, "Room 4")
    store.organize(review, "Priya Nair", "priya@example.com")
    store.invite(review, *_ME, ACCEPTED, is_me=True)
    store.invite(review, "Jon Berg", "jon@example.com", MAYBE)
    store.invite(review, "Li Wei", "wei@example.com", PENDING)

    declined = store.event(work, "Vendor lunch", _at(0, 12), _HOUR)
    store.invite(declined, *_ME, DECLINED, is_me=True)
    in_shanghai = datetime.combine(_day(-25), time(9), ZoneInfo("Asia/Shanghai"))
    store.repeat(store.event(work, "Call with Shanghai", in_shanghai, _HOUR), event_store.WEEKLY)


def build_sample_reminders(home: Path) -> Path:
    """Write a store under `home`, and return the folder that it is in."""
    with closing(ReminderWriter(home / reminder_store.STORES_PATH / "Data-sample.sqlite")) as store:
        reminders = store.new_list("Reminders")
        store.reminder(reminders, "Return the library books", _day(-2))
        lease = store.reminder(reminders, "Answer Sam about the lease", _at(0, 18), ZFLAGGED=1, ZPRIORITY=1)
        store.tag(lease, "home")
        store.repeat(store.reminder(reminders, "Water the plants", _day(1)), reminder_store.WEEKLY)
        packing = store.reminder(reminders, "Pack for camping", _day(3))
        store.reminder(reminders, "Charge the headlamp", ZPARENTREMINDER=packing)
        store.reminder(reminders, "Find the tent", ZPARENTREMINDER=packing, ZCOMPLETED=1)
        groceries = store.new_list("Groceries")
        store.section(
            groceries, "Dairy", store.reminder(groceries, "Milk"), store.reminder(groceries, "Eggs")
        )
        return store.path.parent


def _day(days_ahead: int) -> date:
    return datetime.now().astimezone().date() + timedelta(days_ahead)


def _at(days_ahead: int, hour: int, minute: int = 0) -> datetime:
    """A floating time, so that the sample day is the same in every zone."""
    return datetime.combine(_day(days_ahead), time(hour, minute))
