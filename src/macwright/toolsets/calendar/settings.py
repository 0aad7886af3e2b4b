from macwright.core.settings import PathSetting, Settings

# Each app has moved its store. An upgraded Mac may have both, so the newer place comes first.
CALENDAR_PATHS = (
    "Library/Group Containers/group.com.apple.calendar/Calendar.sqlitedb",
    "Library/Calendars/Calendar.sqlitedb",
)
REMINDERS_FOLDERS = (
    "Library/Group Containers/group.com.apple.reminders/Container_v1/Stores",
    "Library/Reminders/Container_v1/Stores",
)


class CalendarSettings(Settings):
    """Which stores of Calendar and Reminders are read."""

    calendar_db: PathSetting = None
    reminders_dir: PathSetting = None
