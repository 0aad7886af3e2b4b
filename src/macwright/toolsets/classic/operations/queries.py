"""Asking a Mac what it has: windows, menus, processes, volumes and files."""

import re
import time

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import count_fitting, omit_empty
from macwright.toolsets.classic import results
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol.commands import query
from macwright.toolsets.classic.protocol.failures import bad_reply_error
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.protocol.messages import BOUNDS, Row, WireMessage

_SILENT_ROW_LIMITS = {"WINDOW": 64, "PROCESS": 32, "MENUITEM": 48, "FILEENTRY": 128}
"""The lengths at which the AgentBridge application stops a list without saying so."""
_APPLE_MENU = "\x14"
_UNKNOWN_APP = "?"
_OWN_PROCESS_ONLY = (
    "This agent may see only its own windows and menus, so this does not tell what other applications show."
)
_FRONT_PROCESS_ONLY = "This agent sees only the front application's windows. A screenshot shows the others."


def ping(mac: ClassicMac, call: CallContext) -> results.ClassicPing:
    began = time.monotonic()
    reply = mac.send(query("ping"), call)
    return {"sequence": reply.number("SEQ"), "milliseconds": round((time.monotonic() - began) * 1000)}


def system_info(mac: ClassicMac, call: CallContext) -> results.ClassicSystemInfo:
    reply = mac.send(query("get_about"), call)
    return omit_empty(
        results.ClassicSystemInfo(
            agent=reply.values.get("AGENT"),
            protocol=reply.values.get("PROTOCOL"),
            os_version=reply.values.get("OSVERSION"),
            machine=reply.values.get("MACHINE"),
            ram_kb=reply.number("RAMKB"),
            free_kb=reply.number("FREEMEM"),
            uptime_seconds=reply.number("UPTIME"),
        )
    )


def list_windows(mac: ClassicMac, call: CallContext) -> results.ClassicWindowList:
    rows = _checked_rows(mac.send(query("list_windows"), call), "WINDOW")
    visibility = _visibility(mac, call, front_only_note=_FRONT_PROCESS_ONLY)
    return {"windows": [_window(row) for row in rows], **_truncation(mac, "WINDOW", rows, call), **visibility}


def front_window(mac: ClassicMac, call: CallContext) -> results.ClassicFrontWindow:
    reply = mac.send(query("get_front_window"), call)
    return {"window": _front_window_in(reply), **_visibility(mac, call)}


def list_processes(mac: ClassicMac, call: CallContext) -> results.ClassicProcessList:
    rows = _checked_rows(mac.send(query("list_processes"), call), "PROCESS")
    return {"processes": [_process(row) for row in rows], **_truncation(mac, "PROCESS", rows, call)}


def list_menus(mac: ClassicMac, call: CallContext) -> results.ClassicMenuList:
    rows = _checked_rows(mac.send(query("list_menus"), call), "MENUBAR")
    return {"menus": [_menu(row) for row in rows], **_visibility(mac, call)}


def list_menu_items(mac: ClassicMac, menu: str, call: CallContext) -> results.ClassicMenuItemList:
    try:
        rows = _checked_rows(mac.send(query("get_menu_items", menu=menu), call), "MENUITEM")
    except ToolError as error:
        if "mac_code" in error.details:
            error.details.update(_visibility(mac, call))
        raise
    return {
        "menu": menu,
        "items": [_menu_item(row) for row in rows],
        **_truncation(mac, "MENUITEM", rows, call),
        **_visibility(mac, call),
    }


def list_volumes(mac: ClassicMac, call: CallContext) -> results.ClassicVolumeList:
    rows = _checked_rows(mac.send(query("get_volumes"), call), "VOLUME")
    return {"volumes": [_volume(row) for row in rows]}


def list_folder(
    mac: ClassicMac, path: str, max_chars: int, call: CallContext
) -> results.ClassicFolderListing:
    """List a folder, page by page, until it ends or fills `max_chars`."""
    command = query("list_folder", path=path)
    entries: list[results.ClassicFolderEntry] = []
    with mac.exchange(call) as exchange:
        while True:
            reply = exchange.send(command)
            rows = _checked_rows(reply, "FILEENTRY")
            entries += map(_folder_entry, rows)
            start = reply.number("NEXT")
            if start is None or count_fitting(entries, max_chars) < len(entries):
                break
            if not rows or start != len(entries) + 1:
                raise bad_reply_error(f"after {len(entries)} entries, it goes on from number {start}")
            command = query("list_folder", path=path, start=start)
    fitting = count_fitting(entries, max_chars)
    if fitting < len(entries):
        note = f"These are the first {fitting}. Raise `max_chars` for more."
        return {"path": path, "entries": entries[:fitting], "truncated": True, "truncated_note": note}
    return {"path": path, "entries": entries, **_truncation(mac, "FILEENTRY", rows, call)}


def _checked_rows(reply: WireMessage, key: str) -> list[Row]:
    """The reply's rows, if all are well formed and there are as many as it says."""
    given = reply.rows.get(key, [])
    count = reply.number("COUNT")
    rows = [row for row in given if row]
    if len(rows) < len(given):
        raise bad_reply_error(f"{key} row {given.index(None) + 1} does not have the protocol's fields")
    if count is None and not rows:
        raise bad_reply_error("it has neither rows nor a count")
    if count not in (None, len(rows)):
        raise bad_reply_error(f"it counts {count} rows, and has {len(rows)}")
    return rows


def _front_window_in(reply: WireMessage) -> results.ClassicWindow | None:
    if "WINDOW" in reply.rows:
        return _window(_checked_rows(reply, "WINDOW")[0])
    bounds = reply.values.get("BOUNDS", "")
    if re.fullmatch(BOUNDS, bounds):
        return {"title": reply.values.get("TITLE", ""), "bounds": _bounds(bounds)}
    if reply.values.get("RESULT") == "no_windows":
        return None
    raise bad_reply_error("it neither describes a window nor says that there is none")


def _window(row: Row) -> results.ClassicWindow:
    window: results.ClassicWindow = {"title": row["title"], "bounds": _bounds(row["bounds"])}
    if row["app"] not in ("", _UNKNOWN_APP):
        window["app"] = row["app"]
    if row["layer"].lower() == "front":
        window["front"] = True
    return window


def _bounds(text: str) -> results.ClassicBounds:
    left, top, right, bottom = map(int, text.split(","))
    return {"left": left, "top": top, "right": right, "bottom": bottom}


def _process(row: Row) -> results.ClassicProcess:
    return {
        "name": row["name"],
        "creator": row["creator"],
        "pid": int(row["pid"]),
        "memory_kb": int(row["kb"]),
    }


def _menu(row: Row) -> results.ClassicMenu:
    if row["title"] == _APPLE_MENU:
        return {"title": row["title"], "apple_menu": True}
    return {"title": row["title"]}


def _menu_item(row: Row) -> results.ClassicMenuItem:
    item: results.ClassicMenuItem = {"name": row["name"], "enabled": row["state"] in ("enabled", "1")}
    if row["shortcut"]:
        item["shortcut"] = row["shortcut"]
    return item


def _volume(row: Row) -> results.ClassicVolume:
    free_kb = int(row["free"])
    total_kb = int(row["total"])
    # The AgentBridge application works out 0 for a volume with 512-byte blocks.
    if total_kb <= 0 or free_kb < 0:
        return {"name": row["name"], "size_unknown": True}
    return {"name": row["name"], "free_kb": free_kb, "total_kb": total_kb}


def _folder_entry(row: Row) -> results.ClassicFolderEntry:
    if row["folder"] == "1":
        return {"name": row["name"], "folder": True}
    return {"name": row["name"], "type": row["type"], "creator": row["creator"], "bytes": int(row["bytes"])}


def _truncation(mac: ClassicMac, key: str, rows: list[Row], call: CallContext) -> results.ClassicTruncation:
    """A warning, if the list has just the length at which this Classic agent may have stopped it."""
    if len(rows) != _SILENT_ROW_LIMITS[key] or mac.has_capability(Capability.WHOLE_LISTS, call):
        return {}
    note = f"This agent stops at {len(rows)}, and cannot be asked for the rest. There may be more."
    return {"truncated": True, "truncated_note": note}


def _visibility(
    mac: ClassicMac, call: CallContext, *, front_only_note: str | None = None
) -> results.ClassicVisibility:
    """A warning, if the Classic agent cannot see every application that the question is about."""
    if mac.has_capability(Capability.OTHER_APPS, call):
        return {}
    if not mac.has_capability(Capability.FRONT_APP, call):
        return {"note": _OWN_PROCESS_ONLY}
    return {"note": front_only_note} if front_only_note else {}
