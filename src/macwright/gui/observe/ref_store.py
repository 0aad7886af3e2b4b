"""What one call leaves for the next about each window: refs, the last outline, and what is too slow to read.

It stores hashes and no readable text. Use it only under the desktop lock.
"""

import zlib
from collections.abc import Collection
from typing import NamedTuple, TypedDict

from macwright.core.state import StateStore
from macwright.gui.driver.platform import is_bar_id
from macwright.gui.observe.outline import OutlineItem
from macwright.gui.observe.outline_format import OCR_REF_PREFIX, TREE_REF_PREFIX

_KEY = "desktop"
_WEEK_SECONDS = 7 * 86400
_RECENT_SECONDS = 120
_MAX_REFS_PER_WINDOW = 3000
_MAX_REF_CHARS = 11


class _StoredRefs(TypedDict):
    last: int
    """The highest number that was ever given out."""
    windows: dict[str, dict[str, int]]
    """By window id, the number of each item's key."""


class OutlineChanges(NamedTuple):
    """How an outline differs from the one that was last saved."""

    changed: list[OutlineItem]
    gone_refs: list[str]


class RefStore:
    """Keeps refs, and other facts about windows, in the state store, where other processes find them."""

    def __init__(self, state: StateStore) -> None:
        self._state = state

    def assign_refs(self, window_id: int, items: list[OutlineItem], open_windows: Collection[int]) -> None:
        """Give each item its ref. A number is never used twice, so a stale ref cannot mean something else."""
        stored = self._load_refs()
        windows = {
            key: numbers
            for key, numbers in stored["windows"].items()
            if int(key) in open_windows or is_bar_id(int(key))
        }
        numbers = windows.get(str(window_id), {})
        last = stored["last"]
        for item in items:
            if item.key not in numbers:
                last += 1
                numbers[item.key] = last
            prefix = OCR_REF_PREFIX if item.node.role == "ocr" else TREE_REF_PREFIX
            item.ref = f"{prefix}{numbers[item.key]}"
        if last != stored["last"]:
            newest = dict(list(numbers.items())[-_MAX_REFS_PER_WINDOW:])
            windows[str(window_id)] = newest | {item.key: numbers[item.key] for item in items}
            self._state.set(_KEY, _StoredRefs(last=last, windows=windows), _WEEK_SECONDS)

    def window_of(self, ref: str) -> int | None:
        """The id of the window in which a ref was given out."""
        if not ref[1:].isdecimal() or len(ref) > _MAX_REF_CHARS:
            return None
        number = int(ref[1:])
        for window_id, numbers in self._load_refs()["windows"].items():
            if number in numbers.values():
                return int(window_id)
        return None

    def changes(self, window_id: int, items: list[OutlineItem]) -> OutlineChanges | None:
        """What changed since `save_outline`, or None if no outline of this window was saved."""
        before = self._state.get((_KEY, "outline", window_id))
        if before is None:
            return None
        now = _line_hashes(items)
        return OutlineChanges(
            changed=[item for item in items if before.get(item.ref) != now[item.ref]],
            gone_refs=[ref for ref in before if ref not in now],
        )

    def save_outline(self, window_id: int, items: list[OutlineItem]) -> None:
        self._state.set((_KEY, "outline", window_id), _line_hashes(items), _WEEK_SECONDS)

    def slow_elements(self, window_id: int) -> list[str]:
        return self._state.get((_KEY, "slow", window_id)) or []

    def mark_slow(self, window_id: int, slow_keys: list[str]) -> None:
        """Record the elements that timed out, since each new query would keep the app busy for seconds."""
        self._state.set((_KEY, "slow", window_id), slow_keys, _RECENT_SECONDS)

    def mark_opened(self, window_id: int) -> None:
        self._state.set((_KEY, "opened", window_id), True, _RECENT_SECONDS)

    def was_recently_opened(self, window_id: int) -> bool:
        """Whether one of our actions opened it. If so its app is alive, even if its tree does not answer."""
        return bool(self._state.get((_KEY, "opened", window_id)))

    def _load_refs(self) -> _StoredRefs:
        return self._state.get(_KEY) or _StoredRefs(last=0, windows={})


def _line_hashes(items: list[OutlineItem]) -> dict[str, int]:
    return {item.ref: zlib.crc32(item.line(whole=True).encode()) for item in items}
