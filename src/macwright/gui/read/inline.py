"""Text, links, pictures and controls within a line, as Markdown."""

from macwright.core.markdown import escape_address, escape_inline
from macwright.gui.driver.accessibility import OBJECT_REPLACEMENT, Node
from macwright.gui.observe.outline import CONTROL_ROLES
from macwright.gui.observe.outline_format import OutlineElement, short_role
from macwright.gui.observe.unlabelled import is_stand_in_label

_BLOCK_CONTROLS = ("list_item", "tree_item", "text_area", "tab")
_INLINE_ROLES = frozenset({*CONTROL_ROLES, "static_text", "ocr", "image", "progress_bar"}) - {
    *_BLOCK_CONTROLS
}
_TICKED_ROLES = ("check_box", "radio_button")
_MAX_URL_CHARS = 300
_TOUCHING_POINTS = 2
_CLOSING_MARKS = tuple(".,;:!?)]”’%")


def is_inline(node: Node) -> bool:
    return node.is_inline or node.role in _INLINE_ROLES


def holds_others(node: Node) -> bool:
    """Whether an inline node's text is in its children. A label around a field is such a one."""
    return node.role in ("link", "group", "unknown") or (
        node.role == "static_text" and OBJECT_REPLACEMENT in node.exact_value
    )


def own_text(node: Node) -> str:
    """The Markdown of a node that has no contents."""
    if node.role == "image":
        return (
            f"(image: {escape_inline(node.name)})" if node.name and not is_stand_in_label(node.name) else ""
        )
    if node.role in _TICKED_ROLES:
        return f"[{'x' if 'checked' in node.states else ' '}] {escape_inline(node.name)}".rstrip()
    if node.role in (*_INLINE_ROLES, "tab") and node.role not in ("static_text", "ocr", "link"):
        value = "" if node.value.strip() == node.name else node.value
        states = tuple(state for state in node.states if state != "focused")
        return f"[{OutlineElement('', short_role(node.role), node.name, value, states).summary}]"
    return escape_inline(plain_lines(node.value or node.name))


def link(text: str, url: str) -> str:
    label = " ".join(text.split())
    if not label or not url or len(url) > _MAX_URL_CHARS or url.lower().startswith(("javascript:", "data:")):
        return text
    return f"[{label}]({escape_address(url)})"


def plain_lines(text: str) -> str:
    """The text with every kind of line break as a line feed."""
    return "\n".join(f"{text}.".splitlines())[:-1]


def joint(before: Node, before_text: str, after: Node, after_text: str) -> str:
    """What goes between two neighbours. A page's text has its own spaces, and an app's labels have none."""
    if before_text[-1].isspace() or after_text[0].isspace():
        return ""
    first = before.frame
    second = after.frame
    if not (first and second and min(*first[2:], *second[2:]) > 1):  # Off screen, there may be no frames.
        return "" if after_text.startswith(_CLOSING_MARKS) else " "
    if second.y >= first.y + first.height - _TOUCHING_POINTS or second.y + second.height <= first.y:
        return "\n"
    are_text = {before.role, after.role} <= {"static_text", "link", "group"}
    return "" if are_text and second.x <= first.x + first.width + _TOUCHING_POINTS else " "
