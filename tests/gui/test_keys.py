"""Written keys, as the driver presses them and as a deny list sees them."""

import pytest

from macwright.core.errors import ToolError
from macwright.gui.keys import KEY_ALIASES, MODIFIER_ALIASES, key_names, parse_chord


@pytest.mark.parametrize(
    ("written", "key", "modifiers"),
    [
        ("Command+Option+Esc", "escape", ("cmd", "alt")),
        ("meta+arrow_up", "up", ("meta",)),
        ("page_down", "pagedown", ()),
        ("f12", "f12", ()),
        ("cmd+S", "s", ("cmd",)),
        ("S", "S", ()),
        ("control++", "+", ("ctrl",)),
        ("_", "_", ()),
    ],
)
def test_a_chord_is_parsed_however_it_is_spelt(written, key, modifiers):
    assert parse_chord(written) == (key, modifiers)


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
