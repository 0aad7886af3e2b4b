"""What `macwright doctor` says about the MCP clients that macwright is registered with."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NotRequired

from typing_extensions import TypedDict

from macwright.core.errors import ToolError
from macwright.install.clients import known_clients
from macwright.install.config_edit import ServerEntry
from macwright.install.registration import read_entry


class RegisteredClient(TypedDict):
    """An MCP client whose configuration has our entry."""

    name: str
    """The client's name."""
    host_app: str
    """The app to grant permissions to."""
    remedy: NotRequired[str]
    """What to do, if the entry no longer works."""


def registered_clients(home: Path, variables: Mapping[str, str]) -> list[RegisteredClient]:
    reports = []
    for name, client in known_clients(home, variables).items():
        try:
            entry = read_entry(client)
        except (ToolError, OSError):
            continue  # Another program's unreadable file is no problem of ours.
        if not entry:
            continue
        report = RegisteredClient(name=client.title, host_app=client.host_app or "its terminal")
        if _is_command_missing(entry):
            report["remedy"] = f"Its command is gone. Run `macwright install {name}`."
        reports.append(report)
    return reports


def _is_command_missing(entry: ServerEntry) -> bool:
    command = str(entry.get("command", ""))
    if not command or "$" in command:  # Only the client can fill in `${…}`.
        return False
    return shutil.which(command) is None
