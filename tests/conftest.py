import gc
import json
import os
import signal
import subprocess
import time
from contextlib import ExitStack, closing

import pytest
from hypothesis import HealthCheck, settings

from macwright.app import App, settings_model
from macwright.core.folders import Folders
from macwright.core.journal import Journal
from macwright.demo.messages.chat_db import ChatWriter
from macwright.environment import Environment
from macwright.server.adapter import make_server
from macwright.toolsets.classic.protocol.heartbeat import Capability
from tests.fake_frameworks.server import logged_in_mac, serving
from tests.fake_programs import FakePrograms
from tests.mcp_client import connected
from tests.support import MACWRIGHT

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)  # Before `-m` selects by marker.
def pytest_collection_modifyitems(items):
    """Mark tests by the desktop that they use, and start the slowest files first, so no worker idles."""
    for item in items:
        if "session" in item.fixturenames:
            item.add_marker(pytest.mark.real_app)
        if "fake_mac" in item.fixturenames:
            item.add_marker(pytest.mark.fake_mac)
    slow = {item.path for item in items if item.get_closest_marker("real_app")}
    items.sort(key=lambda item: item.path not in slow)


def pytest_collection_finish():
    """What has been imported stays for the whole run, so spare the garbage collector from scanning it."""
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home folder of its own, and a clock that is not on UTC."""
    for name in os.environ:
        if (
            name.startswith(("MACWRIGHT_", "LOCAL_KB_", "KB_", "LOG_LEVEL", "DISPLAY"))
            and "TEST_DATA" not in name
        ):
            monkeypatch.delenv(name)
    home = tmp_path.resolve() / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("MACWRIGHT_HOME", str(home / "macwright"))
    monkeypatch.setenv("MACWRIGHT_OSASCRIPT", str(home / "no-osascript"))  # On a Mac, too, nothing is sent.
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "scripts, messages")  # Nor is its desktop touched.
    monkeypatch.setenv("MACWRIGHT_DESKTOP_WATCH_MS", "0")  # Most fake windows never change by themselves.
    monkeypatch.setenv("TZ", "Europe/Oslo")
    time.tzset()
    return home


@pytest.fixture
def folders(home):
    return Folders.under(home / "macwright")


@pytest.fixture
def chats(home):
    with closing(ChatWriter(home / "Library/Messages/chat.db")) as writer:
        yield writer


@pytest.fixture
def mac(chats):
    return FakePrograms(chats)


@pytest.fixture
def connect(home, folders, mac):
    """Starts a server with these settings, and gives a client that is connected to it."""

    def connect(*, mode="auto", user=None, **chosen):
        usual = {"toolsets": "messages", "messages_confirm_seconds": 0.3}
        app = App(Environment(settings_model()(**usual | chosen), folders, mac, home))
        cleanup.callback(app.registry.close)
        return cleanup.enter_context(connected(make_server(app), mode=mode, elicitation_callback=user))

    with ExitStack() as cleanup:
        yield connect


@pytest.fixture
def fake_mac():
    """A Mac made of fake frameworks. See fake_frameworks/README.md."""
    with logged_in_mac() as mac:
        yield mac


@pytest.fixture
def connect_to_mac(fake_mac, home):
    """Starts a server whose Mac driver runs on `fake_mac`, and gives a client that is connected to it."""
    with ExitStack() as cleanup:
        yield lambda **settings: cleanup.enter_context(serving(fake_mac, home, **settings))


@pytest.fixture
def capable_fleet(home):
    """A fleet file for which every Classic tool is listed."""
    mac = {"id": "mac", "shared_folder": "Mac", "capabilities": list(Capability)}
    (home / "capable.json").write_text(json.dumps({"fleet": [mac]}))
    return home / "capable.json"


@pytest.fixture
def client(connect):
    return connect(outward="allow")


@pytest.fixture
def journal(folders):
    return lambda: list(Journal(folders.state).entries())


@pytest.fixture
def run():
    """Runs the real command, away from any terminal."""

    def run(*arguments, stdin="", status=0, prefix=()):
        command = [*prefix, MACWRIGHT, *map(str, arguments)]
        ended = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", timeout=60, start_new_session=True
        )
        assert "Traceback" not in ended.stderr, ended.stderr
        assert ended.returncode == status, ended.stdout + ended.stderr
        return ended

    return run
