"""macOS privacy permissions, and the errors for missing ones. Each names the program to grant it to."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from macwright.core.doctor import PermissionsReport, PermissionStatus
from macwright.core.errors import ToolError
from macwright.macos.responsible import responsible_program


class Permission(NamedTuple):
    """A privacy permission, which is one pane of System Settings > Privacy & Security."""

    name: str
    anchor: str
    """What selects that pane in a URL."""
    purpose: str

    @property
    def slug(self) -> str:
        """The name as `doctor` takes it."""
        return self.name.lower().replace(" ", "-")

    @property
    def pane(self) -> str:
        return f"System Settings > Privacy & Security > {self.name}"

    def remedy(self) -> str:
        return (
            f"Open {self.pane}, turn it on for {responsible_program()}, then quit and reopen the client or "
            f'terminal. If it is not listed, add it with +, or call `doctor` with request="{self.slug}".'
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


def permission_named(slug: str) -> Permission:
    return next(permission for permission in PERMISSIONS if permission.slug == slug)


def report(needed: Iterable[Permission], is_granted: PermissionCheck) -> PermissionsReport:
    """Return the part of `doctor`'s result that is about permissions."""
    program = responsible_program()
    result = PermissionsReport(
        measured_for=str(program),
        permissions=[_describe_status(each, is_granted(each)) for each in needed],
    )
    if program.path:
        result["program_path"] = str(program.path)
    if program.warning:
        result["warning"] = program.warning
    return result


def _describe_status(permission: Permission, is_granted: bool | None) -> PermissionStatus:
    entry = PermissionStatus(name=permission.name, status="unknown", needed_for=permission.purpose)
    if is_granted:
        entry["status"] = "granted"
    elif is_granted is False:
        entry["status"] = "missing"
        entry["remedy"] = permission.remedy()
    return entry


def full_disk_access_denied(path: Path, app: str) -> ToolError:
    remedy = FULL_DISK_ACCESS.remedy()
    if sys.platform != "darwin":
        remedy = f"Give your user read permission on it. On a Mac: {remedy}"
    cause = f"The system refused access to {path}. On a Mac, reading {app} needs Full Disk Access."
    return ToolError("permission_denied", cause, remedy, permission=FULL_DISK_ACCESS.name)


def protected_file_denied(cause: str) -> ToolError:
    """For a script that was refused some file, which may be in Documents or in another app's data."""
    remedy = (
        f"In System Settings > Privacy & Security, give {responsible_program()} Files and Folders, "
        "or Full Disk Access."
    )
    return ToolError("permission_denied", cause, remedy, permission="Files and Folders")


def accessibility_denied() -> ToolError:
    return _denied(ACCESSIBILITY, "press keys or use other apps' windows and menus")


def screen_recording_denied() -> ToolError:
    return _denied(SCREEN_RECORDING, "capture the screen")


def _denied(permission: Permission, action: str) -> ToolError:
    cause = f"macOS does not let {responsible_program().name} {action}."
    return ToolError("permission_denied", cause, permission.remedy(), permission=permission.name)


def automation_denied(app: str) -> ToolError:
    program = responsible_program()
    return ToolError(
        "permission_denied",
        f"macOS does not let {program.name} control {app} (-1743).",
        f"Open {AUTOMATION.pane} and turn on {app} under {program}. "
        "No restart is needed. If it is not listed, `tccutil reset AppleEvents` makes macOS ask again.",
        permission=AUTOMATION.name,
    )
