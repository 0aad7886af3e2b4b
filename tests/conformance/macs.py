"""The two Macs on which the suite runs: the fake, and this computer.

Each has a `client` of a server and the `programs` such as `open`, and can find and end an app's process.
"""

import os
import pwd
from contextlib import contextmanager, suppress

import psutil
import pytest
from mcp import StdioServerParameters

from macwright.macos.process import SystemProcessRunner
from tests.fake_frameworks.server import ScriptingCommands, serving
from tests.mcp_client import connected
from tests.support import MACWRIGHT

_TOOLSETS = "desktop, scripts"


class FakeMac:
    def __init__(self, client, programs, model):
        self.client = client
        self.programs = programs
        self._model = model

    def is_running(self, name):
        return bool(self._apps(name))

    def kill(self, name):
        for app in self._apps(name):
            app.quit()

    def _apps(self, name):
        return [app for app in self._model.apps if app.name == name]


class ThisMac:
    def __init__(self, client):
        self.client = client
        self.programs = SystemProcessRunner()

    def is_running(self, name):
        return bool(self._processes(name))

    def kill(self, name):
        for process in self._processes(name):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _processes(self, name):
        return [
            process
            for process in psutil.process_iter(["name", "uids", "status"])
            if process.info["name"] == name
            and process.info["uids"].real == os.getuid()
            and process.info["status"] != psutil.STATUS_ZOMBIE
        ]


@contextmanager
def on_fake_mac(model, home):
    programs = ScriptingCommands(model, home)
    with serving(model, home, programs=programs, toolsets=_TOOLSETS) as client:
        yield FakeMac(client, programs, model)


@contextmanager
def on_this_mac(scratch_home):
    """Apps need the user's real home. macwright's settings, state and recipes stay in the scratch one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", pwd.getpwuid(os.getuid()).pw_dir)
        patch.setenv("MACWRIGHT_LOCAL_KB_PATH", str(scratch_home))
        patch.setenv("MACWRIGHT_TOOLSETS", _TOOLSETS)
        patch.setenv("MACWRIGHT_DESKTOP_QUERY_MS", "2000")  # A virtual Mac is slow.
        patch.delenv("MACWRIGHT_OSASCRIPT")
        server = StdioServerParameters(command=MACWRIGHT, args=["serve"], env=dict(os.environ))
        with connected(server) as client:
            yield ThisMac(client)
