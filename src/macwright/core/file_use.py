"""How a plan declares the files that it would use, for policy to judge."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class Access(StrEnum):
    """What a call does with a path."""

    LIST = "list"
    """Learns names, sizes and dates, and no content."""
    SEARCH = "search"
    """Looks at everything below it, and leaves the private folders out of its answer."""
    READ = "read"
    """Reads its content, and that of everything below it."""
    ADD = "add"
    """Puts new files directly in this folder. Their names are not known yet, but none is hidden."""
    CHANGE = "change"
    """Creates, edits, moves or removes it, with everything below it."""
    RUN = "run"
    """Starts it as a program."""


class FileUse(NamedTuple):
    """One absolute path, and what a call does with it."""

    access: Access
    path: Path


FileUses = Callable[[], Iterable[FileUse]]
"""A function, because finding them can mean reading a folder or an archive, and policy seldom needs them."""
