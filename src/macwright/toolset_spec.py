"""How a toolset declares itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from macwright.core.settings import Settings
from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.macos.permissions import FULL_DISK_ACCESS, Permission


@dataclass(frozen=True)
class ToolsetSpec:
    """All that the rest of macwright knows about a toolset. Each `toolsets/NAME/toolset.py` has one, `SPEC`.

    That module is imported even when its toolset is off, so it leaves slow imports to `build`.
    """

    name: str
    build: Callable[[Environment], Toolset[Any]]
    is_on_by_default: Callable[[Environment], bool] = lambda _environment: True
    """Asked only when the setting `toolsets` is not given."""
    why_off: str = ""
    """What `doctor` says when `is_on_by_default` is false."""
    settings: type[Settings] = Settings
    """A subclass with the toolset's own settings."""
    permissions: tuple[Permission, ...] = ()
    """What `doctor` checks, and `install` tells the user to grant."""
    compat_profile: str | None = None
    """The name under which it serves another server's tools in place of its own."""
    recipient_scheme: str | None = None
    """Its recipients are written `scheme:name`, and two names that differ in case are two people."""
    reads: str = ""
    """The private data that it reads with no prompt, for `install` and `doctor`: "all your podcasts"."""
    replaces_recipes: Mapping[str, str] = field(default_factory=dict)
    """Recipes' ids, each with the tool that does its job better. `get_scripting_tips` points to the tool."""


def store_may_exist(environment: Environment, chosen: Path | None, *usual: str) -> bool:
    """The `is_on_by_default` of a toolset that reads a store: a setting names one, or one is or may be there.

    `usual` are paths from the home folder. Where they are out of reach the toolset is on, so that its error
    can say which permission to grant.
    """
    if chosen or environment.is_granted(FULL_DISK_ACCESS) is False:
        return True
    return any(may_exist(environment.home / path) for path in usual)


def may_exist(path: Path) -> bool:
    """Whether it is there, or the system will not say."""
    try:
        path.stat()
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return True
