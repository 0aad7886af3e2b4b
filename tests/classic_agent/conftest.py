import json
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from macwright.demo.classic.machine import sample_machine
from macwright.demo.classic.simulator import make_share
from macwright.toolsets.classic.agent68k.install import NAME, install
from tests.classic_agent.emulator.mac import EmulatedMac
from tests.support import give_up


def pytest_addoption(parser):
    parser.addoption("--executor", type=Path, help="Executor 2000's program, to run the agent in.")
    parser.addoption(
        "--universal-interfaces", type=Path, help="The folder with Apple's CIncludes and AIncludes."
    )


@pytest.fixture(scope="session")
def given_path(pytestconfig):
    def given_path(option):
        return pytestconfig.getoption(option, None) or pytest.skip(
            f"needs {option}; see docs/classic-agent.md"
        )

    return given_path


@pytest.fixture(scope="session")
def require_program():
    return lambda name: shutil.which(name) or give_up(f"needs {name}, which `make test` installs on Debian")


@pytest.fixture
def share(home):
    folder = make_share(home / "Quadra")
    install(folder, replace=False)
    return folder


@pytest.fixture
def machine():
    return sample_machine()


@pytest.fixture
def launch(home, share, machine):
    """Loads the agent that ships. It runs only while a test gives it turns."""

    def launch(folder=share, **options):
        mac = EmulatedMac(folder / NAME, machine, home / "disks", **options)
        cleanup.callback(mac.switch_off)
        return mac

    with ExitStack() as cleanup:
        yield launch


@pytest.fixture
def quadra(launch, share):
    mac = launch()
    mac.until((share / "heartbeat").exists)
    return mac


@pytest.fixture
def host(connect, home, share):
    """Starts the real server, and gives its client."""

    def host(folder=share, **options):
        entry = {"id": "quadra", "shared_folder": str(folder), **options}
        (home / "fleet.json").write_text(json.dumps({"fleet": [entry]}))
        return connect(toolsets="classic", fleet=home / "fleet.json")

    return host
