"""What `macwright doctor` says about the MCP clients that macwright is registered with."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NotRequired

from typing_extensions import TypedDict

from macwright.core.errors import ToolError
from macwright.install.client_permissions import Grantee, find_grantee
from macwright.install.clients import McpClientConfig, known_clients
from macwright.install.config_edit import ServerEntry
from macwright.install.registration import read_entry
from macwright.macos.responsible import ResponsibleProgram

_BUNDLE_MANIFESTS = "Claude Extensions/*macwright/manifest.json"


class RegisteredClient(TypedDict):
    """An MCP client whose configuration has our entry."""

    name: str
    """The client's name."""
    host_app: str
    """The program to grant permissions to, which need not be the client."""
    warning: NotRequired[str]
    """What else a grant to that program covers, and when it is lost."""
    granted: NotRequired[list[str]]
    """The permissions that it is known to have, where they can be measured from a terminal."""
    remedy: NotRequired[str]
    """What to do, if the entry no longer works."""


def registered_clients(home: Path, variables: Mapping[str, str]) -> list[RegisteredClient]:
    clients = known_clients(home, variables)
    reports = []
    for name, client in clients.items():
        try:
            entry = read_entry(client)
        except (ToolError, OSError):
            continue  # Another program's unreadable file is no problem of ours.
        if not entry:
            continue
        report = _describe(client.title, find_grantee(client, entry))
        if _is_command_missing(entry):
            report["remedy"] = f"Its command is gone. Run `macwright install {name}`."
        reports.append(report)
    if _has_bundle(clients["claude-desktop"]):
        # Claude chooses which uv, so only the running server can give its path.
        grantee = Grantee("the uv that Claude starts", ResponsibleProgram("uv").warning)
        reports.append(_describe("Claude (bundle)", grantee))
    return reports


def _describe(name: str, grantee: Grantee) -> RegisteredClient:
    report = RegisteredClient(name=name, host_app=grantee.description)
    if grantee.warning:
        report["warning"] = grantee.warning
    if grantee.granted is not None:
        report["granted"] = grantee.granted
    return report


def _has_bundle(claude: McpClientConfig) -> bool:
    return any(claude.file.parent.glob(_BUNDLE_MANIFESTS))


def _is_command_missing(entry: ServerEntry) -> bool:
    command = str(entry.get("command", ""))
    if not command or "$" in command:  # Only the client can fill in `${…}`.
        return False
    return shutil.which(command) is None
