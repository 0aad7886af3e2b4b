"""What every toolset is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from macwright.core.clock import Clock
from macwright.core.folders import Folders
from macwright.core.settings import Settings
from macwright.core.state import StateStore
from macwright.gui.settings import GuiSettings
from macwright.macos import permission_checks
from macwright.macos.permissions import PermissionCheck
from macwright.macos.process import ProcessRunner

if TYPE_CHECKING:
    from macwright.core.tool import Tool
    from macwright.gui.desktop import Desktop
    from macwright.gui.driver.platform import Platform


@dataclass(frozen=True)
class Environment:
    """A toolset's settings, and its only ways to reach the computer.

    `--demo` and the tests put fakes here and nowhere else, so no toolset has a branch for them.
    """

    settings: Settings
    folders: Folders
    programs: ProcessRunner
    home: Path
    fake_platform: "Platform | None" = None
    """Used in place of this computer's windows, keyboard and mouse."""
    clock: Clock = field(default_factory=Clock)
    is_granted: PermissionCheck = permission_checks.is_granted
    readable_root: Path = Path("/")
    """The built-in recipes, which run no program that could be faked, read no file outside it."""
    tools_by_recipe: Mapping[str, str] = field(default_factory=dict)
    """The `replaces_recipes` of every toolset that is on. `App` fills it in."""
    find_tool: "Callable[[str], Tool | None]" = lambda _name: None
    """Gives the tool of that name, of any toolset, if clients are shown it. `App` fills it in."""

    @cached_property
    def state(self) -> StateStore:
        return StateStore(self.folders.state / "state.db")

    def platform(self) -> "Platform":
        # The GUI libraries are slow to import, and most calls need none of them.
        from macwright.gui.desktop import native_platform

        return self.fake_platform or native_platform(self.settings.section(GuiSettings), self.programs)

    def open_desktop(self) -> "Desktop":
        from macwright.gui.desktop import Desktop

        return Desktop(self.platform(), self.settings.section(GuiSettings), self.folders, self.state)
