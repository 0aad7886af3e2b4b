from typing import Any

from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.macos.permissions import FULL_DISK_ACCESS
from macwright.toolset_spec import ToolsetSpec
from macwright.toolsets.history.settings import HistorySettings


def _build(environment: Environment) -> Toolset[Any]:
    from macwright.toolsets.history.doctor import diagnose
    from macwright.toolsets.history.search_source import search
    from macwright.toolsets.history.service import Browsers
    from macwright.toolsets.history.tools import TOOLS

    return Toolset(
        SPEC.name,
        TOOLS,
        start=lambda: Browsers(environment),
        stop=Browsers.close,
        diagnose=diagnose,
        search=search,
    )


SPEC = ToolsetSpec(
    "history",
    _build,
    is_on_by_default=lambda _environment: False,
    why_off="To turn it on, name `history` in the setting `toolsets`, with the others that you use.",
    settings=HistorySettings,
    permissions=(FULL_DISK_ACCESS,),
    reads="the history and bookmarks of every Safari and Chrome profile",
    replaces_recipes={"chrome_list_bookmarks": "history_search"},
)
