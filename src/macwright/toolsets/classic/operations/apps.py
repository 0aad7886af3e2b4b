"""Launching, switching, quitting and Apple Events."""

import time
from collections.abc import Callable

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.operations import liveness, queries
from macwright.toolsets.classic.protocol.commands import action
from macwright.toolsets.classic.protocol.failures import APP_NOT_FOUND
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.protocol.text import to_code, to_mac

_QUITTING_SECONDS = 3.0


def launch(mac: ClassicMac, path: str | None, creator: str | None, call: CallContext) -> Json:
    if not (path or creator):
        raise ToolError("invalid_argument", "There is nothing to launch.", "Give a `path` or a `creator`.")
    command = action(
        "launch_app", path=path or None, creator=to_code(creator, "creator") if creator else None
    )
    try:
        reply = mac.send(command, call)
    except ToolError as error:
        is_not_found = error.details.get("mac_code") == APP_NOT_FOUND
        if not (creator and is_not_found) or mac.can(Capability.LAUNCH_BY_CREATOR, call):
            raise
        # Given a creator, the AgentBridge application ignores the path and looks only at what is running.
        if not path:
            cause = f"Nothing with the creator `{creator}` is running, and this agent launches only by path."
            raise ToolError(error.code, cause, error.remedy, **error.details) from None
        reply = mac.send(action("launch_app", path=path), call)
    result = reply.values.get("RESULT")
    outcome = "confirmed" if result in ("launched", "already_running") else "unconfirmed"
    return omit_empty({"outcome": outcome, "result": result, "pid": reply.number("PID")})


def open_document(mac: ClassicMac, path: str, creator: str | None, call: CallContext) -> Json:
    command = action("open_document", path=path, creator=to_code(creator, "creator") if creator else None)
    mac.require_extra(Capability.OPEN_DOCUMENT, call)
    reply = mac.send(command, call)
    note = "Its application was asked to open it, and does not say whether it did."
    return omit_empty(
        {
            "outcome": "unconfirmed",
            "result": reply.values.get("RESULT"),
            "pid": reply.number("PID"),
            "note": note,
        }
    )


def activate(mac: ClassicMac, name: str, call: CallContext) -> Json:
    def is_in_front() -> bool:
        return bool(
            liveness.next_beat(mac, call, is_awaited=lambda beat: _is_named(beat.front_app or "", name))
        )

    mac.send(action("activate_app", name=name), call)
    return {"name": name, **_observed(is_in_front, "No new heartbeat has shown it in front.", call)}


def quit_app(mac: ClassicMac, name: str, call: CallContext) -> Json:
    def has_quit() -> bool:
        until = time.monotonic() + min(_QUITTING_SECONDS, mac.entry.timeout)
        while time.monotonic() < until:
            listed = queries.processes(mac, call)
            if not any(_goes_by(one, name) for one in listed["processes"]):
                return "truncated" not in listed
            call.sleep(0.25)
        return False

    mac.send(action("quit_app", name=name), call)
    doubt = "It was asked to quit, but was not seen to. It may be asking whether to save."
    return {"name": name, **_observed(has_quit, doubt, call)}


def send_event(mac: ClassicMac, app: str, event: str, params: str | None, call: CallContext) -> Json:
    command = action("send_appleevent", target=app, event=event, params=params or None)
    if params:
        fault = "ignores an event's parameters, and knows only `oapp` and `quit`"
        mac.require(Capability.EVENT_PARAMS, call, fault=fault, instead="Do it with the mouse and keys.")
    result = mac.send(command, call).values.get("RESULT")
    return omit_empty(
        {"outcome": "unconfirmed", "result": result, "note": "It was sent. Delivery is not reported."}
    )


def _observed(has_happened: Callable[[], bool], doubt: str, call: CallContext) -> Json:
    try:
        if has_happened():
            return {"outcome": "confirmed"}
    except ToolError:
        call.check()  # Otherwise only the look failed, not the action.
    return {"outcome": "unconfirmed", "note": doubt}


def _goes_by(process: Json, name: str) -> bool:
    """An agent also takes a creator for a name, and pads it with spaces."""
    return _is_named(process["name"], name) or process["creator"].ljust(4) == to_mac(name, "name").ljust(4)


def _is_named(found: str, wanted: str) -> bool:
    return found.casefold() == to_mac(wanted, "name").casefold()
