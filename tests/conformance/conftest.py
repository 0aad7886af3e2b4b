"""`desktop` gives each desktop that is at hand. With CONFORMANCE_ON_THIS_MAC=1, that includes a real Mac."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from tests.conformance.desktops import LinuxDesktop, MacDesktop
from tests.fake_frameworks.server import OpenCommand
from tests.mcp_client import connected
from tests.support import MACWRIGHT
from tests.toolsets.desktop.conftest import client, server, session  # noqa: F401
from tests.toolsets.desktop.linux_desktop import serve_pages

_DESKTOPS = [pytest.param("fake_desktop", marks=pytest.mark.fake_mac)]
if sys.platform == "linux":
    _DESKTOPS.append(pytest.param("linux_desktop", marks=pytest.mark.real_app))
# Only on request, since it takes over the keyboard and quits Calculator, TextEdit and Safari.
if sys.platform == "darwin" and os.environ.get("CONFORMANCE_ON_THIS_MAC"):
    _DESKTOPS.append(pytest.param("mac_desktop", marks=pytest.mark.real_app))


@pytest.fixture(params=_DESKTOPS)
def desktop(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def linux_desktop(client, session):  # noqa: F811
    return LinuxDesktop(client, session)


@pytest.fixture
def fake_desktop(fake_mac, connect_to_mac):
    def quit_app(bundle_id):
        for app in fake_mac.apps:
            if app.bundle_id == bundle_id:
                app.quit()

    return MacDesktop(connect_to_mac(), partial(OpenCommand(fake_mac).run, "open"), quit_app)


@pytest.fixture
def mac_desktop():
    def run_open(arguments):
        subprocess.run(["/usr/bin/open", *arguments], check=True)

    def quit_app(bundle_id):
        mac_client.raw("desktop_window", action="quit", app=bundle_id)

    environment = {**os.environ, "MACWRIGHT_TOOLSETS": "desktop"}
    with connected(StdioServerParameters(command=MACWRIGHT, args=["serve"], env=environment)) as mac_client:
        yield MacDesktop(mac_client, run_open, quit_app)


@pytest.fixture
def site():
    with serve_pages(Path(__file__).parent) as site:
        yield site
