"""`desktop` gives each desktop in turn, and `mac_desktop` only the Macs: the fake, and this computer."""

import os
import sys
from pathlib import Path

import pytest

from tests.conformance.desktops import LinuxDesktop, MacDesktop
from tests.conformance.macs import on_fake_mac, on_this_mac
from tests.toolsets.desktop.conftest import client, server, session  # noqa: F401
from tests.toolsets.desktop.linux_desktop import serve_pages

_ARTEFACTS = Path(__file__).parents[2] / "dist/test-mac"
# Only on request, since it takes over the keyboard, the mouse and the clipboard.
_MAY_USE_THIS_MAC = sys.platform == "darwin" and os.environ.get("TEST_ON_THIS_MAC") == "1"
_MACS = [
    pytest.param("fake_mac", marks=pytest.mark.fake_mac),
    pytest.param(
        "real_mac",
        marks=[
            pytest.mark.real_mac,
            pytest.mark.skipif(
                not _MAY_USE_THIS_MAC, reason="only `make test-mac` runs it, and only on a Mac"
            ),
        ],
    ),
]


@pytest.fixture(params=[*_MACS, pytest.param("linux", marks=pytest.mark.real_app)])
def desktop(request):
    return request.getfixturevalue(f"{request.param}_desktop")


@pytest.fixture(params=_MACS)
def mac_desktop(request):
    return request.getfixturevalue(f"{request.param}_desktop")


@pytest.fixture
def linux_desktop(client, session):  # noqa: F811
    return LinuxDesktop(client, session)


@pytest.fixture
def fake_mac_desktop(fake_mac, home):
    with on_fake_mac(fake_mac, home) as mac:
        yield MacDesktop(mac)


@pytest.fixture
def real_mac_desktop(request, home):
    with on_this_mac(home) as mac:
        yield MacDesktop(mac, _ARTEFACTS / request.node.originalname)


@pytest.fixture
def site():
    with serve_pages(Path(__file__).parent) as site:
        yield site
