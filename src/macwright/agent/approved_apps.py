"""The apps that a run may see and use: approving them, opening them, and observing their windows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from macwright.agent.observation import AgentObservation, ApprovedWindow
from macwright.agent.tool_caller import ToolCaller
from macwright.agent.user_prompts import UserPrompts
from macwright.core.errors import ToolError
from macwright.core.results import Result
from macwright.gui.geometry import Point, Rect
from macwright.gui.results import DesktopActionResult, DesktopWindow, WindowActionResult
from macwright.toolsets.desktop.results import DesktopApp, DesktopObservation, elements_of
from macwright.toolsets.desktop.tools import (
    desktop_list_apps,
    desktop_observe,
    desktop_screenshot,
    desktop_wait,
    desktop_window,
)

_ZOOM_ON_POINT = 3
_ZOOM_ON_WINDOW = 2
_SETTLE_SECONDS = 5
_OTHER_WINDOWS_LISTED = 20


class ApprovedApps:
    """The apps that the user named or approved. No other app is shown to the model, or given input."""

    def __init__(
        self, tools: ToolCaller, prompts: UserPrompts, names: Sequence[str], *, may_use_ocr: bool
    ) -> None:
        self._tools = tools
        self._prompts = prompts
        self._may_use_ocr = may_use_ocr
        self.names = list(names)

    def is_approved(self, app: str) -> bool:
        return app.casefold() in (name.casefold() for name in self.names)

    def ensure_window(self) -> None:
        """Open the first of the apps, unless one of them has a window already."""
        if self.names and not self.windows():
            self.open(self.names[0])

    def open(self, app: str, title: str = "") -> WindowActionResult:
        """Focus the app's window that has this in its title, or else its first. Launch the app if need be."""
        self._require_approval(app)
        windows = [each for each in self.windows() if each["app"].casefold() == app.casefold()]
        if not windows:
            return self._launch(app)
        chosen = next((each for each in windows if title.casefold() in each["title"].casefold()), windows[0])
        return self._tools.data(desktop_window, action="focus", **window_arguments(chosen))

    def _launch(self, app: str) -> WindowActionResult:
        were_running = {each["app"] for each in self._running_apps()}
        launched = self._tools.data(desktop_window, action="launch", app=app)
        if window := launched.get("window"):
            # Its process may have another name: Visual Studio Code's is Code. But an app with a similar
            # name that was running already may be another one, as Sticky Notes is for Notes.
            name = window["app"]
            if name in were_running:
                self._require_approval(name)
            elif not self.is_approved(name):
                self.names.append(name)
            self._wait_until_stable(window)
        return launched

    def _require_approval(self, app: str) -> None:
        if not self.is_approved(app):
            self._prompts.require_approval(f"Let the model see and use {app}?")
            self.names.append(app)

    def require_uncovered(self, window: ApprovedWindow, point: Point) -> None:
        """Bring the window to the front, and make sure that the point is then not in another one."""
        self._tools.data(desktop_window, action="focus", **window_arguments(window))
        if self._tools.data(desktop_screenshot, point=list(point))["window"]["id"] != window["id"]:
            raise ToolError("denied", "Another window covers that point. Nothing was done.", "Use a ref.")

    def resize(self, window: ApprovedWindow, size: list[int]) -> None:
        self._tools.data(desktop_window, action="resize", **window_arguments(window), to=size)
        self._wait_until_stable(window)

    def _wait_until_stable(self, window: ApprovedWindow | DesktopWindow) -> None:
        with suppress(ToolError):  # Some windows are never still, and a splash screen goes away.
            self._tools.data(desktop_wait, **window_arguments(window), timeout=_SETTLE_SECONDS)

    def _running_apps(self) -> list[DesktopApp]:
        return self._tools.data(desktop_list_apps)["apps"]

    def windows(self) -> list[ApprovedWindow]:
        """The approved apps' windows, front to back, with the hidden ones last."""
        return self._approved_windows(self._running_apps())

    def _approved_windows(self, running: list[DesktopApp]) -> list[ApprovedWindow]:
        windows: list[ApprovedWindow] = [
            {"app": app["app"], "title": "", **window}
            for app in running
            if self.is_approved(app["app"])
            for window in app["windows"]
        ]
        return sorted(windows, key=lambda window: window.get("hidden", False))

    def find_window(self, window_id: int) -> ApprovedWindow | None:
        """The window as it is now, or None if it has closed."""
        return next((each for each in self.windows() if each["id"] == window_id), None)

    def observe(self, window: ApprovedWindow | None = None) -> AgentObservation:
        """Observe this window, or else the frontmost approved one."""
        running = self._running_apps()
        windows = self._approved_windows(running)
        window = window or next(iter(windows), None)
        notes = []
        others = [
            f"{each['app']}: {each['title']}" for each in windows if window and each["id"] != window["id"]
        ]
        if others:
            notes.append(f"Other windows: {'; '.join(others[:_OTHER_WINDOWS_LISTED])}")
        if unapproved := [app["app"] for app in running if not self.is_approved(app["app"])]:
            notes.append(f"Running, but not approved: {', '.join(unapproved)}")
        if window is None:
            return AgentObservation(notes=notes)
        ocr = None if self._may_use_ocr else False
        try:
            result = self._tools.result(
                desktop_observe, **window_arguments(window), positions=True, picture=True, ocr=ocr
            )
        except ToolError as error:
            if error.code != "not_found":
                raise
            return AgentObservation(notes=[*notes, "The window closed just now."])
        return _to_observation(result, window["app"], notes)

    def zoom(self, observation: AgentObservation, point: Point | None) -> AgentObservation:
        """The observation with a zoomed picture: of the area around the point, else of the whole window."""
        window = observation.window
        if window is None or observation.picture is None:
            return observation
        centre = list(point) if point and Rect(*window["frame"]).contains(point) else None
        zoom = _ZOOM_ON_POINT if centre else _ZOOM_ON_WINDOW
        result = self._tools.result(desktop_screenshot, **window_arguments(window), point=centre, zoom=zoom)
        return replace(observation, picture=result.picture, shows=Rect(*result.data["shows"]))

    def redact_unapproved(self, result: DesktopActionResult) -> Mapping[str, object]:
        """An action's result, in which other apps' windows that opened or closed show only the app's name."""
        redacted: dict[str, object] = dict(result)
        if "opened" in result:
            redacted["opened"] = [self._redact_window(window) for window in result["opened"]]
        if "closed" in result:
            redacted["closed"] = [self._redact_window(window) for window in result["closed"]]
        return redacted

    def _redact_window(self, window: DesktopWindow) -> Mapping[str, object]:
        app = window.get("app", "")
        return window if self.is_approved(app) else {"app": app}


def window_arguments(window: ApprovedWindow | DesktopWindow) -> dict[str, str]:
    """The arguments that name a window to a desktop tool.

    They include its app: once the window has closed, its id would match any title that has those digits.
    """
    return {"app": window["app"], "window": str(window["id"])}


def _to_observation(result: Result[DesktopObservation], app: str, notes: list[str]) -> AgentObservation:
    data = result.data
    elements = elements_of(result)
    if "truncated" in data:  # Keep to the outline's whole lines, so that its limit also bounds the prompt.
        elements = elements[: data["outline"].count("\n")]
    if "left_out" in data or "truncated" in data:
        notes = [*notes, "Parts of the window were not read."]
    if "note" in data:
        notes = [*notes, data["note"]]
    return AgentObservation(
        window={"title": "", "app": app, **data["window"]},
        elements=elements,
        degraded_reason=data.get("why", ""),
        notes=notes,
        picture=result.picture,
        shows=Rect(*data["shows"]) if result.picture else None,
    )
