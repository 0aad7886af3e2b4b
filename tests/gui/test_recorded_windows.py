"""Windows recorded on real Macs by the AeroSpace project, with that project's own labels."""

import re
from types import SimpleNamespace

import json5
import pytest

from macwright.gui.driver.accessibility import node_of
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect
from macwright.gui.observe.blind_spots import find_blind_spots
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import outline
from tests.support import outside_data

# AeroSpace tiles windows, so it calls every one that cannot fill the screen a dialog.
FIXED_SIZE_WINDOWS = ("about_this_mac", "calculator", "system_settings")
OTHERS = """chrome chrome_extensions_popup finder finder_quick_look intellij_native_open_window
macos_join_network safari spotify steam_1 terminal_app vs_code xcode_build_succeeded_popup"""


def element(recorded):
    """A recorded element as xa11y would present it."""
    sides = map(float, re.findall(r"[xywh]:(-?[\d.]+)", recorded.get("AXFrame", "")))
    role = {"AXWindow": "window", "AXButton": "button"}[recorded["AXRole"]]
    return SimpleNamespace(
        role="dialog" if recorded["AXSubrole"] == "AXDialog" else role,
        raw={"ax_subrole": recorded["AXSubrole"]},
        name=recorded.get("AXTitle"),
        bounds=Rect(*sides) if "AXFrame" in recorded else None,
        modal=bool(recorded.get("AXModal")),
        active=bool(recorded.get("AXMain")),
        enabled=recorded.get("AXEnabled") != 0,
        visible=True,
        actions=[],
        **dict.fromkeys(("description", "value", "checked", "focused", "selected", "expanded", "focusable")),
    )


@pytest.mark.parametrize("name", [*FIXED_SIZE_WINDOWS, *OTHERS.split()])
def test_a_window_is_classified_and_its_title_bar_is_not_taken_for_content(name):
    dump = json5.loads(outside_data(f"ax/aerospace/{name}.json5").read_text(encoding="utf-8"))
    root = node_of(element(dump))
    buttons = (dump.get(f"AX{button}Button") for button in ("Close", "Minimize", "Zoom"))
    root.children = [node_of(element(button)) for button in buttons if button]
    window = Window(1, 1, name, root.name, root.frame, floats=dump["Aero.windowLevel"] != "normalWindow")
    observation = WindowObservation(
        window, root, outline(root), find_blind_spots(root, outline(root), window.frame)
    )

    assert observation.kind == (
        "window" if name in FIXED_SIZE_WINDOWS else dump["Aero.AxUiElementWindowType"]
    )
    why = "the tree has only the window's chrome" if root.children else "the tree is empty"
    assert [each.why for each in observation.blind_spots] == [why]
