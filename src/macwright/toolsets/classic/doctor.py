"""What `doctor` says about each Classic Mac."""

from collections.abc import Iterator

from macwright.core.context import CallContext
from macwright.core.toolset import Finding
from macwright.toolsets.classic.operations.liveness import check_fleet
from macwright.toolsets.classic.service import Fleet


def diagnose(fleet: Fleet, call: CallContext) -> Iterator[Finding]:
    for mac in check_fleet(fleet, call):
        if mac["state"] == "alive":
            yield Finding(mac["id"], "ok", "Its heartbeat is updating.")
        elif mac["state"] == "unreachable":
            yield Finding(mac["id"], "problem", mac["note"] or "")
        else:
            # A Mac that is switched off is no fault in the installation.
            yield Finding(mac["id"], "note", mac["note"] or "")
