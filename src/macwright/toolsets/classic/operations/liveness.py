"""Whether a Mac is running. Its clock may be in 1904, so only a change in its heartbeat counts."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, file_error
from macwright.core.results import Json, omit_empty
from macwright.core.state import StateStore
from macwright.core.times import show_time
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol.heartbeat import Heartbeat
from macwright.toolsets.classic.service import Fleet

_RECENT_SECONDS = 5.0
_NOTES = {
    "stale": "Its heartbeat has stopped: it is off, its agent has quit, or an open menu or a busy "
    "application is holding it up.",
    "unknown": "It has no heartbeat. Start the agent on the Mac, from the shared folder.",
}
_WAITING = " A command is in its inbox, and will run if the agent starts before that is withdrawn."


def survey(fleet: Fleet, call: CallContext) -> list[Json]:
    """Every Mac at once, so that those that are off cost one wait between them."""

    def examine(mac: ClassicMac) -> Json:
        entry = mac.entry
        listed = omit_empty(
            {"id": entry.id, "alias": entry.alias, "arch": entry.arch, "os_version": entry.os_version}
        )
        try:
            return {**listed, **health(mac, fleet.state, call)}
        except (ToolError, OSError) as error:
            call.check()
            note = str(file_error(error) if isinstance(error, OSError) else error)
            return {**listed, "state": "unreachable", "note": note}

    with ThreadPoolExecutor(len(fleet.macs), "classic-survey") as watchers:
        return list(watchers.map(examine, fleet.macs))


def health(mac: ClassicMac, memory: StateStore, call: CallContext) -> Json:
    mac.withdraw_orphans(call)
    # A look in the last few seconds, by any process here, saves waiting for the next beat.
    key = ("classic pulse", mac.entry.shared_folder)
    beat, earlier = mac.heartbeat(call), memory.get(key)
    if beat and earlier is None:
        memory.set(key, earlier := beat.pulse, _RECENT_SECONDS)
    # Otherwise a slow Mac may be in the middle of writing one.
    has_none = earlier is None and not mac.has_heartbeat_file(call)
    fresh = None if has_none else next_beat(mac, call, since=earlier)
    state = "alive" if fresh else "stale" if beat else "unknown"
    note = None if fresh else _NOTES[state] + (_WAITING if mac.has_waiting_command(call) else "")
    if not (beat := fresh or beat):
        return {"state": state, "note": note}
    return omit_empty(
        {
            "state": state,
            "version": beat.version,
            "uptime_seconds": beat.uptime,
            "front_app": beat.front_app,
            "free_kb": beat.free_kb,
            "mac_time": beat.timestamp,
            "file_time": show_time(datetime.fromtimestamp(beat.modified, UTC)),
            "capabilities": sorted(beat.capabilities | mac.entry.capabilities),
            "note": note,
        }
    )


def next_beat(
    mac: ClassicMac,
    call: CallContext,
    *,
    since: str | None = None,
    is_awaited: Callable[[Heartbeat], bool] = lambda _beat: True,
) -> Heartbeat | None:
    """One that was written after the pulse `since`, or else after the first that is found."""
    until = time.monotonic() + mac.entry.heartbeat_timeout
    while True:
        # Before the look, so that a slow one does not use up the Mac's time.
        is_last = time.monotonic() > until
        if beat := mac.heartbeat(call):
            since = since or beat.pulse
            if beat.pulse != since and is_awaited(beat):
                return beat
        if is_last:
            return None
        call.sleep(0.05)
