"""The declaration of the scripts toolset."""

from typing import Any

from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.macos.permissions import ACCESSIBILITY, AUTOMATION, SCREEN_RECORDING
from macwright.toolset_spec import ToolsetSpec
from macwright.toolsets.scripts.settings import ScriptsSettings


def _build(environment: Environment) -> Toolset[Any]:
    from macwright.toolsets.scripts.service import Scripts
    from macwright.toolsets.scripts.validation import diagnose

    settings = environment.settings.section(ScriptsSettings)
    if settings.compat:
        from macwright.toolsets.scripts.compat import INSTRUCTIONS, TOOLS
    else:
        from macwright.toolsets.scripts.tools import INSTRUCTIONS, TOOLS
    toolset = Toolset(
        SPEC.name,
        TOOLS,
        start=lambda: Scripts(environment),
        diagnose=diagnose,
        instructions=INSTRUCTIONS,
        workers=8,
    )
    if settings.kb_parsing == "eager":
        # Any search loads the recipes and builds their index.
        toolset.service().library().search("warm", None)
    return toolset


SPEC = ToolsetSpec(
    "scripts",
    _build,
    settings=ScriptsSettings,
    permissions=(ACCESSIBILITY, SCREEN_RECORDING, AUTOMATION),
    compat_profile="macos-automator",
)
