"""The apps that a run may see and use, and looking at them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from macwright.agent.observation import AgentObservation, parse_outline
from macwright.agent.user_prompts import UserPrompts
from macwright.core.errors import ToolError
from macwright.core.results import Json, Result
from macwright.gui.geometry import Point, Rect

Caller = Callable[[str, Mapping[str, Any]], Result]
_ZOOM_ON_POINT, _ZOOM_ON_WINDOW = 3, 2
_SETTLE_SECONDS = 5


class ApprovedApps:
    def __init__(
        self, call: Caller, person: UserPrompts, apps: Sequence[str], *, may_read_pixels: bool
    ) -> None:
        self._call = call
        self._person = person
        self._may_read_pixels = may_read_pixels
        self.apps = list(apps)
        """Named or approved by the person. No other app is shown to the model, or given input."""

    def data(self, tool: str, /, **arguments: Any) -> Json:
        return cast(Json, self._call(tool, arguments).data)

    def prepare(self) -> None:
        """Opens the first of the apps, unless one of them has a window already."""
        if self.apps and not self.windows():
            self.open(self.apps[0])

    def open(self, app: str, title: str = "") -> Json:
        self._ask_for(app)
        own = [each for each in self.windows() if each["app"].casefold() == app.casefold()]
        if own:
            chosen = next((each for each in own if title.casefold() in each["title"].casefold()), own[0])
            return self.data("desktop_window", action="focus", **address(chosen))
        were_running = {each["app"] for each in self.running_apps()}
        launched = self.data("desktop_window", action="launch", app=app)
        if "window" in launched:
            # Its process may have another name: Visual Studio Code's is Code. But a like-named app that
            # was there already may be another one, as Sticky Notes is for Notes.
            name = launched["window"]["app"]
            if name in were_running:
                self._ask_for(name)
            elif not self.is_approved(name):
                self.apps.append(name)
            self.settle(launched["window"])
        return launched

    def _ask_for(self, app: str) -> None:
        if not self.is_approved(app):
            self._person.require_yes(f"Let the model see and use {app}?")
            self.apps.append(app)

    def settle(self, window: Json) -> None:
        with suppress(ToolError):  # Some windows are never still, and a splash screen goes away.
            self.data("desktop_wait", **address(window), timeout=_SETTLE_SECONDS)

    def running_apps(self) -> list[Json]:
        return cast(list[Json], self.data("desktop_list_apps")["apps"])

    def windows(self, running: list[Json] | None = None) -> list[Json]:
        """Those of the approved apps, front to back."""
        windows = [
            {"app": app["app"], "title": "", **window}
            for app in (self.running_apps() if running is None else running)
            if self.is_approved(app["app"])
            for window in app["windows"]
        ]
        return sorted(windows, key=lambda window: window.get("hidden", False))

    def current(self, window: Json) -> Json | None:
        """That window as it is now, unless it has closed."""
        return next((each for each in self.windows() if each["id"] == window["id"]), None)

    def look(self, window: Json | None = None) -> AgentObservation:
        """At that window, else at the frontmost of the approved apps'."""
        running = self.running_apps()
        windows = self.windows(running)
        window = window or next(iter(windows), None)
        others = [
            f"{each['app']}: {each['title']}" for each in windows if each["id"] != (window or {}).get("id")
        ]
        strangers = [app["app"] for app in running if not self.is_approved(app["app"])]
        notes = [f"Other windows: {'; '.join(others[:20])}"] * bool(others)
        notes += [f"Running, but not approved: {', '.join(strangers)}"] * bool(strangers)
        if window is None:
            return AgentObservation(notes=notes)
        ocr = None if self._may_read_pixels else False
        wanted = {**address(window), "positions": True, "picture": True, "ocr": ocr}
        try:
            result = self._call("desktop_observe", wanted)
        except ToolError as error:
            if error.code != "not_found":
                raise
            return AgentObservation(notes=[*notes, "The window closed just now."])
        seen = cast(Json, result.data)
        notes += ["Parts of the window were not read."] * ("left_out" in seen or "truncated" in seen)
        return AgentObservation(
            {"title": "", **seen["window"]},
            parse_outline(seen["outline"]),
            seen.get("why", ""),
            [*notes, seen["note"]] if "note" in seen else notes,
            result.picture,
            Rect(*seen["shows"]) if result.picture else None,
        )

    def closer(self, sight: AgentObservation, point: Point | None) -> AgentObservation:
        """With a zoomed picture: of what is around the point, else of the whole window."""
        if sight.picture is None:
            return sight
        around = list(point) if point and sight.frame.contains(point) else None
        zoom = _ZOOM_ON_POINT if around else _ZOOM_ON_WINDOW
        wanted = {**address(sight.window), "point": around, "zoom": zoom}
        result = self._call("desktop_screenshot", wanted)
        return replace(sight, picture=result.picture, shows=Rect(*cast(Json, result.data)["shows"]))

    def without_strangers(self, result: Json) -> Json:
        """An action reports every window that came or went meanwhile. Of other apps', the name is enough."""
        return result | {
            change: [
                each if self.is_approved(each.get("app", "")) else {"app": each.get("app", "")}
                for each in result[change]
            ]
            for change in ("opened", "closed")
            if change in result
        }

    def is_approved(self, app: str) -> bool:
        return app.casefold() in (each.casefold() for each in self.apps)


def address(window: Json) -> Json:
    """With its app: the id of a window that has closed would match any title that has those digits."""
    return {"app": window["app"], "window": str(window["id"])}
