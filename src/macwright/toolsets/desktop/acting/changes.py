"""How a window's outline differs after an action, leaving out what changes by itself."""

import re
from collections import Counter

from macwright.toolsets.desktop.seeing.observing import View
from macwright.toolsets.desktop.seeing.outline import Item

_TEXT_ROLES = ("static_text", "ocr", "group", "progress_bar")
_NUMBER = re.compile(r"\d+")
CLOCK = re.compile(r"(\d{1,2})\s?[:：∶]\s?(\d\d)(\s?[:：∶]\s?\d\d)?")


class Comparison:
    def __init__(self, before: View, *, focus_counts: bool) -> None:
        self._before = before
        self._focus_counts = focus_counts
        self._restless = {
            _shape(item) for item in before.items if (found := CLOCK.search(item.label)) and found[3]
        }
        """The shapes of texts that change without us. A time with seconds is taken for one at sight."""

    def differences(self, after: View) -> tuple[list[Item], list[Item]]:
        """What is new or different, and what is gone. A second copy of a text is new."""
        staying = {item.ref for item in after.items}
        gone = self._surplus(self._before, after)
        return self._surplus(after, self._before), [item for item in gone if item.ref not in staying]

    def is_only_numbers(self, after: View) -> bool:
        """As a clock or a counter would change it. Only a later look tells whether the action did."""
        items = [*self._surplus(after, self._before), *self._surplus(self._before, after)]
        return bool(items) and all(
            item.node.role in _TEXT_ROLES and _NUMBER.search(item.label) for item in items
        )

    def learn(self, after: View, later: View) -> None:
        """Nothing was done between these two."""
        numbered = {_shape(item) for item in self._before.items if _NUMBER.search(item.label)}
        self._restless |= numbered & {_shape(item) for item in self._surplus(later, after)}
        # A clock without seconds would take too long to watch.
        next_minutes = {
            (_shape(item), minute + 1) for item in self._before.items if (minute := _minute(item)) >= 0
        }
        self._restless |= {
            _shape(item) for item in later.items if (_shape(item), _minute(item)) in next_minutes
        }

    def is_restless(self, item: Item) -> bool:
        return item.node.role in _TEXT_ROLES and _shape(item) in self._restless

    def _surplus(self, view: View, other: View) -> list[Item]:
        known, surplus = Counter(map(self._gist, other.items)), []
        for item in view.items:
            known[gist := self._gist(item)] -= 1
            surplus += [item] if gist and known[gist] < 0 else []
        return surplus

    def _gist(self, item: Item) -> object:
        node = item.node
        if node.role in _TEXT_ROLES:
            return "" if self.is_restless(item) else "".join(f"{node.name}{node.value}".split())
        states = tuple(state for state in node.states if state != "focused" or self._focus_counts)
        return item.ref, node.name, node.value, node.hidden_length, states


def _shape(item: Item) -> str:
    return _NUMBER.sub("#", "".join(item.label.split()))


def _minute(item: Item) -> int:
    found = CLOCK.search(item.label)
    return 60 * int(found[1]) + int(found[2]) if found else -1
