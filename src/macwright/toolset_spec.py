"""How a toolset declares itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from macwright.core.settings import Settings
from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.macos.permissions import Permission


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
