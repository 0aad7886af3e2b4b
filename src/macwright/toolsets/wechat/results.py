"""Chats and messages as results."""

import hashlib
import io
from collections import Counter
from collections.abc import Sequence

from PIL.Image import Image

from macwright.core.files import keep_newest, write_private
from macwright.core.results import Json, omit_empty
from macwright.toolsets.wechat.parsing.chats import SidebarChat
from macwright.toolsets.wechat.parsing.messages import ChatEntry
from macwright.toolsets.wechat.service import WeChat

_PICTURES_KEPT = 1000


def describe_chats(wechat: WeChat, chats: Sequence[SidebarChat], every: Sequence[SidebarChat]) -> list[Json]:
    counts = Counter(chat.name for chat in every)
    return [
        omit_empty(
            {
                "name": chat.name,
                "kind": _kind(chat, wechat.is_group(chat.name) if counts[chat.name] == 1 else None),
                "preview": chat.preview,
                "time": chat.when and str(chat.when),
                "unread": chat.unread or None,
                "mentioned": chat.mentioned,
                "pinned": chat.pinned,
                "muted": chat.muted,
                "duplicate_name": counts[chat.name] > 1,
            }
        )
        for chat in chats
    ]


def _kind(chat: SidebarChat, is_group: bool | None) -> str | None:
    if chat.is_folder:
        return "folder"
    if is_group or chat.mentioned:
        return "group"
    return "direct" if is_group is False else "probably_group" if chat.speaker else None


def describe_entries(wechat: WeChat, entries: Sequence[ChatEntry]) -> list[Json]:
    described = [
        omit_empty(
            {
                "kind": entry.kind,
                "sender": entry.sender if entry.kind == "message" else None,
                "sender_name": entry.sender_name,
                "text": entry.text,
                "time": entry.when and str(entry.when),
                "media": entry.media,
                "image_path": entry.picture and _saved(wechat, entry.picture),
            }
        )
        for entry in entries
    ]
    keep_newest(wechat.picture_folder, _PICTURES_KEPT)
    return described


def _saved(wechat: WeChat, picture: Image) -> str:
    """Named for its content, so that the name tells nothing and a second read adds no copy."""
    encoded = io.BytesIO()
    picture.save(encoded, "PNG")
    name = hashlib.blake2s(encoded.getvalue(), digest_size=8).hexdigest()
    return str(write_private(wechat.picture_folder / f"{name}.png", encoded.getvalue()))
