"""Unfinished HTTP requests, against a real server on loopback."""

import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import pytest

from tests.server.test_transports import status

SERVER = """
import resource, sys
resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))
from macwright.cli.main import main
from macwright.server import connections
connections.REQUEST_SECONDS = float(sys.argv.pop())
main()
"""
HEAD = b"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: 99\r\n"
UNFINISHED = [
    b"",
    HEAD,
    HEAD + b"\r\n{",
    HEAD + b"Accept: application/json, text/event-stream\r\nAuthorization: Bearer chosen\r\n\r\n{",
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\nGET",
]


@pytest.fixture
def serve(home, monkeypatch):
    monkeypatch.setenv("MACWRIGHT_TOKEN", "chosen")

    @contextmanager
    def serve(request_seconds):
        arguments = ["serve", "--transport", "streamable-http", "--port", "0", str(request_seconds)]
        command = [sys.executable, "-c", SERVER, *arguments]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield server.stderr.readline().removeprefix("Serving MCP at ").strip()
            finally:
                server.terminate()
            assert server.stderr.read() == ""

    return serve


def begin(url, request):
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=20)
    connection.sendall(request)
    return connection


def test_more_unfinished_requests_than_descriptors_keep_nobody_out(serve):
    with serve(request_seconds=600) as url, ExitStack() as connections:
        for request in UNFINISHED * 50:
            connections.enter_context(begin(url, request))
        assert status(url, Authorization="Bearer chosen") == 404


def test_unfinished_requests_time_out(serve):
    with serve(request_seconds=0.2) as url:
        for connection in [begin(url, request) for request in UNFINISHED]:
            with connection, suppress(ConnectionResetError):
                while connection.recv(1000):  # Raises if the server leaves it open.
                    pass
