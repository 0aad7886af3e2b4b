from typing import Any

from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.macos.permissions import FULL_DISK_ACCESS
from macwright.toolset_spec import ToolsetSpec, store_may_exist
from macwright.toolsets.calendar.settings import CALENDAR_PATHS, REMINDERS_FOLDERS, CalendarSettings


def _build(environment: Environment) -> Toolset[Any]:
    from macwright.toolsets.calendar.doctor import diagnose
    from macwright.toolsets.calendar.search_source import search
    from macwright.toolsets.calendar.service import Stores
    from macwright.toolsets.calendar.tools import TOOLS

    return Toolset(
        SPEC.name,
        TOOLS,
        start=lambda: Stores(environment),
        stop=Stores.close,
        diagnose=diagnose,
        search=search,
    )


def _has_store(environment: Environment) -> bool:
    settings = environment.settings.section(CalendarSettings)
    chosen = settings.calendar_db or settings.reminders_dir
    return store_may_exist(environment, chosen, *CALENDAR_PATHS, *REMINDERS_FOLDERS)


SPEC = ToolsetSpec(
    "calendar",
    _build,
    is_on_by_default=_has_store,
    why_off="Calendar and Reminders have no store here, and MACWRIGHT_CALENDAR_DB names none.",
    settings=CalendarSettings,
    permissions=(FULL_DISK_ACCESS,),
    reads="all your events, with their guests and notes, and all your reminders",
    replaces_recipes={
        "calendar_list_events": "calendar_events",
        "calendar_get_next_event": "calendar_events",
        "calendar_search_events": "calendar_events",
        "calendar_find_free_time": "calendar_events",
        "reminders_list": "reminders_list",
        "reminders_list_lists": "reminders_list",
    },
)
