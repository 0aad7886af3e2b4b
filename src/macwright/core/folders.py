"""Where macwright keeps its own files."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from macwright.core.errors import ToolError
from macwright.core.files import expand_home

_MAC_CONFIG_FILES = ("Library/Application Support/macwright/config.toml", ".config/macwright/config.toml")


@dataclass(frozen=True)
class Folders:
    """The folders for settings, for what can be rebuilt, and for what must be kept."""

    config: Path
    cache: Path
    state: Path
    other_config_files: tuple[Path, ...] = ()
    """Where the settings may be instead, if the config folder has none."""

    @classmethod
    def under(cls, home: Path) -> "Folders":
        return cls(config=home, cache=home / "cache", state=home / "state")

    @classmethod
    def find(cls, variables: Mapping[str, str]) -> "Folders":
        """Under MACWRIGHT_HOME if that is set, and else where the system keeps such files."""
        if home := variables.get("MACWRIGHT_HOME"):
            return cls.under(_chosen_folder(home))
        dirs = platformdirs.PlatformDirs("macwright")
        # A shell's XDG_CONFIG_HOME moves the config folder, but apps that the Dock starts lack it.
        others = tuple(Path.home() / file for file in _MAC_CONFIG_FILES if sys.platform == "darwin")
        return cls(dirs.user_config_path, dirs.user_cache_path, dirs.user_state_path, others)

    @property
    def config_file(self) -> Path:
        usual = self.config / "config.toml"
        return next(filter(os.path.lexists, (usual, *self.other_config_files)), usual)

    @property
    def locks(self) -> Path:
        return self.state / "locks"


def _chosen_folder(written: str) -> Path:
    """No shell reads a client's configuration, and `$HOME/x` as written is a folder without settings."""
    path = expand_home(written.strip())
    if str(path).startswith(("$", "~", '"', "'")):
        cause = f"MACWRIGHT_HOME is {written!r:.200}, which no shell has expanded."
        raise ToolError("invalid_settings", cause, "Write a full path, starting with / or ~/.")
    return path.absolute()
