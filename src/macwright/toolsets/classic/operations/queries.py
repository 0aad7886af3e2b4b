"""Asking a Mac what it has: windows, menus, processes, volumes and files."""

import re
import time

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, count_fitting, omit_empty
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol.commands import query
from macwright.toolsets.classic.protocol.failures import unreadable
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.protocol.messages import BOUNDS, Row, WireMessage

_SILENT_CAPS = {"WINDOW": 64, "PROCESS": 32, "MENUITEM": 48, "FILEENTRY": 128}
"""Where the AgentBridge application stops a list without a sign."""
_APPLE_MENU = "\x14"
_OWN_PROCESS_ONLY = (
    "This agent may see only its own windows and menus, so this does not tell what other applications show."
)
_FRONT_PROCESS_ONLY = "This agent sees only the front application's windows. A screenshot shows the others."


def ping(mac: ClassicMac, call: CallContext) -> Json:
    began = time.monotonic()
    reply = mac.send(query("ping"), call)
    return {"sequence": reply.number("SEQ"), "milliseconds": round((time.monotonic() - began) * 1000)}


def about(mac: ClassicMac, call: CallContext) -> Json:
    reply = mac.send(query("get_about"), call)
    return omit_empty(
        {
            "agent": reply.values.get("AGENT"),
            "protocol": reply.values.get("PROTOCOL"),
            "os_version": reply.values.get("OSVERSION"),
            "machine": reply.values.get("MACHINE"),
            "ram_kb": reply.number("RAMKB"),
            "free_kb": reply.number("FREEMEM"),
            "uptime_seconds": reply.number("UPTIME"),
        }
    )


def windows(mac: ClassicMac, call: CallContext) -> Json:
    rows = _rows(mac.send(query("list_windows"), call), "WINDOW")
    scope = _scope(mac, call, front_only=_FRONT_PROCESS_ONLY)
    return {"windows": [_window(row) for row in rows], **_cut(mac, "WINDOW", rows, call), **scope}


def front_window(mac: ClassicMac, call: CallContext) -> Json:
    reply, window = mac.send(query("get_front_window"), call), None
    if "WINDOW" in reply.rows:
        window = _window(_rows(reply, "WINDOW")[0])
    elif re.fullmatch(BOUNDS, bounds := reply.values.get("BOUNDS", "")):
        window = {"title": reply.values.get("TITLE", ""), "bounds": _bounds(bounds)}
    elif reply.values.get("RESULT") != "no_windows":
        raise unreadable("it neither describes a window nor says that there is none")
    return {"window": window, **_scope(mac, call)}


def processes(mac: ClassicMac, call: CallContext) -> Json:
    rows = _rows(mac.send(query("list_processes"), call), "PROCESS")
    listed = [
        {"name": row["name"], "creator": row["creator"], "pid": int(row["pid"]), "memory_kb": int(row["kb"])}
        for row in rows
    ]
    return {"processes": listed, **_cut(mac, "PROCESS", rows, call)}


def menus(mac: ClassicMac, call: CallContext) -> Json:
    rows = _rows(mac.send(query("list_menus"), call), "MENUBAR")
    listed = [
        {"title": row["title"], **omit_empty({"apple_menu": row["title"] == _APPLE_MENU})} for row in rows
    ]
    return {"menus": listed, **_scope(mac, call)}


def menu_items(mac: ClassicMac, menu: str, call: CallContext) -> Json:
    try:
        rows = _rows(mac.send(query("get_menu_items", menu=menu), call), "MENUITEM")
    except ToolError as error:
        if "mac_code" in error.details:
            error.details |= _scope(mac, call)
        raise
    items = [
        {
            "name": row["name"],
            "enabled": row["state"] in ("enabled", "1"),
            **omit_empty({"shortcut": row["shortcut"]}),
        }
        for row in rows
    ]
    return {"menu": menu, "items": items, **_cut(mac, "MENUITEM", rows, call), **_scope(mac, call)}


def volumes(mac: ClassicMac, call: CallContext) -> Json:
    def volume(row: Row) -> Json:
        sizes = {"free_kb": int(row["free"]), "total_kb": int(row["total"])}
        # The AgentBridge application works out 0 for a volume with 512-byte blocks.
        is_known = sizes["total_kb"] > 0 and sizes["free_kb"] >= 0
        return {"name": row["name"], **(sizes if is_known else {"size_unknown": True})}

    return {"volumes": [volume(row) for row in _rows(mac.send(query("get_volumes"), call), "VOLUME")]}


def folder(mac: ClassicMac, path: str, max_chars: int, call: CallContext) -> Json:
    def entry(row: Row) -> Json:
        if row["folder"] == "1":
            return {"name": row["name"], "folder": True}
        return {
            "name": row["name"],
            "type": row["type"],
            "creator": row["creator"],
            "bytes": int(row["bytes"]),
        }

    command = query("list_folder", path=path)
    entries: list[Json] = []
    with mac.turn(call) as turn:
        while True:
            rows = _rows(reply := turn.send(command), "FILEENTRY")
            entries += map(entry, rows)
            if (start := reply.number("NEXT")) is None or count_fitting(entries, max_chars) < len(entries):
                break
            if not rows or start != len(entries) + 1:
                raise unreadable(f"after {len(entries)} entries, it goes on from number {start}")
            command = query("list_folder", path=path, start=start)
    if (fitting := count_fitting(entries, max_chars)) < len(entries):
        note = f"These are the first {fitting}. Raise `max_chars` for more."
        return {"path": path, "entries": entries[:fitting], "truncated": True, "truncated_note": note}
    return {"path": path, "entries": entries, **_cut(mac, "FILEENTRY", rows, call)}


def _rows(reply: WireMessage, key: str) -> list[Row]:
    given, count = reply.rows.get(key, []), reply.number("COUNT")
    rows = [row for row in given if row]
    if len(rows) < len(given):
        raise unreadable(f"{key} row {given.index(None) + 1} does not have the protocol's fields")
    if count is None and not rows:
        raise unreadable("it has neither rows nor a count")
    if count not in (None, len(rows)):
        raise unreadable(f"it counts {count} rows, and has {len(rows)}")
    return rows


def _window(row: Row) -> Json:
    known = omit_empty({"app": row["app"] != "?" and row["app"], "front": row["layer"].lower() == "front"})
    return {"title": row["title"], **known, "bounds": _bounds(row["bounds"])}


def _bounds(text: str) -> Json:
    return dict(zip(("left", "top", "right", "bottom"), map(int, text.split(",")), strict=True))


def _cut(mac: ClassicMac, key: str, rows: list[Row], call: CallContext) -> Json:
    if len(rows) != _SILENT_CAPS[key] or mac.can(Capability.WHOLE_LISTS, call):
        return {}
    note = f"This agent stops at {len(rows)}, and cannot be asked for the rest. There may be more."
    return {"truncated": True, "truncated_note": note}


def _scope(mac: ClassicMac, call: CallContext, *, front_only: str | None = None) -> Json:
    if mac.can(Capability.OTHER_APPS, call):
        return {}
    return omit_empty({"note": front_only if mac.can(Capability.FRONT_APP, call) else _OWN_PROCESS_ONLY})
