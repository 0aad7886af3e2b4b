"""The Macs of `--demo`: one with the AgentBridge application's faults, and one without."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from macwright.demo.classic.machine import sample_machine
from macwright.demo.classic.simulator import SimulatedMac, make_share

_TYPING_RATE = 200
# Each is a fleet entry, a Gestalt machine number, and whether it has those faults.
_MACS = (
    ({"id": "quadra", "alias": "Simulated Quadra", "arch": "68k", "os_version": "7.6.1"}, 35, True),
    ({"id": "g3", "alias": "Simulated G3", "arch": "ppc", "os_version": "9.2.2"}, 510, False),
)


@contextmanager
def sample_fleet(folder: Path) -> Iterator[Path]:
    """Run both Macs in `folder`, and give the path of their fleet file."""
    with ExitStack() as running:
        for entry, gestalt, quirks in _MACS:
            machine = sample_machine(entry["os_version"], gestalt)
            machine.events_per_second = 4 * _TYPING_RATE
            share = make_share(folder / entry["id"])
            mac = SimulatedMac(share, machine, quirks=quirks, poll_seconds=0.05, beat_seconds=0.25)
            running.enter_context(mac.running())
        fleet = [{**entry, "shared_folder": entry["id"], "typing_rate": _TYPING_RATE} for entry, *_ in _MACS]
        (folder / "fleet.json").write_text(json.dumps({"fleet": fleet}), encoding="utf-8")
        yield folder / "fleet.json"
