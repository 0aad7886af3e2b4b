"""Where macwright keeps its own files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from macwright.core.files import expand_home


@dataclass(frozen=True)
class Folders:
    """The folders for settings, for what can be rebuilt, and for what must be kept."""

    config: Path
    cache: Path
    state: Path

    @classmethod
    def under(cls, home: Path) -> "Folders":
        return cls(config=home, cache=home / "cache", state=home / "state")

    @classmethod
    def find(cls, variables: Mapping[str, str]) -> "Folders":
        """Under MACWRIGHT_HOME if that is set, and else where the system keeps such files."""
        if home := variables.get("MACWRIGHT_HOME"):
            return cls.under(expand_home(home).absolute())
        dirs = platformdirs.PlatformDirs("macwright")
        return cls(dirs.user_config_path, dirs.user_cache_path, dirs.user_state_path)

    @property
    def config_file(self) -> Path:
        return self.config / "config.toml"

    @property
    def locks(self) -> Path:
        return self.state / "locks"
