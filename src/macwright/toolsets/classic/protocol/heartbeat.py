"""The heartbeat: a file that the Classic agent rewrites every two seconds, and the capabilities in it."""

import re
from dataclasses import dataclass
from enum import StrEnum

from macwright.toolsets.classic.protocol.messages import parse_message

REWRITE_SECONDS = 0.3
"""How long a heartbeat is expected to be absent or empty while the agent writes the next."""


class Capability(StrEnum):
    """Something that the AgentBridge application gets wrong or lacks, and that another agent can announce."""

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
    """One version of the heartbeat file. A field that the Mac left out is None."""

    version: str | None
    uptime: int | None
    ticks: int | None
    front_app: str | None
    free_kb: int | None
    timestamp: str | None
    capabilities: frozenset[str]
    """Words that this host does not know are kept, and have no effect."""
    busy_with: int | None
    """The number of the command that it is running, if it reports that."""
    modified: float
    """The file's time, by whichever clock the file system uses. It is reported, and never compared."""

    @property
    def fingerprint(self) -> str:
        """A value that differs from one heartbeat to the next."""
        return f"{self.ticks} {self.uptime} {self.timestamp}"


def parse_heartbeat(content: bytes, modified: float) -> Heartbeat | None:
    """The heartbeat, or None if the file is not whole."""
    message = parse_message(content)
    if not message:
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
