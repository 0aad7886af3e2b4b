from pathlib import Path

from macwright.core.settings import Settings
from macwright.core.toolset import Toolset
from macwright.macos.process import ProcessRunner
from macwright.toolsets.scripts.service import Scripts
from macwright.toolsets.scripts.validation import diagnose


def make_toolset(settings: Settings, programs: ProcessRunner, home: Path) -> Toolset[Scripts]:
    if settings.compat:
        from macwright.toolsets.scripts.compat import INSTRUCTIONS, TOOLS
    else:
        from macwright.toolsets.scripts.tools import INSTRUCTIONS, TOOLS
    toolset = Toolset(
        "scripts",
        TOOLS,
        start=lambda: Scripts(settings, programs, home),
        diagnose=diagnose,
        instructions=INSTRUCTIONS,
        workers=8,
    )
    if settings.kb_parsing == "eager":
        toolset.service().shelf().search("warm", None)
    return toolset
