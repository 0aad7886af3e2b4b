"""What an element's raw attributes mean: its role, name, value and states."""

from collections.abc import Mapping
from typing import Any

from macwright.gui.driver.accessibility import OBJECT_REPLACEMENT, Node, as_name
from macwright.gui.driver.mac import ax

Attributes = Mapping[str, Any]
ATTRIBUTES = (
    *("AXRole", "AXSubrole", "AXIdentifier", *ax.FRAME_ATTRIBUTES),
    *("AXTitle", "AXDescription", "AXTitleUIElement", "AXPlaceholderValue", "AXHelp", "AXValue"),
    *("AXEnabled", "AXFocused", "AXSelected", "AXExpanded", "AXDisclosing", "AXMenuItemMarkChar"),
    *("AXHidden", "AXModal", "AXMain", "AXMinimized"),
)
MARKUP_ATTRIBUTES = ("AXURL", "AXColumnIndexRange", "AXDisclosureLevel")
NESTED_WINDOW_ROLES = ("AXSheet", "AXPopover", "AXDrawer")
"""Each is a window to the window server, and a descendant of another window to its app."""

_ROLES = {
    "AXBrowser": "group",
    "AXBusyIndicator": "progress_bar",
    "AXButton": "button",
    "AXCell": "table_cell",
    "AXCheckBox": "check_box",
    "AXColorWell": "button",
    "AXComboBox": "combo_box",
    "AXDateField": "spin_button",
    "AXDateTimeArea": "spin_button",
    "AXDisclosureTriangle": "button",
    "AXDockItem": "button",
    "AXDrawer": "group",
    "AXGrid": "table",
    "AXGroup": "group",
    "AXGrowArea": "separator",
    "AXHeading": "heading",
    "AXHelpTag": "tooltip",
    "AXImage": "image",
    "AXIncrementor": "spin_button",
    "AXLayoutArea": "group",
    "AXLevelIndicator": "progress_bar",
    "AXLink": "link",
    "AXList": "list",
    "AXListMarker": "static_text",
    "AXMenu": "menu",
    "AXMenuBar": "menu_bar",
    "AXMenuBarItem": "menu_item",
    "AXMenuButton": "button",
    "AXMenuItem": "menu_item",
    "AXOutline": "list",
    "AXPopUpButton": "combo_box",
    "AXPopover": "popover",
    "AXProgressIndicator": "progress_bar",
    "AXRadioButton": "radio_button",
    "AXRadioGroup": "group",
    "AXRow": "table_row",
    "AXScrollArea": "group",
    "AXScrollBar": "scroll_bar",
    "AXSecureTextField": "password",
    "AXSheet": "dialog",
    "AXSlider": "slider",
    "AXSortButton": "button",
    "AXSplitGroup": "split_group",
    "AXSplitter": "separator",
    "AXStaticText": "static_text",
    "AXTabGroup": "tab_group",
    "AXTable": "table",
    "AXTextArea": "text_area",
    "AXTextField": "text_field",
    "AXTimeField": "spin_button",
    "AXToolbar": "toolbar",
    "AXWebArea": "web_area",
}
_ROLES_BY_SUBROLE = {
    "AXApplicationAlert": "alert",
    "AXApplicationAlertDialog": "dialog",
    "AXApplicationDialog": "dialog",
    "AXCloseButton": "title_bar_button",
    "AXFullScreenButton": "title_bar_button",
    "AXMenuExtra": "button",
    "AXMinimizeButton": "title_bar_button",
    "AXOutlineRow": "tree_item",
    "AXSecureTextField": "password",
    "AXSeparatorDockItem": "separator",
    "AXSwitch": "switch",
    "AXTabButton": "tab",
    "AXZoomButton": "title_bar_button",
}
_POPUP_SUBROLES = ("AXUnknown", "AXSystemDialog")
_DATE_ROLES = ("AXDateField", "AXDateTimeArea", "AXTimeField")
_STATE_WHEN_ON = {
    "check_box": "checked",
    "radio_button": "checked",
    "switch": "checked",
    "tab": "selected",
    "button": "expanded",  # A disclosure triangle.
}
"""For these roles a numeric value is a state: 0 for off, 1 for on and 2 for mixed."""
_MIXED = 2
_STATE_ATTRIBUTES = {
    "AXFocused": "focused",
    "AXSelected": "selected",
    "AXExpanded": "expanded",
    "AXDisclosing": "expanded",
}
_LAYOUT_ROLES = ("window", "dialog", "popup", "group", "split_group", "web_area", "unknown")
"""These are often reported as disabled though what they hold works. Their tooltips are no names either."""


def node_of(found: Attributes, *, is_in_page: bool) -> Node:
    """The node for an element's `ATTRIBUTES`, without a handle."""
    role = _role(found)
    value = _value(found, role)
    is_password = role == "password"
    shown_value = "" if is_password else value
    frame = ax.frame_in(found)
    # A closed menu stays in the tree, without a size.
    is_closed_menu = role == "menu" and not (frame and frame.area)
    # A page's lists and tables do not clip: a dropdown may hang out of one.
    is_native_list = role in ("list", "table") and not is_in_page
    return Node(
        role=role,
        name=_name(found, role, shown_value),
        value=shown_value.replace(OBJECT_REPLACEMENT, ""),
        frame=frame,
        states=_states(found, role),
        visible=not (_flag(found, "AXHidden") or is_closed_menu),
        scrolls=is_native_list or found["AXRole"] in ("AXScrollArea", "AXWebArea"),
        hidden_length=len(value) if is_password else 0,
        identifier=text(found, "AXIdentifier"),
        exact_title=text(found, "AXTitle"),
        exact_value=shown_value,
        is_main=_flag(found, "AXMain"),
        takes_text=found["AXRole"] == "AXComboBox",
        has_own_window=found["AXRole"] in NESTED_WINDOW_ROLES,
        scroll_position=_scroll_position(found) if role == "scroll_bar" else None,
    )


def add_markup(node: Node, found: Attributes) -> None:
    """Add what the `MARKUP_ATTRIBUTES` say."""
    subrole = text(found, "AXSubrole")
    level = found.get("AXValue" if node.role == "heading" else "AXDisclosureLevel")
    node.level = int(level) if isinstance(level, int | float) else 0
    node.url = str(found.get("AXURL", "")) if node.role == "link" else ""
    node.column = int(found["AXColumnIndexRange"][0]) if "AXColumnIndexRange" in found else None
    node.is_preformatted = subrole == "AXPreformattedStyleGroup"
    node.is_inline = subrole.endswith(("StyleGroup", "TimeGroup")) and not node.is_preformatted


def text(found: Attributes, name: str) -> str:
    """An attribute if it is text. Half of a surrogate pair, which a Mac allows, becomes `?`."""
    value = found.get(name)
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _scroll_position(found: Attributes) -> float | None:
    """A scroll bar is disabled while all the content fits."""
    value = found.get("AXValue")
    return float(value) if isinstance(value, int | float) and found.get("AXEnabled") != 0 else None


def _flag(found: Attributes, name: str) -> bool:
    return found.get(name) == 1


def _role(found: Attributes) -> str:
    subrole = text(found, "AXSubrole")
    if found["AXRole"] != "AXWindow":
        return _ROLES_BY_SUBROLE.get(subrole) or _ROLES.get(text(found, "AXRole"), "unknown")
    # While it is minimised, any window has the subrole of a dialog.
    if _flag(found, "AXModal") or (subrole == "AXDialog" and not _flag(found, "AXMinimized")):
        return "dialog"
    return "popup" if subrole in _POPUP_SUBROLES and not _flag(found, "AXMain") else "window"


def _name(found: Attributes, role: str, value: str) -> str:
    """The first of its labels that is not empty. Browsers give an empty title beside a description."""
    title = as_name(text(found, "AXTitle"))
    if role == "static_text":
        title = title or as_name(value)
    name = title or as_name(text(found, "AXDescription"))
    if name or role in _LAYOUT_ROLES:
        return name
    return _linked_label(found) or as_name(text(found, "AXPlaceholderValue") or text(found, "AXHelp"))


def _linked_label(found: Attributes) -> str:
    """The text of the element that labels this one. In a page, that is a group around the text."""
    label = found.get("AXTitleUIElement")
    if not ax.is_element(label):
        return ""
    return _own_text(label) or as_name(" ".join(map(_own_text, ax.related_list(label, "AXChildren"))))


def _own_text(element: ax.Ref) -> str:
    found = ax.attributes(element, ("AXRole", "AXValue", "AXTitle"))
    value = text(found, "AXValue") if found.get("AXRole") == "AXStaticText" else ""
    return as_name(value or text(found, "AXTitle"))


def _value(found: Attributes, role: str) -> str:
    value = found.get("AXValue")
    if isinstance(value, str):
        return "" if role in ("check_box", "radio_button", "switch") else text(found, "AXValue")
    if isinstance(value, int | float):
        is_state_or_level = role in _STATE_WHEN_ON or role == "heading"
        return "" if is_state_or_level else f"{value:.15g}"
    return str(value) if value is not None and found["AXRole"] in _DATE_ROLES else ""


def _states(found: Attributes, role: str) -> tuple[str, ...]:
    states = [state for name, state in _STATE_ATTRIBUTES.items() if _flag(found, name)]
    if role in _STATE_WHEN_ON and _flag(found, "AXValue"):
        states.append(_STATE_WHEN_ON[role])
    elif role == "check_box" and found.get("AXValue") == _MIXED:
        states.append("mixed")
    if mark := text(found, "AXMenuItemMarkChar"):
        states.append("mixed" if mark in "-–" else "checked")
    if found.get("AXEnabled") == 0 and role not in _LAYOUT_ROLES:
        states.append("disabled")
    return tuple(dict.fromkeys(states))
