from typing import Any

from macwright.appdata.notes.settings import USUAL_PATH, NotesSettings
from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.macos.permissions import FULL_DISK_ACCESS
from macwright.toolset_spec import ToolsetSpec, store_may_exist


def _build(environment: Environment) -> Toolset[Any]:
    from macwright.toolsets.notes.doctor import diagnose
    from macwright.toolsets.notes.search_source import search
    from macwright.toolsets.notes.service import Notes
    from macwright.toolsets.notes.tools import TOOLS

    return Toolset(
        SPEC.name, TOOLS, start=lambda: Notes(environment), stop=Notes.close, diagnose=diagnose, search=search
    )


def _has_store(environment: Environment) -> bool:
    return store_may_exist(environment, environment.settings.section(NotesSettings).notes_db, USUAL_PATH)


SPEC = ToolsetSpec(
    "notes",
    _build,
    is_on_by_default=_has_store,
    why_off="Notes has no store here, and MACWRIGHT_NOTES_DB names none.",
    settings=NotesSettings,
    permissions=(FULL_DISK_ACCESS,),
    reads="all your notes and their attachments, but only the titles of locked ones",
    replaces_recipes={
        "notes_search": "notes_search",
        "notes_list": "notes_search",
        "notes_read": "notes_read",
    },
)
