"""Checks of arguments that go beyond their types and need no window, so that steps can pass them first."""

from collections.abc import Mapping
from typing import Any

from macwright.core.errors import ToolError
from macwright.gui.desktop import Desktop
from macwright.gui.keys import parse_modifier

_TARGET = ("ref", "text", "point")
_REQUIRED_TARGETS = {
    "desktop_click": [_TARGET],
    "desktop_hover": [_TARGET],
    "desktop_drag": [_TARGET, ("to_ref", "to_text", "to_point")],
}
_OPTIONAL_TARGETS = {"desktop_type": ("ref", "field", "point"), "desktop_scroll": _TARGET}


def check_step(desktop: Desktop, tool_name: str, arguments: Mapping[str, Any]) -> None:
    """Raise the error that the tool would raise for these arguments, whatever is on the screen."""
    for names in _REQUIRED_TARGETS.get(tool_name, ()):
        _check_target(arguments, names, required=True)
    _check_target(arguments, _OPTIONAL_TARGETS.get(tool_name, ()), required=False)
    for chord in arguments.get("keys", "").split():
        desktop.input.chord(chord)
    for modifier in arguments.get("modifiers") or ():
        parse_modifier(modifier)


def _check_target(arguments: Mapping[str, Any], names: tuple[str, ...], *, required: bool) -> None:
    given = [name for name in names if arguments.get(name) is not None]
    if len(given) > 1 or (required and not given):
        choices = ", ".join(f"`{name}`" for name in names)
        raise ToolError("invalid_argument", "There must be one target.", f"Give one of {choices}.")
