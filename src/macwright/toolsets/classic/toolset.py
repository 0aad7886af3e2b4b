"""The declaration of the `classic` toolset."""

from typing import Any

from macwright.core.toolset import ConditionalTools, Toolset
from macwright.environment import Environment
from macwright.toolset_spec import ToolsetSpec
from macwright.toolsets.classic.settings import ClassicSettings


def _build(environment: Environment) -> Toolset[Any]:
    from macwright.toolsets.classic.conditional_tools import CONDITIONAL_TOOLS, announced_tools
    from macwright.toolsets.classic.doctor import diagnose
    from macwright.toolsets.classic.fleet_file import read_fleet
    from macwright.toolsets.classic.resources import heartbeat_resources
    from macwright.toolsets.classic.service import Fleet

    settings = environment.settings.section(ClassicSettings)
    if settings.compat:
        from macwright.toolsets.classic.compat import INSTRUCTIONS, TOOLS
    else:
        from macwright.toolsets.classic.tools import INSTRUCTIONS, TOOLS

    def start() -> Fleet:
        entries = read_fleet(settings.fleet_path(environment.folders), compat=bool(settings.compat))
        return Fleet(entries, environment.state)

    return Toolset(
        SPEC.name,
        TOOLS,
        start=start,
        stop=Fleet.close,
        diagnose=diagnose,
        instructions=INSTRUCTIONS,
        outlasts_clients=True,
        # A Mac takes one command at a time, and a single worker keeps them in the order of asking.
        workers=1,
        worker_key=lambda fleet, arguments: fleet.find(arguments.get("target")).entry.id,
        resources=heartbeat_resources,
        conditional_tools=None if settings.compat else ConditionalTools(CONDITIONAL_TOOLS, announced_tools),
    )


def _has_fleet_file(environment: Environment) -> bool:
    settings = environment.settings.section(ClassicSettings)
    return settings.fleet is not None or settings.fleet_path(environment.folders).exists()


SPEC = ToolsetSpec(
    "classic",
    _build,
    is_on_by_default=_has_fleet_file,
    why_off="There is no fleet file. `macwright classic init` makes one.",
    settings=ClassicSettings,
    compat_profile="classic-mac",
)
