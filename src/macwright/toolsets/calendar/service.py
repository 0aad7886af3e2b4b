"""What the Calendar and Reminders tools share between calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from macwright.appdata.hiding import Hidden
from macwright.appdata.sqlite.database import Database
from macwright.appdata.sqlite.several import Databases, list_folder
from macwright.appdata.sqlite.spec import DatabaseFile
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.environment import Environment
from macwright.toolset_spec import may_exist
from macwright.toolsets.calendar.events import rows as event_rows
from macwright.toolsets.calendar.events.schedule import Schedule
from macwright.toolsets.calendar.reminders import rows as reminder_rows
from macwright.toolsets.calendar.reminders.listing import AllReminders
from macwright.toolsets.calendar.settings import CALENDAR_PATHS, REMINDERS_FOLDERS, CalendarSettings


class Stores:
    """The service of the Calendar and Reminders tools: their open stores."""

    def __init__(self, environment: Environment) -> None:
        self._settings = environment.settings.section(CalendarSettings)
        self._home = environment.home
        self.hidden = Hidden(self._settings, "calendar")
        snapshots = environment.folders.cache / "calendar"
        self._calendar = Database(event_rows.SPEC, snapshots)
        self._reminders = Databases(reminder_rows.SPEC, snapshots)

    @contextmanager
    def schedule(self, call: CallContext) -> Iterator[tuple[event_rows.CalendarDb, Schedule]]:
        with self._calendar.read(DatabaseFile(self._calendar_path()), call) as db:
            yield (
                db,
                db.pool.cached(Schedule, lambda: Schedule(db, self.hidden), while_same=db.pool.version()),
            )

    def reminders(self, call: CallContext) -> AllReminders:
        stores, failures = self.reminder_stores(call)
        lists = {each for store in stores for each in store.lists if not self.hidden.covers(each)}
        tasks = [task for store in stores for task in store.tasks if task.folder in lists]
        return AllReminders(list(lists), tasks, failures)

    def reminder_stores(self, call: CallContext) -> tuple[list[reminder_rows.Store], list[ToolError]]:
        """Each account's store, hidden lists included, and the errors of any that cannot be read."""
        files = map(DatabaseFile, self._reminder_paths())
        stores, failures = self._reminders.read_each(files, call, reminder_rows.read_store)
        if failures and not any(store.lists for store in stores):
            raise failures[0]
        return stores, failures

    def close(self) -> None:
        self._calendar.close()
        self._reminders.close()

    def _calendar_path(self) -> Path:
        if chosen := self._settings.calendar_db:
            is_folder = chosen.suffix != ".sqlitedb" and chosen.is_dir()
            return chosen / "Calendar.sqlitedb" if is_folder else chosen
        paths = [self._home / each for each in CALENDAR_PATHS]
        return next((path for path in paths if may_exist(path)), paths[0])

    def _reminder_paths(self) -> list[Path]:
        chosen = self._settings.reminders_dir
        if chosen and chosen.suffix == ".sqlite":
            return [chosen]
        folders = [self._home / each for each in REMINDERS_FOLDERS]
        if chosen:
            folders = [chosen, chosen / "Stores", chosen / "Container_v1/Stores"]
        for folder in folders:
            if paths := [path for path in list_folder(folder, "Reminders") if path.suffix == ".sqlite"]:
                return paths
        raise reminder_rows.SPEC.missing(folders[0])
