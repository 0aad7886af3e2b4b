"""Whose permissions the server has under each client, worked out from a terminal.

Claude Desktop's servers get neither its permissions nor the terminal's. To measure theirs, or to raise their
prompts, macwright is started as Claude starts it, through Claude's own `disclaimer` helper.
"""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from macwright.core.doctor import PermissionsReport
from macwright.install.clients import McpClientConfig
from macwright.install.config_edit import ServerEntry
from macwright.install.registration import is_remote
from macwright.macos.responsible import ResponsibleProgram, responsible_program

_MEASURE_TIMEOUT_SECONDS = 20


class Grantee(NamedTuple):
    """The program that needs the permissions when one client starts the server."""

    description: str
    warning: str | None = None
    granted: list[str] | None = None
    """The names of the permissions that it is known to have, if it could be asked."""


def find_grantee(client: McpClientConfig, entry: ServerEntry) -> Grantee:
    if is_remote(entry):
        return Grantee("the program that runs macwright on the remote Mac")
    if client.disclaimer_paths:
        return _measure(client, entry) or _predict(str(entry.get("command", "")))
    if client.host_app:
        return Grantee(client.host_app)
    description = f"the terminal that runs {client.title}"
    if (here := responsible_program()).path:
        description += f" (here, {here})"
    return Grantee(description)


def disclaimed_command(client: McpClientConfig, entry: ServerEntry) -> list[str] | None:
    """Return the command that starts macwright as this client does, or None if there is none."""
    disclaimer = next((path for path in client.disclaimer_paths if os.access(path, os.X_OK)), None)
    command = str(entry.get("command", ""))
    # Any other program, such as `uv` or `ssh`, would not understand macwright's arguments.
    if disclaimer is None or Path(command).name != "macwright" or not shutil.which(command):
        return None
    return [str(disclaimer), command]


def _measure(client: McpClientConfig, entry: ServerEntry) -> Grantee | None:
    command = disclaimed_command(client, entry)
    if command is None:
        return None
    with suppress(OSError, subprocess.TimeoutExpired, ValidationError):
        output = subprocess.run(
            [*command, "doctor", "--permissions", "--json"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_MEASURE_TIMEOUT_SECONDS,
        ).stdout
        report = TypeAdapter(PermissionsReport).validate_json(output)
        if "program_path" in report:
            granted = [each["name"] for each in report["permissions"] if each["status"] == "granted"]
            return Grantee(report["measured_for"], report.get("warning"), granted)
    return None


def _predict(command: str) -> Grantee:
    """Name the executable that a disclaimed command runs as. For a script, that is its interpreter."""
    path = shutil.which(command)
    if path is None:
        return Grantee(f"the program that `{command}` runs")
    with suppress(OSError), Path(path).open("rb") as file:
        if file.read(2) == b"#!" and (words := file.readline().split()):
            path = os.fsdecode(words[0])
    program = ResponsibleProgram.from_executable(Path(path).resolve())
    return Grantee(str(program), program.warning)
