"""Checking whether this process has a permission, without making macOS ask the user."""

import os
import sys
from pathlib import Path

from macwright.macos.permissions import ACCESSIBILITY, FULL_DISK_ACCESS, SCREEN_RECORDING, Permission

# Only Full Disk Access opens these, and macOS refuses them without a prompt. None is a database, because
# closing one would release the locks that SQLite holds on it in this process.
_PROTECTED_PATHS = ("Library/Safari/Bookmarks.plist", "Library/Messages", "Library/Mail", "Library/Safari")


def is_granted(permission: Permission) -> bool | None:
    """Return whether the permission is granted, or None if that is unknown, as it always is off a Mac."""
    if sys.platform == "darwin":
        return _ask_macos(permission)
    return None


def _ask_macos(permission: Permission) -> bool | None:
    if permission == FULL_DISK_ACCESS:
        return _has_full_disk_access()
    if permission not in (ACCESSIBILITY, SCREEN_RECORDING):
        return None  # Automation is granted for one app at a time.
    from macwright.macos.permission_calls import has_accessibility, has_screen_recording

    return has_accessibility() if permission == ACCESSIBILITY else has_screen_recording()


def _has_full_disk_access() -> bool | None:
    """Really open each path: `stat` and `access` succeed on a file that macOS refuses."""
    verdict = None
    for path in _PROTECTED_PATHS:
        try:
            os.close(os.open(Path.home() / path, os.O_RDONLY))
        except PermissionError:
            return False
        except OSError:
            continue  # That app has never run.
        verdict = True
    return verdict
