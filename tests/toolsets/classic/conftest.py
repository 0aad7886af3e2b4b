import itertools
import json
from contextlib import ExitStack

import pytest

from macwright.demo.classic.simulator import Faults, SimulatedMac, make_share


@pytest.fixture
def share(home):
    return make_share(home / "Quadra")


@pytest.fixture(autouse=True)
def short_wait_for_a_missing_heartbeat(request, monkeypatch):
    """A host waits in case the Mac is rewriting its heartbeat. With no simulated Mac, that is idle time."""
    if "switch_on" not in request.fixturenames:
        monkeypatch.setattr("macwright.toolsets.classic.mac.REWRITE_SECONDS", 0.03)


@pytest.fixture
def requests():
    """Every command that a simulated Mac has read, in order."""
    return []


@pytest.fixture
def switch_on(share, requests):
    """Starts a simulated Mac, with these faults, until the test ends."""

    def switch_on(folder=share, *, quirks=True, poll_seconds=0.002, beat_seconds=0.03, **faults):
        mac = SimulatedMac(
            folder,
            quirks=quirks,
            faults=Faults(**faults),
            poll_seconds=poll_seconds,
            beat_seconds=beat_seconds,
            on_command=requests.append,
        )
        mac.machine.events_per_second = 1e9
        return running.enter_context(mac.running())

    with ExitStack() as running:
        yield switch_on


@pytest.fixture
def quadra(switch_on):
    return switch_on()


@pytest.fixture
def fleet(home, share):
    """Writes a fleet file for the Mac in `share`, with these options, and for any others."""
    numbers = itertools.count()

    def fleet(*others, **options):
        entry = {"id": "quadra", "alias": "Old Mac", "shared_folder": str(share), "typing_rate": 1e6}
        path = home / f"fleet{next(numbers)}.json"
        path.write_text(json.dumps({"fleet": [entry | options, *others]}))
        return path

    return fleet


@pytest.fixture
def host(connect, fleet):
    """Starts a server on such a file, and gives its client."""
    return lambda *others, **options: connect(toolsets="classic", fleet=fleet(*others, **options))


@pytest.fixture
def client(host):
    return host()
