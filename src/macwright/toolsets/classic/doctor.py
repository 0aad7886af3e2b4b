"""What `doctor` says about each Classic Mac."""

from collections.abc import Iterator

from macwright.core.context import CallContext
from macwright.core.toolset import Finding
from macwright.toolsets.classic.operations.liveness import survey
from macwright.toolsets.classic.service import Fleet


def diagnose(fleet: Fleet, call: CallContext) -> Iterator[Finding]:
    for mac in survey(fleet, call):
        if mac["state"] == "alive":
            yield Finding(mac["id"], "ok", "Its heartbeat is going.")
        else:
            # A Mac that is switched off is no fault in the installation.
            yield Finding(mac["id"], "problem" if mac["state"] == "unreachable" else "note", mac["note"])
