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

_OPEN_TIMEOUT_SECONDS = 20
_PRIVACY_SETTINGS_URL = "x-apple.systempreferences:com.apple.preference.security"
_APP_NAMES_BY_BUNDLE_ID = {
    "com.anthropic.claudefordesktop": "Claude",
    "com.apple.Terminal": "Terminal",
    "com.googlecode.iterm2": "iTerm",
    "com.microsoft.VSCode": "Visual Studio Code",
    "com.mitchellh.ghostty": "Ghostty",
    "com.todesktop.230313mzl4w4u92": "Cursor",
}


class Permission(NamedTuple):
    """A privacy permission, which is one pane of System Settings > Privacy & Security."""

    name: str
    anchor: str
    """What selects that pane in a URL."""
    purpose: str

    @property
    def slug(self) -> str:
        """The name as `macwright doctor --open` takes it."""
        return self.name.lower().replace(" ", "-")

    def remedy(self, host: str) -> str:
        return (
            f"Open System Settings > Privacy & Security > {self.name}, turn it on for {host}, "
            "then quit and reopen that app."
        )


PermissionCheck = Callable[[Permission], bool | None]
"""Returns whether a permission is granted, or None if that is unknown."""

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
    """Name the app that started this process, which is the one that needs the permissions."""
    if "SSH_CONNECTION" in os.environ:
        return "Remote Login (sshd-keygen-wrapper)"
    # macOS sets this for an app that it launches, and children inherit it unless the app clears it.
    bundle_id = os.environ.get("__CFBundleIdentifier", "")  # noqa: SIM112
    return (
        _APP_NAMES_BY_BUNDLE_ID.get(bundle_id, bundle_id)
        or "the app that started macwright (your MCP client or terminal)"
    )


def report(needed: Iterable[Permission], is_granted: PermissionCheck) -> PermissionsReport:
    """Return the part of `doctor`'s result that is about permissions."""
    host = host_app()
    return {
        "measured_for": host,
        "permissions": [_describe_status(each, is_granted(each), host) for each in needed],
    }


def _describe_status(permission: Permission, is_granted: bool | None, host: str) -> PermissionStatus:
    entry = PermissionStatus(name=permission.name, status="unknown", needed_for=permission.purpose)
    if is_granted:
        entry["status"] = "granted"
    elif is_granted is False:
        entry["status"] = "missing"
        entry["remedy"] = (
            f"{permission.remedy(host)} `macwright doctor --open {permission.slug}` opens that pane."
        )
    return entry


def open_settings_pane(permission: Permission, programs: ProcessRunner) -> None:
    """Open System Settings at the pane where the user grants this permission."""
    require_program(programs, "open", "Opening System Settings")
    url = f"{_PRIVACY_SETTINGS_URL}?{permission.anchor}"
    result = programs.run("open", [url], CallContext(), timeout=_OPEN_TIMEOUT_SECONDS)
    if result.status != 0:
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


def _denied(permission: Permission, action: str) -> ToolError:
    host = host_app()
    cause = f"macOS does not let {host} {action}."
    return ToolError("permission_denied", cause, permission.remedy(host), permission=permission.name)


def automation_denied(app: str) -> ToolError:
    host = host_app()
    return ToolError(
        "permission_denied",
        f"macOS does not let {host} control {app} (-1743).",
        f"Open System Settings > Privacy & Security > Automation and turn on {app} under {host}. "
        "No restart is needed. If it is not listed, `tccutil reset AppleEvents` makes macOS ask again.",
        permission=AUTOMATION.name,
    )
