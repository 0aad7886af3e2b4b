"""Whether a Mac is running. Its clock may be in 1904, so only a change in its heartbeat counts."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, file_error
from macwright.core.results import omit_empty
from macwright.core.state import StateStore
from macwright.core.times import show_time
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol.heartbeat import Heartbeat
from macwright.toolsets.classic.results import ClassicHealth, ClassicIdentity, ClassicTarget, MacState
from macwright.toolsets.classic.service import Fleet

_RECENT_SECONDS = 5.0
_POLL_SECONDS = 0.05
_NOTES: dict[MacState, str] = {
    "stale": "Its heartbeat has stopped: it is off, its agent has quit, or an open menu or a busy "
    "application is holding it up.",
    "unknown": "It has no heartbeat. Start the agent on the Mac, from the shared folder.",
}
_PENDING_COMMAND_NOTE = (
    " A command is in its inbox, and will run if the agent starts before that is withdrawn."
)


def check_fleet(fleet: Fleet, call: CallContext) -> list[ClassicTarget]:
    """Check every Mac in parallel, so that those that are off cost one wait between them."""

    def check(mac: ClassicMac) -> ClassicTarget:
        entry = mac.entry
        identity = omit_empty(
            ClassicIdentity(id=entry.id, alias=entry.alias, arch=entry.arch, os_version=entry.os_version)
        )
        try:
            health = check_health(mac, fleet.state, call)
        except (ToolError, OSError) as error:
            call.check()
            note = str(file_error(error) if isinstance(error, OSError) else error)
            health = {"state": "unreachable", "note": note}
        return {**identity, **health}

    with ThreadPoolExecutor(len(fleet.macs), "classic-health") as pool:
        return list(pool.map(check, fleet.macs))


def check_health(mac: ClassicMac, store: StateStore, call: CallContext) -> ClassicHealth:
    """Tell whether a Mac is running, by waiting for its heartbeat to change."""
    mac.withdraw_orphans(call)
    # A heartbeat that any process here read in the last few seconds saves waiting for the next one.
    key = ("classic pulse", mac.entry.shared_folder)
    current = mac.heartbeat(call)
    earlier = store.get(key)
    if current and earlier is None:
        earlier = current.fingerprint
        store.set(key, earlier, _RECENT_SECONDS)
    # A file that cannot be parsed is worth waiting for: a slow Mac may be in the middle of writing it.
    is_worth_waiting = earlier is not None or mac.has_heartbeat_file(call)
    if is_worth_waiting and (fresh := wait_for_heartbeat(mac, call, since=earlier)):
        return _describe(mac, fresh, "alive", note=None)

    state: MacState = "stale" if current else "unknown"
    note = _NOTES[state]
    if mac.has_pending_command(call):
        note += _PENDING_COMMAND_NOTE
    if current:
        return _describe(mac, current, state, note)
    return {"state": state, "note": note}


def wait_for_heartbeat(
    mac: ClassicMac,
    call: CallContext,
    *,
    since: str | None = None,
    matches: Callable[[Heartbeat], bool] = lambda _heartbeat: True,
) -> Heartbeat | None:
    """Wait for a new heartbeat that `matches`. None if there is none within `heartbeat_timeout`.

    It is new if its fingerprint differs from `since`, which by default is that of the first one read.
    """
    deadline = time.monotonic() + mac.entry.heartbeat_timeout
    while True:
        # Decided before reading, so that a slow read does not use up the Mac's time.
        is_last_try = time.monotonic() > deadline
        if heartbeat := mac.heartbeat(call):
            since = since or heartbeat.fingerprint
            if heartbeat.fingerprint != since and matches(heartbeat):
                return heartbeat
        if is_last_try:
            return None
        call.sleep(_POLL_SECONDS)


def _describe(mac: ClassicMac, heartbeat: Heartbeat, state: MacState, note: str | None) -> ClassicHealth:
    return omit_empty(
        ClassicHealth(
            state=state,
            version=heartbeat.version,
            uptime_seconds=heartbeat.uptime,
            front_app=heartbeat.front_app,
            free_kb=heartbeat.free_kb,
            mac_time=heartbeat.timestamp,
            file_time=show_time(datetime.fromtimestamp(heartbeat.modified, UTC)),
            capabilities=sorted(heartbeat.capabilities | mac.entry.capabilities),
            note=note,
        )
    )
