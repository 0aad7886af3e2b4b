"""Windows that other projects recorded on real Macs, as raw trees. docs/verification.md credits them."""

import json
import re

from tests.fake_frameworks.raw_tree import FORMAT
from tests.support import outside_data

_LEVELS = {"normalWindow": 0, "alwaysOnTopWindow": 3, None: 0}
_TEXTS = ("AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXIdentifier", "AXValue")
_BOOLEANS = ("AXEnabled", "AXFocused", "AXFullScreen", "AXMain", "AXMinimized", "AXModal")
_BUTTONS = ("AXCloseButton", "AXMinimizeButton", "AXZoomButton")
_UNRECORDED_FRAME = [100, 100, 400, 30]


def stocks():
    """GUIrilla's tree of the Stocks app. Its recorder rewrote the titles, and kept no subroles or actions."""
    recorded = json.loads(outside_data("ax/guirilla_stocks.json").read_text(encoding="utf-8"))
    window = {"frame": _pair(recorded["absolute_position"]) + _pair(recorded["size"]), "title": "GRND"}
    tree = _stocks_node(recorded)
    tree["attributes"]["AXTitle"] = "GRND"
    return {
        "format": FORMAT,
        "app": {"name": "Stocks", "bundle_id": "com.apple.stocks"},
        "window": window,
        "tree": tree,
    }


def _stocks_node(recorded):
    attributes = {
        "AXRole": recorded["role"],
        "AXRoleDescription": recorded["role_description"],
        "AXDescription": recorded["description"],
        "AXValue": recorded["value"],
        "AXEnabled": recorded["enabled"],
        "AXPosition": {"point": _pair(recorded["absolute_position"])},
        "AXSize": {"size": _pair(recorded["size"])},
    }
    return {"attributes": attributes, "children": list(map(_stocks_node, recorded["children"]))}


def _pair(text):
    return [float(number) for number in text.split(";")]


def aerospace_names():
    folder = outside_data("ax/aerospace")
    return sorted(path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob("*.json5"))


def aerospace_dump(name):
    text = outside_data(f"ax/aerospace/{name}.json5").read_text(encoding="utf-8")
    # Comments and trailing commas are all that these files use of JSON5, whose parser takes seconds.
    not_json = r'("(?:[^"\\]|\\.)*")|//.*|,(?=\s*[}\]])'
    return json.loads(re.sub(not_json, lambda match: match[1] or "", text))


def aerospace_window(dump):
    """A window with its title bar buttons, which is all that a dump has. Four have no element at all."""
    frame = [float(number) for number in re.findall(r"\b[xywh]:(-?[\d.]+)", dump.get("AXFrame", ""))]
    level = dump.get("Aero.windowLevel")
    app = {
        "name": dump["Aero.AXApp"]["AXTitle"],
        "bundle_id": dump["Aero.App.appBundleId"],
        "policy": dump["Aero.App.nsApp.activationPolicy"],
    }
    window = {
        "frame": frame or _UNRECORDED_FRAME,
        "level": _LEVELS.get(level, level),
        "title": dump.get("AXTitle") or "",
    }
    tree = None
    if frame:
        tree = _aerospace_node(dump)
        buttons = [name for name in _BUTTONS if dump[name]]
        tree["children"] = [_aerospace_node(dump[name]) for name in buttons]
        tree["attributes"] |= {name: {"element": [index]} for index, name in enumerate(buttons)}
        tree["attributes"] |= {"AXPosition": {"point": frame[:2]}, "AXSize": {"size": frame[2:]}}
    return {"format": FORMAT, "app": app, "window": window, "tree": tree}


def _aerospace_node(recorded):
    attributes = {name: recorded[name] for name in _TEXTS if name in recorded}
    attributes |= {name: bool(recorded[name]) for name in _BOOLEANS if recorded.get(name) is not None}
    return {"attributes": attributes}
