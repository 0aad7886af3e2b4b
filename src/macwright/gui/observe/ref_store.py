"""What one call leaves for the next about each window: refs, the last outline, and what is too slow to ask.

It holds only hashes, and is used under the desktop lock.
"""

import zlib
from collections.abc import Collection
from typing import Any

from macwright.core.state import StateStore
from macwright.gui.observe.outline import OutlineItem

_KEY = "desktop"
_SECONDS = 7 * 86400
_SLOW_SECONDS = 120
_REFS_A_WINDOW = 3000


class RefStore:
    def __init__(self, state: StateStore) -> None:
        self._state = state

    def name(self, window_id: int, items: list[OutlineItem], open_windows: Collection[int]) -> None:
        """Give each item its ref. A number is never used twice, so a stale ref cannot mean something else."""
        kept = self._recall()
        windows = {key: refs for key, refs in kept["windows"].items() if int(key) in open_windows}
        refs, last = windows.get(str(window_id), {}), kept["last"]
        for item in items:
            if item.key not in refs:
                refs[item.key] = last = last + 1
            item.ref = f"{'t' if item.node.role == 'ocr' else 'e'}{refs[item.key]}"
        if last != kept["last"]:
            recent = dict(list(refs.items())[-_REFS_A_WINDOW:]) | {item.key: refs[item.key] for item in items}
            self._state.set(_KEY, {"last": last, "windows": {**windows, str(window_id): recent}}, _SECONDS)

    def window_of(self, ref: str) -> int | None:
        number = int(ref[1:]) if ref[1:].isdecimal() and len(ref) < 12 else None
        return next(
            (int(key) for key, refs in self._recall()["windows"].items() if number in refs.values()), None
        )

    def changes(self, window_id: int, items: list[OutlineItem]) -> tuple[list[OutlineItem], list[str]] | None:
        """What is new or different, and which refs are gone, since the outline that was last noted."""
        before = self._state.get((_KEY, "outline", window_id))
        if before is None:
            return None
        now = _hashes(items)
        return [item for item in items if before.get(item.ref) != now[item.ref]], [
            ref for ref in before if ref not in now
        ]

    def note_outline(self, window_id: int, items: list[OutlineItem]) -> None:
        self._state.set((_KEY, "outline", window_id), _hashes(items), _SECONDS)

    def slow(self, window_id: int) -> list[str]:
        return self._state.get((_KEY, "slow", window_id)) or []

    def note_slow(self, window_id: int, identities: list[str]) -> None:
        """Asking again would keep the app busy for many seconds each time."""
        self._state.set((_KEY, "slow", window_id), identities, _SLOW_SECONDS)

    def note_opened(self, window_id: int) -> None:
        self._state.set((_KEY, "opened", window_id), True, _SLOW_SECONDS)

    def opened_lately(self, window_id: int) -> bool:
        """By one of our actions, which shows that its app is alive even if its tree does not answer."""
        return bool(self._state.get((_KEY, "opened", window_id)))

    def _recall(self) -> dict[str, Any]:
        return self._state.get(_KEY) or {"last": 0, "windows": {}}


def _hashes(items: list[OutlineItem]) -> dict[str, int]:
    return {item.ref: zlib.crc32(item.line(whole=True).encode()) for item in items}
