import json
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from tests.agent import connected
from tests.desktop.session import desktop_session
from tests.support import MACWRIGHT, eventually, give_up


@pytest.fixture(scope="module")
def session():
    if not all(map(shutil.which, ("Xvfb", "openbox", "galculator"))):
        give_up("needs the Linux desktop that `make test` installs on Debian")
    with desktop_session() as session:
        session.environment["MACWRIGHT_HOME"] = str(session.folder / "macwright")
        yield session


@contextmanager
def serving(session, **settings):
    environment = {
        **session.environment,
        **{f"MACWRIGHT_{name.upper()}": str(value) for name, value in settings.items()},
    }
    with connected(StdioServerParameters(command=MACWRIGHT, args=["serve"], env=environment)) as agent:
        yield agent


@pytest.fixture(scope="module")
def server(session):
    # The tests share two cores with a browser, so an app gets longer to answer than it would by default.
    with serving(session, desktop_query_ms=600) as agent:
        yield agent


@pytest.fixture
def agent(server):
    yield server
    eventually(lambda: server.call("desktop_list_apps")["apps"] == [])


@pytest.fixture
def site():
    """Serves this folder, and keeps what its pages post."""

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            server.log.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=Path(__file__).parent)) as server:
        server.log, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def appears(agent, text, **where):
    return agent.call("desktop_wait", text=text, timeout=50, **where)["found"][0].split()[0]


def outline(agent, **arguments):
    return agent.call("desktop_observe", **arguments)["outline"]
