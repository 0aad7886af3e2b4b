"""The HTML export: one page with its pictures inside. It runs no script and fetches nothing."""

import base64
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import jinja2

from macwright.core.html import load_template
from macwright.toolsets.messages.export import labels
from macwright.toolsets.messages.export.message_view import AttachmentView, ChatView
from macwright.toolsets.messages.export.stream import ChatStream, PictureLoader
from macwright.toolsets.messages.export.time_zone import time_zone_name
from macwright.toolsets.messages.results.message_types import AppleMessage, MessageAttachment

_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def render_html(title: str, chats: ChatStream, load_picture: PictureLoader) -> Iterator[str]:
    def embed(attachment: MessageAttachment, _message: AppleMessage) -> AttachmentView:
        name = attachment.get("description") or attachment.get("name", "Attachment")
        mime_type = attachment.get("mime_type")
        may_be_picture = mime_type is None or mime_type.startswith("image/")
        if may_be_picture and (picture := load_picture(attachment["id"])):
            url = f"data:{picture.mime_type};base64,{base64.b64encode(picture.data).decode()}"
            return AttachmentView("picture", name, shown_url=url, is_sticker="is_sticker" in attachment)
        size = attachment.get("size")
        return AttachmentView("file", name, labels.size_label(size) if size else "")

    sections = ((ChatView(chat, embed), messages) for chat, messages in chats)
    return render_template("page.html", title=title, chats=sections)


def render_template(name: str, **values: object) -> Iterator[str]:
    """A page, a piece at a time. Every value is escaped, and the result is safe to print on a terminal."""
    for piece in _template(name).generate(time_zone=time_zone_name(), **values):
        yield _DIRECTION_MARKS.sub(lambda found: f"&#{ord(found[0])};", labels.spell_controls(piece))


@cache
def _template(name: str) -> jinja2.Template:
    return load_template(Path(__file__).with_name("templates") / name)
