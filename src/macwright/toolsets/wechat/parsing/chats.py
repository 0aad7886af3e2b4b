"""A sidebar row. Its title is name, pinned, unread, preview, time and muted, and is read from both ends."""

import re
from dataclasses import dataclass
from datetime import date

from macwright.toolsets.wechat.parsing.labels import Labels, any_of
from macwright.toolsets.wechat.parsing.times import When, parse_when

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u2066-\u2069]")
_MEMBER_COUNT = re.compile(r"\s*[(（]\d+[)）]$")
_SPEAKER = re.compile(r"([^:：\n]{1,40})[:：] ")


@dataclass(frozen=True)
class SidebarChat:
    name: str
    preview: str = ""
    time_label: str = ""
    when: When | None = None
    unread: int = 0
    pinned: bool = False
    muted: bool = False
    mentioned: bool = False
    draft: str | None = None
    """The user's unsent text, where the preview shows that instead of a message."""
    is_folder: bool = False

    @property
    def speaker(self) -> str | None:
        """A group's preview starts with who spoke. A person can also type `Note: ...`."""
        found = _SPEAKER.match(self.preview)
        return found[1] if found and self.draft is None else None

    @property
    def readings(self) -> set[str]:
        """Of the preview. A message that begins "[3]" cannot be told from a count of unread ones."""
        return {self.preview, f"[{self.unread}] {self.preview}" if self.unread else self.preview}

    def previews(self, text: str, *, is_media: bool) -> bool:
        """Whether this row's preview can stand for that message."""
        said = {self.preview, _SPEAKER.sub("", self.preview, 1)}
        is_tag = is_media and any(each.startswith("[") for each in said)
        return is_tag or any(shortens(each, text) for each in said | self.readings)


def shortens(preview: str, text: str) -> bool:
    start, whole = (" ".join(each.split()) for each in (preview, text))
    return bool(start) and whole.startswith(start.removesuffix("…").removesuffix("...") or start)


def without_direction_marks(name: str) -> str:
    return _DIRECTION_MARKS.sub("", name).strip()


def without_member_count(header: str) -> str:
    return _MEMBER_COUNT.sub("", header)


def parse_chat(identifier: str, title: str, labels: Labels, today: date) -> SidebarChat | None:
    prefix = next((each for each in labels["identifiers.chat_prefix"] if identifier.startswith(each)), None)
    if prefix is None:
        return None
    name = without_direction_marks(identifier.removeprefix(prefix))
    lines = without_direction_marks(title).removeprefix(name).strip("\n").split("\n")
    muted = lines[-1] in labels["sidebar.muted"] and bool(lines.pop())
    when = parse_when(lines[-1], labels, today) if lines else None
    time_label = lines.pop() if when else ""
    pinned = bool(lines) and lines[0] in labels["sidebar.pinned"] and bool(lines.pop(0))
    preview = "\n".join(lines)
    # The count may stand on its own line, before the preview, or in both places.
    marker = rf"\[(\d{{1,6}})\+?{any_of(labels['sidebar.unread_units'])}?\]\s*"
    unread = re.match(marker, preview)
    preview = re.sub(f"^(?:{marker}){{1,2}}", "", preview)
    mention = re.match(rf"{any_of(labels['sidebar.mentions'])}\s*", preview)
    draft = re.match(rf"{any_of(labels['sidebar.draft'])}\s*", preview)
    return SidebarChat(
        name,
        preview[mention.end() if mention else 0 :].strip(),
        time_label,
        when,
        unread=int(unread[1]) if unread else 0,
        pinned=pinned,
        muted=muted,
        mentioned=bool(mention),
        draft=preview[draft.end() :] if draft else None,
        is_folder=name in labels["sidebar.folders"],
    )
