from functools import partial
from pathlib import Path

from macwright.core.settings import Folders, Settings
from macwright.core.toolset import Toolset
from macwright.macos.permissions import Probe
from macwright.macos.process import Programs
from macwright.toolsets.messages.doctor import diagnose
from macwright.toolsets.messages.service import Library


def make_toolset(
    settings: Settings, folders: Folders, programs: Programs, home: Path, is_granted: Probe
) -> Toolset[Library]:
    if settings.compat:
        from macwright.toolsets.messages.compat import INSTRUCTIONS, TOOLS
    else:
        from macwright.toolsets.messages.tools import INSTRUCTIONS, TOOLS
    return Toolset(
        "messages",
        TOOLS,
        start=lambda: Library(settings, folders, programs, home),
        stop=Library.close,
        diagnose=partial(diagnose, is_granted),
        instructions=INSTRUCTIONS,
        workers=8,
    )
