"""The service that every Classic tool is given: the fleet of Macs."""

import unicodedata
from collections.abc import Iterable
from concurrent.futures import wait

from macwright.core.errors import ToolError, suggest
from macwright.core.state import StateStore
from macwright.toolsets.classic.fleet_file import FleetEntry
from macwright.toolsets.classic.mac import ClassicMac

_CAPABILITIES_TIMEOUT = 1.0


class Fleet:
    """The Macs of the fleet file, which tools find by `target`."""

    def __init__(self, entries: Iterable[FleetEntry], state: StateStore) -> None:
        self.macs = [ClassicMac(entry) for entry in entries]
        self.state = state

    def find(self, target: str | None) -> ClassicMac:
        """The Mac with this exact id, or else with this alias or id in any case."""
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
                if _without_case_or_form(name) == _without_case_or_form(wanted):
                    return mac
        raise ToolError("not_found", f"The fleet has no Mac `{wanted}`.", suggest(wanted, ids))

    def capabilities(self) -> set[str]:
        """Every capability that any Mac has.

        A Mac that is off still has its last heartbeat. One on a dead mount is not waited for.
        """
        reads = [mac.read_heartbeat_in_background() for mac in self.macs]
        heartbeats = [read.result() for read in wait(reads, _CAPABILITIES_TIMEOUT).done]
        announced = [heartbeat.capabilities for heartbeat in heartbeats if heartbeat]
        return set().union(*announced, *(mac.entry.capabilities for mac in self.macs))

    def close(self) -> None:
        for mac in self.macs:
            mac.close()


def _without_case_or_form(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
