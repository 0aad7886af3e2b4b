"""The Macs that the tools share."""

import unicodedata
from collections.abc import Iterable
from concurrent.futures import wait

from macwright.core.errors import ToolError, suggest
from macwright.core.state import StateStore
from macwright.toolsets.classic.fleet_file import FleetEntry
from macwright.toolsets.classic.mac import ClassicMac

_GLANCE_SECONDS = 1.0


class Fleet:
    def __init__(self, entries: Iterable[FleetEntry], state: StateStore) -> None:
        self.macs = [ClassicMac(entry) for entry in entries]
        self.state = state

    def find(self, target: str | None) -> ClassicMac:
        wanted = (target or "").strip()
        if not wanted and len(self.macs) == 1:
            return self.macs[0]
        ids = [mac.entry.id for mac in self.macs]
        if not wanted:
            remedy = f"Give one as `target`: {', '.join(ids)}."
            raise ToolError("ambiguous", f"The fleet has {len(ids)} Macs.", remedy)
        if wanted in ids:
            return self.macs[ids.index(wanted)]
        for names in ([mac.entry.alias or "" for mac in self.macs], ids):
            for mac, name in zip(self.macs, names, strict=True):
                if _folded(name) == _folded(wanted):
                    return mac
        raise ToolError("not_found", f"The fleet has no Mac `{wanted}`.", suggest(wanted, ids))

    def capabilities(self) -> set[str]:
        """Those of any Mac. One that is off still has its last heartbeat; one on a dead mount has none."""
        glances = wait([mac.glance() for mac in self.macs], _GLANCE_SECONDS).done
        announced = [beat.capabilities for glance in glances if (beat := glance.result())]
        return set().union(*announced, *(mac.entry.capabilities for mac in self.macs))

    def close(self) -> None:
        for mac in self.macs:
            mac.close()


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
