"""The file that an agent rewrites every two seconds, and the capabilities that it announces there."""

import re
from dataclasses import dataclass
from enum import StrEnum

from macwright.toolsets.classic.protocol.messages import parse_message

REWRITE_SECONDS = 0.3
"""How long a heartbeat is expected to be absent or empty while the agent writes the next."""


class Capability(StrEnum):
    """What the AgentBridge application gets wrong or lacks, so that an agent must say if it does it."""

    MODIFIERS = "modifiers"
    MENU_SELECT = "menu_select"
    BUTTONS = "buttons"
    FUNCTION_KEYS = "function_keys"
    EVENT_PARAMS = "event_params"
    EXACT_TEXT = "exact_text"
    LAUNCH_BY_CREATOR = "launch_by_creator"
    OTHER_APPS = "other_apps"
    WHOLE_LISTS = "whole_lists"
    FRONT_APP = "front_app"
    PACED_TYPING = "paced_typing"
    SCREENSHOT = "screenshot"
    OPEN_DOCUMENT = "open_document"
    FILE_TRANSFER = "file_transfer"


@dataclass(frozen=True)
class Heartbeat:
    version: str | None
    uptime: int | None
    ticks: int | None
    front_app: str | None
    free_kb: int | None
    timestamp: str | None
    capabilities: frozenset[str]
    """Words that this host does not know are kept, and have no effect."""
    busy_with: int | None
    """The number of the command that it is running, if it tells."""
    modified: float
    """By whichever clock the file system uses. Only ever passed on."""

    @property
    def pulse(self) -> str:
        """Differs from one beat to the next."""
        return f"{self.ticks} {self.uptime} {self.timestamp}"


def parse_heartbeat(content: bytes, modified: float) -> Heartbeat | None:
    if not (message := parse_message(content)):
        return None
    values = message.values
    return Heartbeat(
        version=values.get("BRIDGE"),
        uptime=message.number("UPTIME"),
        ticks=message.number("TICKS"),
        front_app=values.get("FRONTAPP"),
        free_kb=message.number("FREEMEM"),
        timestamp=values.get("TS"),
        capabilities=frozenset(re.findall(r"\w+", values.get("CAPS", "").lower())),
        busy_with=message.number("BUSY"),
        modified=modified,
    )
