import base64
import io
import json
import shutil
from contextlib import contextmanager

import pytest
from mcp import StdioServerParameters
from PIL import Image

from macwright.gui.settings import GuiSettings
from tests.mcp_client import connected
from tests.support import MACWRIGHT, eventually, give_up
from tests.toolsets.desktop.linux_desktop import desktop_session, serve_pages


@pytest.fixture(scope="module")
def session():
    if not all(map(shutil.which, ("Xvfb", "openbox", "galculator"))):
        give_up("needs the Linux desktop that `make test` installs on Debian")
    with desktop_session() as session:
        session.environment["MACWRIGHT_HOME"] = str(session.folder / "macwright")
        # Few of the windows change by themselves, and each test would wait to learn that of its own.
        session.environment["MACWRIGHT_DESKTOP_WATCH_MS"] = "0"
        yield session


@contextmanager
def serving(session, **settings):
    environment = {
        **session.environment,
        **{f"MACWRIGHT_{name.upper()}": str(value) for name, value in settings.items()},
    }
    with connected(StdioServerParameters(command=MACWRIGHT, args=["serve"], env=environment)) as client:
        yield client


@pytest.fixture(scope="module")
def server(session):
    # The tests share two cores with a browser, so an app gets longer to answer than it would by default.
    with serving(session, desktop_query_ms=600) as client:
        yield client


@pytest.fixture(scope="module")
def watching_server(session):
    """A server for windows that do change by themselves."""
    with serving(session, desktop_query_ms=600, desktop_watch_ms=GuiSettings().desktop_watch_ms) as client:
        yield client


@pytest.fixture
def client(server):
    yield server
    eventually(lambda: server.call("desktop_list_apps")["apps"] == [])


@pytest.fixture
def site():
    with serve_pages() as site:
        yield site


def appears(client, text, **where):
    """Wait for the text, and return its ref."""
    return client.call("desktop_wait", text=text, timeout=50, **where)["found"][0].split()[0]


@contextmanager
def accessible_page(session, client, url, text, window):
    with session.chromium(url):
        appears(client, text, window=window)
        eventually(lambda: client.call("desktop_observe")["channel"] == "accessibility")
        yield


def outline(client, **arguments):
    return client.call("desktop_observe", **arguments)["outline"]


def frame_of(client, text):
    return json.loads(f"[{outline(client, text=text, positions=True).splitlines()[-1].rpartition('@')[2]}]")


def picture(result):
    return Image.open(io.BytesIO(base64.b64decode(result.content[1].data))).convert("RGB")
