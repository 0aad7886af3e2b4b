from collections.abc import Iterator

from macwright.core.context import CallContext
from macwright.core.settings import Folders, Settings
from macwright.core.toolset import ConditionalTools, Finding, Toolset
from macwright.toolsets.classic.conditional_tools import CONDITIONAL_TOOLS, announced_tools
from macwright.toolsets.classic.fleet_file import read_fleet
from macwright.toolsets.classic.operations.liveness import survey
from macwright.toolsets.classic.resources import heartbeats
from macwright.toolsets.classic.service import Fleet, fleet_path


def make_toolset(settings: Settings, folders: Folders) -> Toolset[Fleet]:
    conditional_tools = None if settings.compat else ConditionalTools(CONDITIONAL_TOOLS, announced_tools)
    if settings.compat:
        from macwright.toolsets.classic.compat import INSTRUCTIONS, TOOLS
    else:
        from macwright.toolsets.classic.tools import INSTRUCTIONS, TOOLS
    return Toolset(
        "classic",
        TOOLS,
        start=lambda: Fleet(read_fleet(fleet_path(settings, folders), compat=bool(settings.compat)), folders),
        stop=Fleet.close,
        diagnose=_diagnose,
        instructions=INSTRUCTIONS,
        # A Mac takes one command at a time, and a single worker keeps them in the order of asking.
        workers=1,
        worker_key=lambda fleet, arguments: fleet.find(arguments.get("target")).entry.id,
        resources=heartbeats,
        conditional_tools=conditional_tools,
    )


def _diagnose(fleet: Fleet, call: CallContext) -> Iterator[Finding]:
    for mac in survey(fleet, call):
        if mac["state"] == "alive":
            yield Finding(mac["id"], "ok", "Its heartbeat is going.")
        else:
            # A Mac that is switched off is no fault in the installation.
            yield Finding(mac["id"], "problem" if mac["state"] == "unreachable" else "note", mac["note"])
