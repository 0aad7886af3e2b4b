"""Running apps: who they are, and launching, activating, waking and quitting them.

`NSWorkspace` keeps giving its first answer in a process without a run loop, so only `known_pids` uses it.
"""

import re
from contextlib import suppress
from pathlib import PurePath
from typing import Any, NamedTuple

import AppKit

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.driver import processes
from macwright.gui.driver.mac import ax
from macwright.gui.driver.platform import InstalledApp
from macwright.macos.process import ProcessRunner

DOCK = "com.apple.dock"
_BUNDLE_ID = re.compile(r"[\w-]+(\.[\w-]+){2,}")
_NO_SUCH_APP = re.compile("Unable to find application|bundle identifier")
_DISPLAY_NAME = "kMDItemDisplayName"
_OPEN_SECONDS = 30
_SEARCH_SECONDS = 5
_TREE_BUILDING_SECONDS = 3
_UNKNOWN_APP_WAKE_SECONDS = 0.5
_BROWSERS = (
    *("com.google.chrome", "org.chromium.", "com.microsoft.edgemac", "com.brave.browser"),
    *("com.vivaldi.", "com.operasoftware.", "company.thebrowser.", "org.mozilla.", "app.zen-browser."),
)
"""The starts of the bundle ids of browsers that build a page's tree only for a screen reader."""


class AppIdentity(NamedTuple):
    """What an app is called. Only `name` depends on the Mac's language."""

    name: str = ""
    bundle_id: str = ""
    file_name: str = ""
    """Its bundle's name on disk, without `.app`."""

    @property
    def aliases(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.bundle_id, self.file_name)))


def stay_out_of_dock() -> None:
    """A framework build of Python is an app bundle, whose icon would bounce in the Dock."""
    with suppress(TypeError, ValueError):  # Without a bundle there may be no dictionary to change.
        AppKit.NSBundle.mainBundle().infoDictionary()["LSUIElement"] = "1"


def identify(pid: int) -> AppIdentity:
    """Who a process is. Every name is empty if it is not an app."""
    app = _running_app(pid)
    if app is None:
        return AppIdentity()
    url = app.bundleURL()
    file_name = "" if url is None else str(url.lastPathComponent()).removesuffix(".app")
    return AppIdentity(str(app.localizedName() or ""), str(app.bundleIdentifier() or ""), file_name)


def is_regular(pid: int) -> bool:
    """Whether it is an app with a Dock icon and a menu bar, and not a helper or a menu bar utility."""
    app = _running_app(pid)
    return app is not None and app.activationPolicy() == AppKit.NSApplicationActivationPolicyRegular


def pid_of(bundle_id: str) -> int | None:
    apps = AppKit.NSRunningApplication.runningApplicationsWithBundleIdentifier_(bundle_id)
    return next(filter(processes.is_running, (int(app.processIdentifier()) for app in apps)), None)


def known_pids() -> set[int]:
    """The apps that may show something. It can lack those launched since it was first called."""
    return {
        int(app.processIdentifier())
        for app in AppKit.NSWorkspace.sharedWorkspace().runningApplications()
        if app.activationPolicy() != AppKit.NSApplicationActivationPolicyProhibited
    }


def launch(programs: ProcessRunner, app: str, call: CallContext) -> None:
    if programs.run("open", _app_option(app), call, timeout=_OPEN_SECONDS).status != 0:
        raise _no_such_app(app)


def open_document(programs: ProcessRunner, document: str, app: str | None, call: CallContext) -> None:
    options = _app_option(app) if app else []
    opened = programs.run("open", [*options, document], call, timeout=_OPEN_SECONDS)
    if opened.status == 0:
        return
    if app and _NO_SUCH_APP.search(opened.stderr):
        raise _no_such_app(app)
    cause = f"macOS did not open it. {opened.stderr.strip()}".strip()
    raise ToolError("unsupported", cause, "Name an app that can open it, as `app`.")


def installed(programs: ProcessRunner, call: CallContext) -> list[InstalledApp]:
    """The apps in any Applications folder. Only Spotlight gives their names in the user's language."""
    query = ["-attr", _DISPLAY_NAME, "kMDItemContentType == 'com.apple.application-bundle'"]
    found = []
    for line in programs.run("mdfind", query, call, timeout=_SEARCH_SECONDS).stdout.splitlines():
        path, _, shown = (part.strip() for part in line.partition(f"{_DISPLAY_NAME} ="))
        is_helper = ".app/" in path
        if "/Applications/" in path and not is_helper:
            file_name = PurePath(path).stem
            names = [file_name] if shown in ("", "(null)") else [shown.removesuffix(".app"), file_name]
            found += [InstalledApp(name, file_name) for name in dict.fromkeys(names)]
    return found


def _app_option(app: str) -> list[str]:
    is_bundle_id = _BUNDLE_ID.fullmatch(app) and not app.endswith(".app")
    return ["-b" if is_bundle_id else "-a", app]


def _no_such_app(app: str) -> ToolError:
    remedy = "Give its name as the Applications folder has it, or its bundle id."
    return ToolError("not_found", f"No app called {app!r} could be opened.", remedy)


def activate(pid: int) -> None:
    element = ax.application(pid)
    with suppress(TimeoutError):
        if ax.attribute(element, "AXHidden"):
            ax.set_attribute(element, "AXHidden", False)
        if ax.set_attribute(element, "AXFrontmost", True) and ax.attribute(element, "AXRole"):
            return
    # From macOS 14 on this request may be ignored, so it is only for an app without accessibility.
    if (app := _running_app(pid)) is not None:
        app.activateWithOptions_(AppKit.NSApplicationActivateIgnoringOtherApps)


def wake(pid: int) -> float:
    """Ask an app to build its tree, and return the seconds that it may take."""
    app = ax.application(pid)
    # Being asked for its role is itself what wakes some browsers.
    if ax.attribute(app, "AXRole") is None or ax.attribute(app, "AXManualAccessibility"):
        return 0
    if ax.set_attribute(app, "AXManualAccessibility", True):  # Electron's switch.
        return _TREE_BUILDING_SECONDS
    if ax.attribute(app, "AXEnhancedUserInterface"):
        return 0
    if identify(pid).bundle_id.lower().startswith(_BROWSERS):
        # VoiceOver's switch. It disturbs window managers, so other apps are spared it.
        ax.set_attribute(app, "AXEnhancedUserInterface", True)
        return _TREE_BUILDING_SECONDS
    return _UNKNOWN_APP_WAKE_SECONDS


def terminate(pid: int) -> bool:
    app = _running_app(pid)
    return app is not None and bool(app.terminate())


def _running_app(pid: int) -> Any:
    return AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(pid)
