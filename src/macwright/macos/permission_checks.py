"""Whether this process has a permission, learnt without a prompt."""

import sys
from pathlib import Path

from macwright.macos.permissions import ACCESSIBILITY, FULL_DISK_ACCESS, SCREEN_RECORDING, Permission


def is_granted(permission: Permission) -> bool | None:
    """None where that cannot be told, which off a Mac is always."""
    if sys.platform == "darwin":
        return _on_a_mac(permission)
    return None


def _on_a_mac(permission: Permission) -> bool | None:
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
    except OSError as error:
        return False if isinstance(error, PermissionError) else None
    return True
