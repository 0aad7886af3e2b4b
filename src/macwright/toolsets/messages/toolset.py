from functools import partial
from pathlib import Path

from macwright.core.settings import Folders, Settings
from macwright.core.toolset import Toolset
from macwright.macos.permissions import PermissionCheck
from macwright.macos.process import ProcessRunner
from macwright.toolsets.messages.doctor import diagnose
from macwright.toolsets.messages.service import Messages


def make_toolset(
    settings: Settings, folders: Folders, programs: ProcessRunner, home: Path, is_granted: PermissionCheck
) -> Toolset[Messages]:
    if settings.compat:
        from macwright.toolsets.messages.compat import INSTRUCTIONS, TOOLS
    else:
        from macwright.toolsets.messages.tools import INSTRUCTIONS, TOOLS
    return Toolset(
        "messages",
        TOOLS,
        start=lambda: Messages(settings, folders, programs, home),
        stop=Messages.close,
        diagnose=partial(diagnose, is_granted),
        instructions=INSTRUCTIONS,
        workers=8,
    )
