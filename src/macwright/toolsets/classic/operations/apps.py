"""Launching, switching, quitting and Apple Events."""

import time
from collections.abc import Callable

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Outcome, omit_empty
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.operations import liveness, queries
from macwright.toolsets.classic.protocol.commands import action
from macwright.toolsets.classic.protocol.failures import APP_NOT_FOUND
from macwright.toolsets.classic.protocol.heartbeat import Capability, Heartbeat
from macwright.toolsets.classic.protocol.text import CODE_LENGTH, to_code, to_mac
from macwright.toolsets.classic.results import (
    ClassicAppAction,
    ClassicAppleEvent,
    ClassicLaunch,
    ClassicProcess,
)

_QUIT_TIMEOUT = 3.0
_QUIT_POLL_SECONDS = 0.25


def launch(mac: ClassicMac, path: str | None, creator: str | None, call: CallContext) -> ClassicLaunch:
    if not (path or creator):
        raise ToolError("invalid_argument", "There is nothing to launch.", "Give a `path` or a `creator`.")
    command = action("launch_app", path=path or None, creator=_creator_code(creator))
    try:
        reply = mac.send(command, call)
    except ToolError as error:
        is_not_found = error.details.get("mac_code") == APP_NOT_FOUND
        if not (creator and is_not_found) or mac.has_capability(Capability.LAUNCH_BY_CREATOR, call):
            raise
        # Given a creator, the AgentBridge application ignores the path and looks only at what is running.
        if not path:
            cause = (
                f"Nothing with the creator `{creator}` is running, "
                "and the Classic agent on this Mac launches only by path."
            )
            raise ToolError(error.code, cause, error.remedy, **error.details) from None
        reply = mac.send(action("launch_app", path=path), call)
    result = reply.values.get("RESULT")
    outcome: Outcome = "confirmed" if result in ("launched", "already_running") else "unconfirmed"
    return omit_empty(ClassicLaunch(outcome=outcome, result=result, pid=reply.number("PID")))


def open_document(mac: ClassicMac, path: str, creator: str | None, call: CallContext) -> ClassicLaunch:
    command = action("open_document", path=path, creator=_creator_code(creator))
    mac.require_extension(Capability.OPEN_DOCUMENT, call)
    reply = mac.send(command, call)
    return omit_empty(
        ClassicLaunch(
            outcome="unconfirmed",
            result=reply.values.get("RESULT"),
            pid=reply.number("PID"),
            note="Its application was asked to open it, and does not say whether it did.",
        )
    )


def activate(mac: ClassicMac, name: str, call: CallContext) -> ClassicAppAction:
    def shows_it_in_front(heartbeat: Heartbeat) -> bool:
        return _is_same_name(heartbeat.front_app or "", name)

    def is_in_front() -> bool:
        return liveness.wait_for_heartbeat(mac, call, matches=shows_it_in_front) is not None

    mac.send(action("activate_app", name=name), call)
    return _verify(name, is_in_front, "No new heartbeat has shown it in front.", call)


def quit_app(mac: ClassicMac, name: str, call: CallContext) -> ClassicAppAction:
    def has_quit() -> bool:
        deadline = time.monotonic() + min(_QUIT_TIMEOUT, mac.entry.timeout)
        while time.monotonic() < deadline:
            listed = queries.list_processes(mac, call)
            if not any(_has_name_or_creator(process, name) for process in listed["processes"]):
                return "truncated" not in listed
            call.sleep(_QUIT_POLL_SECONDS)
        return False

    mac.send(action("quit_app", name=name), call)
    note = "It was asked to quit, but was not seen to. It may be asking whether to save."
    return _verify(name, has_quit, note, call)


def send_event(
    mac: ClassicMac, app: str, event: str, params: str | None, call: CallContext
) -> ClassicAppleEvent:
    command = action("send_appleevent", target=app, event=event, params=params or None)
    if params:
        fault = "ignores an event's parameters, and knows only `oapp` and `quit`"
        mac.require(Capability.EVENT_PARAMS, call, fault=fault, instead="Do it with the mouse and keys.")
    result = mac.send(command, call).values.get("RESULT")
    note = "It was sent. Delivery is not reported."
    return omit_empty(ClassicAppleEvent(outcome="unconfirmed", result=result, note=note))


def _creator_code(given: str | None) -> str | None:
    return to_code(given, "creator") if given else None


def _verify(
    name: str, has_happened: Callable[[], bool], unconfirmed_note: str, call: CallContext
) -> ClassicAppAction:
    """The result of an action that was sent: `confirmed` only if `has_happened` says so."""
    try:
        if has_happened():
            return {"name": name, "outcome": "confirmed"}
    except ToolError:
        call.check()  # Unless the call was stopped, only the observation failed, not the action.
    return {"name": name, "outcome": "unconfirmed", "note": unconfirmed_note}


def _has_name_or_creator(process: ClassicProcess, name: str) -> bool:
    """Match as the Classic agent does, which takes a creator code for a name and pads it with spaces."""
    if _is_same_name(process["name"], name):
        return True
    return process["creator"].ljust(CODE_LENGTH) == to_mac(name, "name").ljust(CODE_LENGTH)


def _is_same_name(found: str, wanted: str) -> bool:
    return found.casefold() == to_mac(wanted, "name").casefold()
