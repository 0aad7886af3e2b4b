"""Whether a Mac is running. Its clock may be in 1904, so only a change in its heartbeat counts."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from macwright.core.call import Call
from macwright.core.errors import ToolError, file_error
from macwright.core.results import Json, sparse
from macwright.core.state import State
from macwright.core.times import show_time
from macwright.toolsets.classic.mac import Mac
from macwright.toolsets.classic.protocol.heartbeat import Heartbeat
from macwright.toolsets.classic.service import Fleet

_WATCH_SECONDS = 5.0
"""Two beats and a half."""
_NOTES = {
    "stale": "Its heartbeat has stopped: it is off, its agent has quit, or an open menu or a busy "
    "application is holding it up.",
    "unknown": "It has no heartbeat. Start the agent on the Mac, from the shared folder.",
}


def survey(fleet: Fleet, call: Call) -> list[Json]:
    """Every Mac at once, so that those that are off cost one wait between them."""

    def examine(mac: Mac) -> Json:
        entry = mac.entry
        listed = sparse(id=entry.id, alias=entry.alias, arch=entry.arch, os_version=entry.os_version)
        try:
            return {**listed, **health(mac, fleet.state, call)}
        except (ToolError, OSError) as error:
            call.check()
            note = str(file_error(error) if isinstance(error, OSError) else error)
            return {**listed, "state": "unreachable", "note": note}

    with ThreadPoolExecutor(len(fleet.macs), "classic-survey") as watchers:
        return list(watchers.map(examine, fleet.macs))


def health(mac: Mac, memory: State, call: Call) -> Json:
    if not (beat := mac.heartbeat(call)):
        return {"state": "unknown", "note": _NOTES["unknown"]}
    # A look in the last few seconds, by any process here, saves waiting for the next beat.
    key = ("classic pulse", mac.entry.shared_folder)
    if (earlier := memory.recall(key)) is None:
        memory.remember(key, earlier := beat.pulse, _WATCH_SECONDS)
    fresh = watch(mac, call, lambda latest: latest.pulse != earlier)
    state, beat = ("alive", fresh) if fresh else ("stale", beat)
    return sparse(
        state=state,
        version=beat.version,
        uptime_seconds=beat.uptime,
        front_app=beat.front_app,
        free_kb=beat.free_kb,
        mac_time=beat.timestamp,
        file_time=show_time(datetime.fromtimestamp(beat.modified, UTC)),
        capabilities=sorted(beat.capabilities | mac.entry.capabilities),
        note=_NOTES.get(state),
    )


def watch(mac: Mac, call: Call, is_awaited: Callable[[Heartbeat], bool]) -> Heartbeat | None:
    until = time.monotonic() + min(_WATCH_SECONDS, mac.entry.timeout)
    while not ((beat := mac.heartbeat(call)) and is_awaited(beat)):
        if time.monotonic() > until:
            return None
        call.sleep(0.05)
    return beat
