"""Decodes `message_summary_info`: a message's edit history and unsent parts."""

from dataclasses import dataclass, field
from typing import Any

from macwright.appdata.plists import dig, dig_list, load_plist
from macwright.toolsets.messages.decode.body import decode_body

_MAX_PART_DIGITS = 8
_LATEST_SECONDS = 9e9
"""A later time would not fit in 64 bits as nanoseconds."""


@dataclass(frozen=True)
class Version:
    """One version of an edited part."""

    seconds: float
    """When it was written, in seconds since 2001, or 0 if that is unknown."""
    text: str


@dataclass(frozen=True)
class Revisions:
    """Which parts of a message were edited or unsent."""

    part_count: int = 0
    unsent_parts: tuple[int, ...] = ()
    edits: dict[int, list[Version]] = field(default_factory=dict)
    """For each edited part, every version from the original on."""

    @property
    def wholly_unsent(self) -> bool:
        return bool(self.unsent_parts) and len(self.unsent_parts) >= self.part_count


NO_REVISIONS = Revisions()


def decode_revisions(blob: bytes | None) -> Revisions:
    """Decode the plist, whose keys are `otr` (original parts), `ec` (edits) and `rp` (unsent parts)."""
    if not blob:
        return NO_REVISIONS
    # Nearly every row has this plist, and few have `ec` or `rp`. In binary, a two-letter key starts with R.
    if blob.startswith(b"bplist") and b"Rec" not in blob and b"Rrp" not in blob:
        return NO_REVISIONS
    summary = load_plist(blob)
    originals = summary.get("otr")
    unsent_parts = {part for part in dig_list(summary, "rp") if isinstance(part, int)}
    return Revisions(
        part_count=len(originals) if isinstance(originals, dict) else 0,
        unsent_parts=tuple(sorted(unsent_parts)),
        edits=_edits_by_part(summary.get("ec")),
    )


def _edits_by_part(histories: Any) -> dict[int, list[Version]]:
    if not isinstance(histories, dict):
        return {}
    edits = {}
    for part in histories:
        if isinstance(part, str) and part.isdecimal() and len(part) <= _MAX_PART_DIGITS:
            edits[int(part)] = [_version(entry) for entry in dig_list(histories, part)]
    return dict(sorted(edits.items()))


def _version(entry: Any) -> Version:
    seconds = dig(entry, "d")
    if not (isinstance(seconds, int | float) and 0 < seconds < _LATEST_SECONDS):
        seconds = 0
    body = dig(entry, "t")
    text = decode_body(body).text if isinstance(body, bytes) else ""
    return Version(seconds, text)
