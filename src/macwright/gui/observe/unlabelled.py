"""Icons and controls that have no label: which to list, and a word that tells them apart."""

import re

from macwright.gui.driver.accessibility import Node

_MIN_ICON_POINTS = 8
_MAX_ICON_POINTS = 64
_DECORATED_ROLES = ("button", "link", "check_box", "radio_button", "switch", "combo_box", "tab", "menu_item")
"""A picture in one of these is part of it."""
_DECORATED_NATIVE_ROLES = ("list_item", "tree_item", "table_row", "table_cell", "dialog", "alert")
_CHROMIUMS_STAND_IN = "To get missing image descriptions"
_FILE_NAME = re.compile(r"(?<!\S)\S*/([^/?#.\s]*)\S*")
_WORD = re.compile(r"(?<!\S)[A-Za-z][A-Za-z_-]{1,30}(?!\S)")
_COMMON_WORD = re.compile("(?i)fa[bsr]?|bi|mdi|ui|btn|button|icons?|glyphicon|material|img|svg|solid")
_MAX_HINT_WORDS = 3


def mark_icons(node: Node, *, is_in_page: bool = False, is_decoration: bool = False) -> None:
    """Give the role `icon` to each small picture without a label that may be a control of its own.

    The tree does not say which take clicks, since a page often listens for them on an ancestor.
    """
    if node.role == "web_area":
        is_in_page = True
        is_decoration = False
    if node.role in _DECORATED_ROLES or (node.role in _DECORATED_NATIVE_ROLES and not is_in_page):
        is_decoration = True
    if is_stand_in_label(node.name):
        node.name = ""
    # A page draws an icon as the background of an empty box, too.
    is_picture = node.role == "image" or (is_in_page and node.role in ("group", "unknown"))
    if is_picture and not is_decoration and _is_small_and_empty(node):
        node.role = "icon"
    for child in node.children:
        mark_icons(child, is_in_page=is_in_page, is_decoration=is_decoration)


def is_stand_in_label(name: str) -> bool:
    """Whether it is what Chromium says in place of a picture's missing description."""
    return name.startswith(_CHROMIUMS_STAND_IN)


def short_hint(developers_names: str) -> str:
    """The telling words of an id, some classes and a picture's address, as in `trash` for `fa fa-trash`."""
    names = _WORD.findall(_FILE_NAME.sub(r"\1", developers_names))
    words = (word for name in names for word in re.split("[-_]", name) if word)
    telling = dict.fromkeys(word for word in words if not _COMMON_WORD.fullmatch(word))
    return "-".join(list(telling)[:_MAX_HINT_WORDS])


def _is_small_and_empty(node: Node) -> bool:
    if node.frame is None or node.name or node.value.strip() or node.children or node.unread:
        return False
    return all(_MIN_ICON_POINTS <= side <= _MAX_ICON_POINTS for side in node.frame[2:])
