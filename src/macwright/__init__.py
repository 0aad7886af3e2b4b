"""macwright lets an AI agent work a Mac.

The public interface is the `macwright` command, its MCP tools, and the names in `__all__`. The modules of
this package are internal.
"""

from typing import TYPE_CHECKING, Any

from macwright.core.version import __version__

if TYPE_CHECKING:
    from macwright.api import Run, ToolError, call, do, replay

__all__ = ["Run", "ToolError", "__version__", "call", "do", "replay"]


def __getattr__(name: str) -> Any:
    """On first use, so that `macwright --help` stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'macwright' has no attribute {name!r}")
    from macwright import api

    return getattr(api, name)
