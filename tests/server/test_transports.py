"""The real command, on each transport."""

import http.client
import json
import os
import signal
import socket
import subprocess
from contextlib import asynccontextmanager, closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from mcp import StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client

from tests.mcp_client import User, connected
from tests.support import MACWRIGHT, serving, texts

HELLO = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@asynccontextmanager
async def over_http(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    if url.endswith("/sse"):
        async with sse_client(url, headers=headers) as streams:
            yield streams
    else:
        async with (
            create_mcp_http_client(headers) as http_client,
            streamable_http_client(url, http_client=http_client) as streams,
        ):
            yield streams


def search_and_send(client):
    assert texts(client.call("messages_search", query="door code")) == ["Door code is 4417"]
    assert client.call("messages_send", chat="Maya", body="hi", confirm=True)["outcome"] == "confirmed"


def status(url, **headers):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=20)) as connection:
        connection.request("GET", "/nothing-here", headers=headers)
        return connection.getresponse().status


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_stdio(mode):
    server = StdioServerParameters(command=MACWRIGHT, args=["serve", "--demo"], env=dict(os.environ))
    with connected(server, mode=mode, elicitation_callback=User()) as client:
        search_and_send(client)


@pytest.mark.parametrize(
    ("transport", "mode"), [("streamable-http", "auto"), ("streamable-http", "legacy"), ("sse", "legacy")]
)
def test_http(monkeypatch, transport, mode):
    monkeypatch.setenv("MACWRIGHT_TOKEN", "chosen")
    with (
        serving(transport) as (url, _),
        connected(over_http(url, "chosen"), mode=mode, elicitation_callback=User()) as client,
    ):
        search_and_send(client)


@pytest.mark.parametrize("transport", ["streamable-http", "sse"])
def test_http_is_on_loopback_behind_a_generated_token_and_checks_of_host_and_origin(transport):
    with serving(transport) as (url, server):
        assert url.startswith("http://127.0.0.1:")
        token_file = Path(server.stderr.readline().removeprefix("The bearer token is in ").strip())
        assert token_file.stat().st_mode & 0o777 == 0o600
        bearer = {"Authorization": f"Bearer {token_file.read_text().strip()}"}
        assert status(url, **bearer) == status(url, **bearer, Origin="http://localhost:3000") == 404
        assert status(url) == 401
        assert status(url, Authorization="Bearer ") == 401
        assert status(url, Authorization="Bearer é") == 401
        assert status(url, **bearer, Host="rebound.example") == 421
        assert status(url, **bearer, Origin="https://page.example") == 403


def test_a_port_in_use_is_explained(run):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = run("serve", "--transport", "sse", "--port", listener.getsockname()[1], status=1)
    assert "Choose another `--port`" in result.stderr


@pytest.mark.parametrize("ending", ["end of input", "signal"])
def test_only_protocol_goes_to_stdout_and_a_running_wait_does_not_delay_the_exit(chats, home, ending):
    (home / "macwright").mkdir()
    (home / "macwright/cache").write_text("in the way, which is logged")
    requests = [
        {"id": 1, "method": "initialize", "params": HELLO},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "messages_wait", "arguments": {"timeout": 600}}},
        {"id": 3, "method": "tools/call", "params": {"name": "messages_search", "arguments": {"query": "x"}}},
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([MACWRIGHT, "serve", "--db", chats.path], text=True, **pipes) as server:
        server.stdin.write("".join(json.dumps({"jsonrpc": "2.0", **request}) + "\n" for request in requests))
        server.stdin.flush()
        replies = [json.loads(server.stdout.readline()) for _ in range(2)]
        if ending == "signal":
            server.send_signal(signal.SIGTERM)
        else:
            server.stdin.close()
        server.wait(20)
        rest = server.stdout.readlines()
        log = server.stderr.read()
    assert [reply["id"] for reply in replies] == [1, 3]
    assert all(json.loads(line)["jsonrpc"] for line in rest)
    assert "cannot be saved" in log
    assert "Traceback" not in log
