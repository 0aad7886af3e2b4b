"""A fake Mac with a user logged in, and a macwright server that runs on it."""

import json
from contextlib import ExitStack, contextmanager
from itertools import takewhile

import quickjs

from macwright.app import App, settings_model
from macwright.core.folders import Folders
from macwright.environment import Environment
from macwright.macos.process import ProcessResult
from macwright.server.adapter import make_server
from tests.fake_frameworks.apps import bundled, system
from tests.fake_frameworks.apps.finder import Finder
from tests.fake_frameworks.installation import installed
from tests.fake_frameworks.model.drawing import draw
from tests.fake_frameworks.model.mac import Mac
from tests.mcp_client import connected

# The fake answers at once, so only a busy computer could make a query run out of time.
_USUAL_SETTINGS = {"toolsets": "desktop", "desktop_query_ms": 10_000, "desktop_watch_ms": 0}


@contextmanager
def logged_in_mac():
    """A Mac with its Dock and menu bar. At the end, any violation that it recorded fails the test."""
    mac = Mac()
    system.log_in(mac)
    bundled.install(mac)
    yield mac
    assert not mac.violations, "\n".join(dict.fromkeys(mac.violations))


class DesktopCommands:
    """A `ProcessRunner` with only `open` and `mdfind`, which know the fake's apps, and `screencapture`."""

    def __init__(self, mac):
        self._mac = mac

    def has(self, program):
        return program in ("open", "mdfind", "screencapture")

    def run(self, program, arguments, call=None, **_):
        match [program, *map(str, arguments)]:
            case ["open", "-a" | "-b", app, *rest]:
                documents = takewhile(lambda word: word != "--args", rest)
                with self._mac.lock:
                    if system.open_app(self._mac, app, *documents):
                        return ProcessResult(0)
                return ProcessResult(1, stderr=f"Unable to find application named '{app}'")
            case ["open", document]:
                with self._mac.lock:
                    if system.open_in_usual_app(self._mac, document):
                        return ProcessResult(0)
                return ProcessResult(1, stderr=f"No application knows how to open URL file://{document}")
            case ["mdfind", "-attr", "kMDItemDisplayName", query] if "application-bundle" in query:
                lines = (
                    f"{path}   kMDItemDisplayName = {name}\n" for path, name in system.indexed_apps(self._mac)
                )
                return ProcessResult(0, "".join(lines))
            case ["screencapture", *options, "-l", window_id, path]:
                with self._mac.lock:
                    return self._capture(options, int(window_id), path)
        raise AssertionError(f"The fake Mac does not model {program} {arguments}")

    def _capture(self, options, window_id, path):
        """The options are those of its manual page."""
        mac = self._mac
        if not mac.capture_command_ends:
            return ProcessResult(None)
        window = next((each for each in mac.on_screen() if each.id == window_id), None)
        display = window and mac.display_of(window.frame)
        if not display:
            return ProcessResult(1, stderr="could not create image from window")
        assert {"-x", "-o", "-a"} <= set(options), "only a silent capture of the bare window is modelled"
        draw(window, display.scale).save(path)
        mac.captures.append((window_id, path))
        return ProcessResult(0)


class ScriptingCommands(DesktopCommands):
    """It adds an `osascript` that can script Finder, and an `osacompile`. Neither knows any AppleScript."""

    def __init__(self, mac, home):
        super().__init__(mac)
        self._finder = Finder(mac, home / ".Trash")

    def has(self, program):
        return program in ("osascript", "osacompile") or super().has(program)

    def run(self, program, arguments, call=None, stdin="", **_):
        try:
            match [program, *arguments]:
                case ["osascript", "-l", "JavaScript", "-", *argv]:
                    with self._mac.lock:
                        return ProcessResult(0, self._finder.run_jxa(stdin, argv))
                case ["osacompile", "-l", "JavaScript", "-o", _]:
                    quickjs.Context().eval(f"new Function({json.dumps(stdin)}); null")
                    return ProcessResult(0)
                case ["osacompile", "-l", "AppleScript", "-o", _]:
                    return ProcessResult(0)
        except quickjs.JSException as error:
            return ProcessResult(1, stderr=f"execution error: {str(error).splitlines()[0]} (-2700)")
        return super().run(program, arguments)


@contextmanager
def serving(mac, home, *, programs=None, user=None, **settings):
    """An MCP client of a server, in this process, whose driver runs on `mac`."""
    with ExitStack() as cleanup:
        cleanup.enter_context(installed(mac))
        chosen = settings_model()(**_USUAL_SETTINGS | settings)
        app = App(
            Environment(chosen, Folders.under(home / "macwright"), programs or DesktopCommands(mac), home)
        )
        cleanup.callback(app.registry.close)
        yield cleanup.enter_context(connected(make_server(app), elicitation_callback=user))
