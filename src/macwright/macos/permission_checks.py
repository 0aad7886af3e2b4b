"""Checking whether this process has a permission, without making macOS ask the user."""

import sys
from pathlib import Path

from macwright.macos.permissions import ACCESSIBILITY, FULL_DISK_ACCESS, SCREEN_RECORDING, Permission


def is_granted(permission: Permission) -> bool | None:
    """Return whether the permission is granted, or None if that is unknown, as it always is off a Mac."""
    if sys.platform == "darwin":
        return _ask_macos(permission)
    return None


def _ask_macos(permission: Permission) -> bool | None:
    if permission == FULL_DISK_ACCESS:
        return _can_list(Path.home() / "Library/Messages")
    if permission == ACCESSIBILITY:
        import ApplicationServices

        return bool(ApplicationServices.AXIsProcessTrusted())
    if permission == SCREEN_RECORDING:
        import Quartz

        return bool(Quartz.CGPreflightScreenCaptureAccess())
    return None  # Automation is granted for one app at a time.


def _can_list(folder: Path) -> bool | None:
    try:
        next(folder.iterdir(), None)
    except PermissionError:
        return False
    except OSError:
        return None
    return True
