"""The desktop toolset's declaration."""

import os
import sys
from typing import Any

from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.gui.settings import GuiSettings
from macwright.macos.permissions import ACCESSIBILITY, SCREEN_RECORDING
from macwright.toolset_spec import ToolsetSpec


def _build(environment: Environment) -> Toolset[Any]:
    from macwright.toolsets.desktop.doctor import diagnose
    from macwright.toolsets.desktop.tools import INSTRUCTIONS, TOOLS

    return Toolset(SPEC.name, TOOLS, environment.open_desktop, diagnose=diagnose, instructions=INSTRUCTIONS)


SPEC = ToolsetSpec(
    "desktop",
    _build,
    is_on_by_default=lambda _environment: sys.platform == "darwin" or bool(os.environ.get("DISPLAY")),
    why_off="This is not a Mac, and there is no X11 display.",
    settings=GuiSettings,
    permissions=(ACCESSIBILITY, SCREEN_RECORDING),
)
