"""macOS privacy permissions, which belong to the app that started us, not to macwright."""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from macwright.core.context import CallContext
from macwright.core.doctor import PermissionsReport, PermissionStatus
from macwright.core.errors import ToolError
from macwright.macos.process import ProcessRunner, require_program

_PANES = "x-apple.systempreferences:com.apple.preference.security"
_HOST_APPS = {
    "com.anthropic.claudefordesktop": "Claude",
    "com.apple.Terminal": "Terminal",
    "com.googlecode.iterm2": "iTerm",
    "com.microsoft.VSCode": "Visual Studio Code",
    "com.mitchellh.ghostty": "Ghostty",
    "com.todesktop.230313mzl4w4u92": "Cursor",
}


class Permission(NamedTuple):
    """One pane of System Settings > Privacy & Security."""

    name: str
    anchor: str
    """What selects that pane in a URL."""
    purpose: str

    @property
    def slug(self) -> str:
        return self.name.lower().replace(" ", "-")

    def remedy(self, host: str) -> str:
        return (
            f"Open System Settings > Privacy & Security > {self.name}, turn it on for {host}, "
            "then quit and reopen that app."
        )


PermissionCheck = Callable[[Permission], bool | None]
"""Whether it is granted. None where that cannot be told."""

FULL_DISK_ACCESS = Permission(
    "Full Disk Access", "Privacy_AllFiles", "Reading apps' own data, such as Messages and Contacts"
)
ACCESSIBILITY = Permission(
    "Accessibility",
    "Privacy_Accessibility",
    "Using windows, menus and keys",
)
SCREEN_RECORDING = Permission(
    "Screen Recording",
    "Privacy_ScreenCapture",
    "Pictures, OCR, window titles, and who spoke in WeChat",
)
AUTOMATION = Permission(
    "Automation",
    "Privacy_Automation",
    "Scripts, and sending a message. macOS asks for each app on first use",
)
PERMISSIONS = (FULL_DISK_ACCESS, ACCESSIBILITY, SCREEN_RECORDING, AUTOMATION)


def host_app() -> str:
    if "SSH_CONNECTION" in os.environ:
        return "Remote Login (sshd-keygen-wrapper)"
    # macOS sets this for an app that it launches, and children inherit it unless the app clears it.
    bundle = os.environ.get("__CFBundleIdentifier", "")  # noqa: SIM112
    return _HOST_APPS.get(bundle, bundle) or "the app that started macwright (your MCP client or terminal)"


def report(needed: Iterable[Permission], is_granted: PermissionCheck) -> PermissionsReport:
    """The part of `doctor`'s result that is about permissions."""
    host = host_app()
    return {"measured_for": host, "permissions": [_status(each, is_granted(each), host) for each in needed]}


def _status(permission: Permission, is_granted: bool | None, host: str) -> PermissionStatus:
    found = PermissionStatus(name=permission.name, status="unknown", needed_for=permission.purpose)
    if is_granted:
        found["status"] = "granted"
    elif is_granted is False:
        found["status"] = "missing"
        found["remedy"] = (
            f"{permission.remedy(host)} `macwright doctor --open {permission.slug}` opens that pane."
        )
    return found


def open_pane(permission: Permission, programs: ProcessRunner) -> None:
    require_program(programs, "open", "Opening System Settings")
    if programs.run("open", [f"{_PANES}?{permission.anchor}"], CallContext(), timeout=20).status != 0:
        raise ToolError("unsupported", "System Settings did not open.", permission.remedy(host_app()))


def full_disk_access_denied(path: Path, app: str) -> ToolError:
    remedy = FULL_DISK_ACCESS.remedy(host_app())
    if sys.platform != "darwin":
        remedy = f"Give your user read permission on it. On a Mac: {remedy}"
    cause = f"The system refused access to {path}. On a Mac, reading {app} needs Full Disk Access."
    return ToolError("permission_denied", cause, remedy, permission=FULL_DISK_ACCESS.name)


def accessibility_denied() -> ToolError:
    return _denied(ACCESSIBILITY, "press keys or use other apps' windows and menus")


def screen_recording_denied() -> ToolError:
    return _denied(SCREEN_RECORDING, "capture the screen")


def _denied(permission: Permission, deed: str) -> ToolError:
    host = host_app()
    cause = f"macOS does not let {host} {deed}."
    return ToolError("permission_denied", cause, permission.remedy(host), permission=permission.name)


def automation_denied(app: str) -> ToolError:
    host = host_app()
    return ToolError(
        "permission_denied",
        f"macOS does not let {host} control {app} (-1743).",
        f"Open System Settings > Privacy & Security > Automation and turn on {app} under {host}. "
        "No restart is needed. If it is not listed, `tccutil reset AppleEvents` makes macOS ask again.",
        permission="Automation",
    )
