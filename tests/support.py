"""Small things that many tests need."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

MACWRIGHT = str(Path(sys.executable).with_name("macwright"))
needs_ocr = pytest.mark.skipif(
    sys.platform == "linux" and sys.version_info >= (3, 15), reason="the `ocr` extra has no wheels there"
)
ANN, BOB, CAT = "+14155550101", "+14155550102", "+14155550103"


def at(minutes):
    """A moment, counted from noon on 1 March 2026 UTC."""
    return datetime(2026, 3, 1, 12, tzinfo=UTC) + timedelta(minutes=minutes)


def texts(result):
    return [message.get("text") for message in result["messages"]]


def ids(result):
    return [message["id"] for message in result["messages"]]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value


def give_up(reason):
    (pytest.fail if os.environ.get("MACWRIGHT_REQUIRE_TEST_DATA") else pytest.skip)(reason)


def outside_data(relative):
    """Samples that belong to other projects, so are not in this one. See docs/verification.md."""
    root = os.environ.get("MACWRIGHT_TEST_DATA") or Path(__file__).parents[2] / "shared/data"
    path = Path(root, relative)
    if not path.exists():
        give_up(f"needs {relative} in MACWRIGHT_TEST_DATA")
    return path


def assert_matches_snapshot(path, content):
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(content, encoding="utf-8")
    assert content == path.read_text(encoding="utf-8"), "If this breaks no caller, run `make snapshots`."


def without_privilege():
    """A prefix for a command, so that file permissions bind it even when the tests run as root."""
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


@contextmanager
def serving(transport):
    command = [MACWRIGHT, "serve", "--demo", "--transport", transport, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as server:
        try:
            url = server.stderr.readline().removeprefix("Serving MCP at ").strip()
            yield url, server
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
