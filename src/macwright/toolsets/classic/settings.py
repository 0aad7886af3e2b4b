"""The settings of the `classic` toolset."""

from pathlib import Path

from macwright.core.folders import Folders
from macwright.core.settings import PathSetting, Settings


class ClassicSettings(Settings):
    """Where the fleet file is."""

    fleet: PathSetting = None

    def fleet_path(self, folders: Folders) -> Path:
        if self.fleet:
            return self.fleet
        if self.compat:  # classic-mac-mcp looks below the working directory.
            return Path("config/fleet.json").absolute()
        return folders.config / "fleet.json"
