"""The groups of roles that the agent treats alike, spelt as an outline shows them."""

from macwright.gui.observe.outline_format import short_role


def _roles(*tree_roles: str) -> frozenset[str]:
    return frozenset(map(short_role, tree_roles))


TEXT = short_role("static_text")
"""Plain text, whether it comes from the tree or from OCR."""
MENU_ITEM = short_role("menu_item")
PASSWORD = short_role("password")

TEXT_INPUTS = _roles("text_field", "password", "text_area", "combo_box")
ONE_LINE_INPUTS = _roles("text_field", "password", "spin_button")
"""Typing into one of these replaces what it holds."""
HOLDING_VALUES = _roles(
    "text_field", "text_area", "spin_button", "combo_box", "slider", "check_box", "radio_button", "switch"
)
"""A replay checks that these end up with the same value and tick."""
MAY_HIDE_A_FIELD = _roles("static_text", "web_area", "group", "image")
"""Typing at one of these goes into a field whose kind the outline does not tell."""

SURFACES = _roles("web_area", "group", "image", "table", "list", "dialog", "text_area", "slider")
"""It matters where within one of these a click lands."""
BACKGROUNDS = _roles("web_area", "dialog")
CHOICES = _roles("button", "radio_button", "check_box", "switch", "menu_item")
"""A time in the name of one of these is what is being chosen, as in "Book 10:30", and not a timestamp."""
LISTS = _roles("list", "table")
ROW_LABELS = _roles("static_text", "table_cell")
SECTION_LABELS = _roles("static_text", "table_cell", "heading", "group")
