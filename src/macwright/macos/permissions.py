"""Errors for macOS privacy permissions, which belong to the app that started us, not to macwright."""

import os
import sys
from pathlib import Path

from macwright.core.errors import ToolError

_HOST_APPS = {
    "com.anthropic.claudefordesktop": "Claude",
    "com.apple.Terminal": "Terminal",
    "com.googlecode.iterm2": "iTerm",
    "com.microsoft.VSCode": "Visual Studio Code",
    "com.mitchellh.ghostty": "Ghostty",
    "com.todesktop.230313mzl4w4u92": "Cursor",
}


def host_app() -> str:
    if "SSH_CONNECTION" in os.environ:
        return "Remote Login (sshd-keygen-wrapper)"
    # macOS sets this for an app that it launches, and children inherit it unless the app clears it.
    bundle = os.environ.get("__CFBundleIdentifier", "")  # noqa: SIM112
    return _HOST_APPS.get(bundle, bundle) or "the app that started macwright (your MCP client or terminal)"


def full_disk_access_denied(path: Path) -> ToolError:
    host = host_app()
    remedy = (
        f"Open System Settings > Privacy & Security > Full Disk Access, turn it on for {host}, "
        "then quit and reopen that app."
    )
    if sys.platform != "darwin":
        remedy = f"Give your user read permission on it. On a Mac: {remedy}"
    return ToolError(
        "permission_denied",
        f"The system refused access to {path}. On a Mac, reading Messages needs Full Disk Access.",
        remedy,
        permission="Full Disk Access",
    )


def accessibility_denied() -> ToolError:
    host = host_app()
    return ToolError(
        "permission_denied",
        f"macOS does not let {host} press keys or use other apps' windows and menus.",
        f"Open System Settings > Privacy & Security > Accessibility, turn it on for {host}, "
        "then quit and reopen that app.",
        permission="Accessibility",
    )


def screen_recording_denied() -> ToolError:
    host = host_app()
    return ToolError(
        "permission_denied",
        f"macOS does not let {host} capture the screen.",
        f"Open System Settings > Privacy & Security > Screen Recording, turn it on for {host}, "
        "then quit and reopen that app.",
        permission="Screen Recording",
    )


def automation_denied(app: str) -> ToolError:
    host = host_app()
    return ToolError(
        "permission_denied",
        f"macOS does not let {host} control {app} (-1743).",
        f"Open System Settings > Privacy & Security > Automation and turn on {app} under {host}. "
        "No restart is needed. If it is not listed, `tccutil reset AppleEvents` makes macOS ask again.",
        permission="Automation",
    )
