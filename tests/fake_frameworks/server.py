"""A fake Mac with a user logged in, and a macwright server that runs on it."""

from contextlib import ExitStack, contextmanager

from macwright.app import App, settings_model
from macwright.core.folders import Folders
from macwright.environment import Environment
from macwright.macos.process import ProcessResult
from macwright.server.adapter import make_server
from tests.fake_frameworks.apps import bundled, system
from tests.fake_frameworks.installation import installed
from tests.fake_frameworks.model.mac import Mac
from tests.mcp_client import connected

# The fake answers at once, so only a busy computer could make a query run out of time.
_USUAL_SETTINGS = {"toolsets": "desktop", "desktop_query_ms": 10_000}


@contextmanager
def logged_in_mac():
    """A Mac with its Dock and menu bar. At the end, any violation that it recorded fails the test."""
    mac = Mac()
    system.log_in(mac)
    bundled.install(mac)
    yield mac
    assert not mac.violations, "\n".join(dict.fromkeys(mac.violations))


class OpenCommand:
    """A `ProcessRunner` with only the `open` command, which launches the fake's apps."""

    def __init__(self, mac):
        self._mac = mac

    def has(self, program):
        return program == "open"

    def run(self, program, arguments, call=None, **_):
        match [program, *map(str, arguments)]:
            case ["open", "-a" | "-b", app, *documents]:
                with self._mac.lock:
                    if system.open_app(self._mac, app, *documents):
                        return ProcessResult(0)
                return ProcessResult(1, stderr=f"Unable to find application named '{app}'")
        raise AssertionError(f"The fake Mac does not model {program} {arguments}")


@contextmanager
def serving(mac, home, *, programs=None, user=None, **settings):
    """An MCP client of a server, in this process, whose driver runs on `mac`."""
    with ExitStack() as cleanup:
        cleanup.enter_context(installed(mac))
        chosen = settings_model()(**_USUAL_SETTINGS | settings)
        app = App(Environment(chosen, Folders.under(home / "macwright"), programs or OpenCommand(mac), home))
        cleanup.callback(app.registry.close)
        yield cleanup.enter_context(connected(make_server(app), elicitation_callback=user))
