"""How long each call over MCP may take. Many clients stop listening after 60 seconds."""

from collections.abc import Mapping
from typing import Any

from macwright.app import App
from macwright.core.time_limit import ClientTimeLimit

_TIMEOUT_ARGUMENTS = ("timeout", "timeout_seconds")
"""By these names, any tool's caller can ask for longer."""
_SECONDS_AFTER_A_WAIT = 4


def limit_for(app: App, name: str, arguments: Mapping[str, Any]) -> ClientTimeLimit:
    """The limit for a call that starts now. It includes approval, and waiting for a worker or a lock."""
    tool = app.registry.find(name)
    slow_toolsets = (toolset for toolset in app.registry.toolsets if toolset.outlasts_clients)
    if tool.compat or any(tool in toolset.all_tools() for toolset in slow_toolsets):
        return ClientTimeLimit()

    settings = app.environment.settings
    wanted = max(_as_seconds(arguments.get(argument)) for argument in _TIMEOUT_ARGUMENTS)
    if tool.timeout_setting:
        wanted = max(wanted, getattr(settings, tool.timeout_setting))
    usual = settings.call_timeout
    if wanted > usual:
        # The client is known to be patient, so approval and locks do not come out of the time that it gave.
        return ClientTimeLimit(wanted + usual)
    return ClientTimeLimit(max(usual, wanted + _SECONDS_AFTER_A_WAIT) if wanted else usual)


def _as_seconds(value: Any) -> float:
    """A time-out as the caller gave it, or 0. Validation refuses a wrong one later."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return 0
