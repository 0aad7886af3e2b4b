"""A message's edit history and unsent parts, from `message_summary_info`."""

from dataclasses import dataclass, field
from typing import Any

from macwright.appdata.plists import dig, dig_list, load_plist
from macwright.toolsets.messages.decode.body import decode_body


@dataclass(frozen=True)
class Version:
    seconds: float
    """Since 2001, or 0 if unknown."""
    text: str


@dataclass(frozen=True)
class Revisions:
    part_count: int = 0
    unsent_parts: tuple[int, ...] = ()
    edits: dict[int, list[Version]] = field(default_factory=dict)
    """For each edited part, every version from the original on."""

    @property
    def wholly_unsent(self) -> bool:
        return bool(self.unsent_parts) and len(self.unsent_parts) >= self.part_count


NO_REVISIONS = Revisions()


def decode_revisions(blob: bytes | None) -> Revisions:
    # Nearly every row has this plist, and few have either key.
    if not blob or (blob.startswith(b"bplist") and b"Rec" not in blob and b"Rrp" not in blob):
        return NO_REVISIONS
    summary = load_plist(blob)
    originals, histories = summary.get("otr"), summary.get("ec")
    edits = {
        int(part): [_version(entry) for entry in dig_list(histories, part)]
        for part in (histories if isinstance(histories, dict) else ())
        if isinstance(part, str) and part.isdecimal() and len(part) < 9
    }
    return Revisions(
        part_count=len(originals) if isinstance(originals, dict) else 0,
        unsent_parts=tuple(sorted({part for part in dig_list(summary, "rp") if isinstance(part, int)})),
        edits=dict(sorted(edits.items())),
    )


def _version(entry: Any) -> Version:
    seconds, body = dig(entry, "d"), dig(entry, "t")
    is_time = isinstance(seconds, int | float) and 0 < seconds < 9e9
    return Version(seconds if is_time else 0, decode_body(body).text if isinstance(body, bytes) else "")
