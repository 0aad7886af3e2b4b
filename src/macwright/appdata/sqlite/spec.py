"""What a toolset tells `Database` about the app whose file it reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from macwright.core.errors import ToolError


@dataclass(frozen=True)
class DatabaseFile:
    """Where a database is. A toolset may subclass it to carry more, such as a folder of attachments."""

    path: Path
    is_frozen: bool = field(default=False, kw_only=True)
    """It is part of a backup: nothing writes to it, and SQLite must leave no file beside it."""


@dataclass(frozen=True)
class DatabaseSpec:
    """One app's database: how to recognise it, and what to tell the user when it cannot be read."""

    app: str
    """The app's name, for errors."""
    required_table: str
    """A file without this table is not this app's database."""
    remedy: str
    """How to point macwright at the right file."""
    required_column: str = "ROWID"
    optional_tables: Mapping[str, str] = field(default_factory=dict)
    """Tables that some versions lack, with the columns that queries name. An absent one reads as empty."""

    def missing(self, path: Path) -> ToolError:
        remedy = f"{self.remedy} A Mac has no database until {self.app} has been opened and set up."
        return ToolError("database_missing", f"There is no {self.app} database at {path}.", remedy)

    def unrecognised(self, path: Path, reason: str) -> ToolError:
        return ToolError("not_a_database", f"{path} is not a {self.app} database: {reason}.", self.remedy)
