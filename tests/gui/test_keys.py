"""Written keys, as the driver presses them and as a deny list sees them."""

from types import SimpleNamespace

import pytest

from macwright.core.errors import ToolError
from macwright.gui.driver.input import Input
from macwright.gui.keys import KEY_ALIASES, MODIFIER_ALIASES, key_names, parse_chord


@pytest.mark.parametrize(
    ("written", "key", "modifiers"),
    [
        ("Command+Option+Esc", "Escape", ["Ctrl", "Alt"]),
        ("meta+arrow_up", "ArrowUp", ["Meta"]),
        ("page_down", "PageDown", []),
        ("f12", "F12", []),
        ("cmd+S", "s", ["Ctrl"]),
        ("S", "s", ["Shift"]),
        ("control++", "+", ["Ctrl"]),
        ("_", "_", []),
    ],
)
def test_a_chord_becomes_the_platforms_keys(written, key, modifiers):
    linux = SimpleNamespace(
        devices=None,
        command_key="Ctrl",
        key_for=lambda character, _: (character.lower(), character.isupper()),
    )
    assert Input(linux, 0).chord(written) == (key, modifiers)


@pytest.mark.parametrize("written", ["hyper+a", "cmd+nonsense", "cmd+", "cmd", "é", "arrowa", "a_"])
def test_an_unknown_name_is_refused_but_can_still_be_compared(written):
    with pytest.raises(ToolError, match="There is no"):
        parse_chord(written)
    assert key_names(written)


def test_a_deny_list_sees_every_spelling_that_the_driver_takes():
    for modifier, canonical_modifier in MODIFIER_ALIASES.items():
        for key, canonical_key in KEY_ALIASES.items():
            written = f"{modifier}+{key}".upper()
            assert parse_chord(written) == (canonical_key, (canonical_modifier,))
            assert key_names(written) == {canonical_modifier.replace("meta", "cmd"), canonical_key}
    assert key_names("Control+Arrow_Up") == {"ctrl", "up"}
