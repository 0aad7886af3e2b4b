"""The shortcuts and menus that a run may not use, and recognising input meant for a password field."""

import sys

from macwright.agent import roles
from macwright.agent.decision import Decision
from macwright.agent.observation import ActionTarget, AgentObservation
from macwright.core.errors import ToolError
from macwright.gui.keys import key_names
from macwright.gui.observe.outline_format import OutlineElement

DENIED_SHORTCUTS = (
    # These switch to another app.
    *("cmd+tab", "alt+tab", "cmd+space", "ctrl+up", "ctrl+down"),
    # These go to the Apple menu, the Dock, any window, and the status menus.
    *("ctrl+f2", "ctrl+f3", "ctrl+f4", "ctrl+f8"),
    # These log out, lock the screen, or force apps to quit.
    *("cmd+shift+q", "ctrl+cmd+q", "cmd+alt+escape", "ctrl+alt+delete", "ctrl+alt+backspace"),
    # These capture the whole screen.
    *("cmd+shift+3", "cmd+shift+4", "cmd+shift+5"),
)
"""Each is denied in any spelling, and with any further modifier."""
_DENIED_KEY_SETS = [key_names(shortcut) for shortcut in DENIED_SHORTCUTS]
_EDITING_KEYS = {
    "enter",
    "tab",
    "escape",
    "backspace",
    "delete",
    "home",
    "end",
    "left",
    "right",
    "up",
    "down",
}
_PASSWORD_WORDS = ("password", "passphrase", "passcode")


def check_keys(keys: str, observation: AgentObservation) -> None:
    """Refuse shortcuts that reach beyond the app, and keys that would spell a password."""
    for chord in keys.split():
        if any(_keys_held(chord) >= denied for denied in _DENIED_KEY_SETS):
            raise ToolError("denied", "That shortcut reaches beyond the app.", "Use `open_app`.")
    if spells_a_password(keys, observation):
        raise ToolError("denied", "The focus is in a password field.", "Use `type`.")


def _keys_held(chord: str) -> frozenset[str]:
    """Off a Mac, `cmd` presses Ctrl, so it counts as both."""
    names = key_names(chord)
    if "cmd" in names and sys.platform != "darwin":
        return names | {"ctrl"}
    return names


def check_menu(path: list[str]) -> None:
    """Refuse the Apple and Services menus, which a Mac puts into every app's menu bar."""
    names = [name.casefold().rstrip(".…") for name in path]
    if names[0] == "apple" or names[1:2] == ["services"]:
        raise ToolError("denied", "That menu reaches beyond the app.", "Use `open_app`.")


def check_menu_item(target: ActionTarget) -> None:
    """Refuse the Services submenu, which a Mac puts into context menus too."""
    element = target.element
    if element and element.role == roles.MENU_ITEM and element.name.casefold() == "services":
        raise ToolError("denied", "That menu reaches beyond the app.", "Use `open_app`.")


def spells_a_password(keys: str, observation: AgentObservation) -> bool:
    """Whether pressing these keys would put characters into a password field."""
    focused = observation.focused()
    if focused is None or focused.role != roles.PASSWORD:
        return False
    return any(_types_a_character(key_names(chord)) for chord in keys.split())


def _types_a_character(chord: frozenset[str]) -> bool:
    is_shortcut = "cmd" in chord or "ctrl" in chord
    return not is_shortcut and bool(chord - {"shift", "alt"} - _EDITING_KEYS)


def receiving_element(observation: AgentObservation, target: ActionTarget) -> OutlineElement | None:
    """The element that text typed at this target would go to."""
    if target.element:
        return target.element
    return observation.element_at(target.point) if target.point else observation.focused()


def is_for_password_field(decision: Decision, observation: AgentObservation, target: ActionTarget) -> bool:
    element = receiving_element(observation, target)
    if element and element.role not in roles.MAY_HIDE_A_FIELD:
        return element.role == roles.PASSWORD
    # A label leads to its field, and pixels do not say what kind of field that is. So go by the words.
    clues = []
    if element and (observation.degraded_reason or target.element):
        clues.append(element.name)
    if observation.degraded_reason:
        clues.append(decision.target)
    return any(word in clue.casefold() for clue in clues for word in _PASSWORD_WORDS)
