"""Parsing a row of the sidebar.

A row's title has these parts, one a line: name, pinned, unread count, preview, time, muted. Most are optional
and the preview can be any text, so the title is read inwards from both ends.
"""

import re
from dataclasses import dataclass
from datetime import date

from macwright.toolsets.wechat.parsing.labels import Labels, any_of
from macwright.toolsets.wechat.parsing.times import LabelTime, parse_time_label

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u2066-\u2069]")
_MEMBER_COUNT = re.compile(r"\s*[(（]\d+[)）]$")
_SPEAKER = re.compile(r"([^:：\n]{1,40})[:：] ")


@dataclass(frozen=True)
class SidebarChat:
    """What the sidebar says about one chat."""

    name: str
    preview: str = ""
    time_label: str = ""
    when: LabelTime | None = None
    unread: int = 0
    pinned: bool = False
    muted: bool = False
    mentioned: bool = False
    draft: str | None = None
    """The user's unsent text, where the preview shows that instead of a message."""
    is_folder: bool = False

    @property
    def speaker(self) -> str | None:
        """The name that a group's preview starts with. It is a guess, since anyone can type `Note: ...`."""
        found = _SPEAKER.match(self.preview)
        return found[1] if found and self.draft is None else None

    @property
    def possible_previews(self) -> set[str]:
        """What the preview may really be. A message that begins "[3]" cannot be told from an unread count."""
        if self.unread:
            return {self.preview, f"[{self.unread}] {self.preview}"}
        return {self.preview}

    def may_preview(self, text: str, *, is_media: bool) -> bool:
        """Whether this row's preview can stand for that message."""
        with_and_without_speaker = {self.preview, _SPEAKER.sub("", self.preview, 1)}
        # Media are previewed by a tag, such as "[Image]".
        if is_media and any(each.startswith("[") for each in with_and_without_speaker):
            return True
        return any(is_preview_of(each, text) for each in with_and_without_speaker | self.possible_previews)


def is_preview_of(preview: str, text: str) -> bool:
    """Whether the text starts with the preview, apart from spacing and a final ellipsis."""
    preview = " ".join(preview.split())
    start = preview.removesuffix("…").removesuffix("...") or preview
    return bool(start) and " ".join(text.split()).startswith(start)


def without_direction_marks(name: str) -> str:
    """The name without outer spaces, or the invisible marks that set the direction of text."""
    return _DIRECTION_MARKS.sub("", name).strip()


def without_member_count(header: str) -> str:
    return _MEMBER_COUNT.sub("", header)


def parse_chat(identifier: str, title: str, labels: Labels, today: date) -> SidebarChat | None:
    """Parse a sidebar row. None if its identifier is not a chat's."""
    prefix = next((each for each in labels["identifiers.chat_prefix"] if identifier.startswith(each)), None)
    if prefix is None:
        return None
    name = without_direction_marks(identifier.removeprefix(prefix))
    lines = without_direction_marks(title).removeprefix(name).strip("\n").split("\n")
    muted = lines[-1] in labels["sidebar.muted"]
    if muted:
        lines.pop()
    when = parse_time_label(lines[-1], labels, today) if lines else None
    time_label = ""
    if when:
        time_label = lines.pop()
    pinned = bool(lines) and lines[0] in labels["sidebar.pinned"]
    if pinned:
        lines.pop(0)
    unread, preview = _split_unread_count("\n".join(lines), labels)
    after_mention = _after_tag(preview, labels["sidebar.mentions"])
    return SidebarChat(
        name,
        (preview if after_mention is None else after_mention).strip(),
        time_label,
        when,
        unread=unread,
        pinned=pinned,
        muted=muted,
        mentioned=after_mention is not None,
        draft=_after_tag(preview, labels["sidebar.draft"]),
        is_folder=name in labels["sidebar.folders"],
    )


def _split_unread_count(text: str, labels: Labels) -> tuple[int, str]:
    """The unread count and the rest. The count may be on its own line, before the preview, or both."""
    marker = rf"\[(\d{{1,6}})\+?{any_of(labels['sidebar.unread_units'])}?\]\s*"
    found = re.match(marker, text)
    if not found:
        return 0, text
    return int(found[1]), re.sub(f"^(?:{marker}){{1,2}}", "", text)


def _after_tag(text: str, tags: tuple[str, ...]) -> str | None:
    """The rest of a text that starts with one of these tags, such as "[Draft]". None if it does not."""
    found = re.match(rf"{any_of(tags)}\s*", text)
    return text[found.end() :] if found else None
