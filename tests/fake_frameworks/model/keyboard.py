"""Key codes and keyboard layouts. A key code names a position (HIToolbox/Events.h)."""

SHIFT = 0x20000
CONTROL = 0x40000
OPTION = 0x80000
COMMAND = 0x100000
MODIFIERS = SHIFT | CONTROL | OPTION | COMMAND

MODIFIER_KEYS = {55: COMMAND, 56: SHIFT, 58: OPTION, 59: CONTROL}
NAMED_KEYS = {
    36: "return",
    48: "tab",
    51: "backspace",
    53: "escape",
    115: "home",
    116: "page up",
    117: "forward delete",
    119: "end",
    121: "page down",
    123: "left",
    124: "right",
    125: "down",
    126: "up",
}
NAMED_KEYS |= {
    code: f"f{number}"
    for number, code in enumerate((122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111), 1)
}

# The four rows of the keyboard, each from left to right, and the space bar.
_POSITIONS = (
    *(50, 18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 27, 24),
    *(12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 33, 30, 42),
    *(0, 1, 2, 3, 5, 4, 38, 40, 37, 41, 39),
    *(6, 7, 8, 9, 11, 45, 46, 43, 47, 44),
    49,
)
_KEYPAD = dict(
    zip((82, 83, 84, 85, 86, 87, 88, 89, 91, 92, 65, 67, 69, 75, 78, 81), "0123456789.*+/-=", strict=True)
)


class Layout:
    """What each key gives: alone, with Shift, and with Command."""

    def __init__(self, name, plain, shifted, with_command=None):
        self.id = f"com.apple.keylayout.{name}"
        self._plain = dict(zip(_POSITIONS, plain, strict=True))
        self._shifted = dict(zip(_POSITIONS, shifted, strict=True))
        self._with_command = dict(zip(_POSITIONS, with_command or plain, strict=True))

    def character(self, code, flags):
        table = self._shifted if flags & SHIFT else self._plain
        if flags & COMMAND:
            table = self._with_command
        return table.get(code) or _KEYPAD.get(code, "")


_QWERTY = "`1234567890-=qwertyuiop[]\\asdfghjkl;'zxcvbnm,./ "
US = Layout("US", _QWERTY, '~!@#$%^&*()_+QWERTYUIOP{}|ASDFGHJKL:"ZXCVBNM<>? ')
FRENCH = Layout(
    "French",
    "<&é\"'(§è!çà)-azertyuiop^$`qsdfghjklmùwxcvbn,;:= ",
    ">1234567890°_AZERTYUIOP¨*£QSDFGHJKLM%WXCVBN?./+ ",
)
# Layouts for other scripts give Latin letters while Command is down, so that shortcuts work.
RUSSIAN = Layout(
    "Russian",
    "]1234567890-=йцукенгшщзхъёфывапролджэячсмитьбю/ ",
    '[!"№%:,.;()_+ЙЦУКЕНГШЩЗХЪЁФЫВАПРОЛДЖЭЯЧСМИТЬБЮ? ',
    with_command=_QWERTY,
)
