"""Every call over MCP answers before its client gives up, with tools made for the purpose."""

import math
import threading
import time
from contextlib import ExitStack

import pytest

from macwright.app import App, settings_model
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.journal import Journal
from macwright.core.policy import Policy
from macwright.core.registry import Registry
from macwright.core.time_limit import ClientTimeLimit
from macwright.core.tool import Effect, tool
from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.server.adapter import make_server
from macwright.server.time_limits import limit_for
from tests.mcp_client import connected


class Service:
    def __init__(self):
        self.started = threading.Event()
        self.released = threading.Event()
        self.actions = 0


@tool("Ignore the deadline", Effect.ACT, timeout=3600)
def stuck(service, call):
    service.actions += 1
    service.started.set()
    service.released.wait(60)
    return {}


@pytest.fixture
def open_app(home, folders, mac):
    def open_app(**settings):
        app = App(Environment(settings_model()(**settings), folders, mac, home))
        cleanup.callback(lambda: app.registry.close())  # A test may replace the registry
        return app

    with ExitStack() as cleanup:
        yield open_app


@pytest.fixture
def service():
    return Service()


@pytest.fixture
def app(open_app, service, folders):
    app = open_app(toolsets="messages", call_timeout=2)
    toolset = Toolset("own", [stuck], lambda: service, workers=1)
    journal = Journal(folders.state)
    policy = Policy(app.environment.settings, folders, app.environment.home)
    app.registry = Registry([toolset], policy, journal, folders.locks)
    yield app
    service.released.set()


def test_a_stuck_call_and_one_behind_it_both_answer_and_say_what_may_have_happened(app, service):
    with connected(make_server(app)) as client:
        first = client.start("stuck", {})
        assert service.started.wait(20)
        queued = client.error("stuck")
        running = first.result(20).structured_content
    assert (running["code"], running["outcome"]) == ("timeout", "unconfirmed")
    assert (queued["code"], queued.get("outcome")) == ("timeout", None)
    service.released.set()
    app.registry.close()
    assert service.actions == 1


def test_an_action_does_not_start_if_it_would_have_to_be_cut_off(app, service):
    late = ClientTimeLimit(5500, started_at=time.monotonic() - 5490.5)
    with pytest.raises(ToolError, match="Nothing was done"):
        app.registry.submit("stuck", {}, CallContext(client_limit=late)).result(20)
    assert service.actions == 0


@pytest.mark.parametrize(
    ("settings", "name", "arguments", "seconds"),
    [
        ({}, "messages_send", {}, 55),
        ({}, "messages_refresh_index", {}, 55),
        ({}, "execute_script", {}, 55),
        ({}, "execute_script", {"timeout_seconds": ""}, 55),
        ({}, "run_shortcut", {"timeout_seconds": 10}, 55),
        ({}, "messages_wait", {"timeout": 55}, 59),
        ({}, "execute_script", {"timeout_seconds": "120"}, 175),
        ({"call_timeout": 200}, "messages_send", {}, 200),
        ({"messages_confirm_seconds": 100}, "messages_send", {}, 155),
        ({"compat": "macos-automator"}, "execute_script", {}, math.inf),
        ({"toolsets": "wechat"}, "wechat_send", {}, math.inf),
        ({"toolsets": "classic"}, "classic_mac_send_file", {}, math.inf),
    ],
)
def test_who_gets_longer(open_app, settings, name, arguments, seconds):
    app = open_app(**{"toolsets": "scripts, messages"} | settings)
    assert limit_for(app, name, arguments).seconds == seconds
