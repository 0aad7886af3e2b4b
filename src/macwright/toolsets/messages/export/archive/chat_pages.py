"""Writing the page of one chat, or a page for each year of a long one."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from macwright.core.text import one_line
from macwright.core.times import show_time
from macwright.toolsets.messages.export.archive.attachments import AttachmentCopier
from macwright.toolsets.messages.export.archive.folder import CHATS, INDEX, ArchiveFolder
from macwright.toolsets.messages.export.archive.missing import MissingFiles
from macwright.toolsets.messages.export.archive.names import page_name, url_of
from macwright.toolsets.messages.export.counts import plural
from macwright.toolsets.messages.export.html import render_template
from macwright.toolsets.messages.export.message_view import AttachmentView, ChatView
from macwright.toolsets.messages.export.selection import Selection
from macwright.toolsets.messages.results.message import preview_text
from macwright.toolsets.messages.results.message_types import AppleChat, AppleMessage, MessageAttachment
from macwright.toolsets.messages.store.attachments import AttachmentRow
from macwright.toolsets.messages.store.dates import to_datetime

MOST_ROWS_ON_ONE_PAGE = 20_000
# As for the single page, except that pictures and recordings come from the archive's own files.
_POLICY = "default-src 'none'; img-src 'self' file:; media-src 'self' file:; style-src 'unsafe-inline'"
_PREVIEW_CHARS = 120


class Link(NamedTuple):
    """A way to another page."""

    label: str
    url: str


class _Month(NamedTuple):
    """A link to the first message of a month."""

    year: int
    label: str
    url: str


class IndexEntry(NamedTuple):
    """A chat's line in the index."""

    url: str
    name: str
    filed_as: str | None
    initials: str
    hue: int
    last_words: str
    period: str
    size: str
    is_personal: bool
    """The user wrote in it, or it is with a contact. Most of the others are codes and notices."""


@dataclass(frozen=True)
class Archive:
    """What the pages of one export share."""

    selection: Selection
    folder: ArchiveFolder
    attachments: AttachmentCopier
    missing: MissingFiles

    def write_page(self, relative: str, template: str, **values: object) -> None:
        self.folder.write_draft(
            relative, render_template(template, content_security_policy=_POLICY, **values)
        )


class ChatPages:
    """Writes one chat's messages as they are read."""

    def __init__(self, archive: Archive, chat: AppleChat, messages: Iterable[AppleMessage]) -> None:
        self._archive = archive
        self._chat = chat
        self._view = ChatView(chat, self._show_attachment, self._url_of_quoted)
        self._is_split = archive.selection.size_of(chat["id"]) > MOST_ROWS_ON_ONE_PAGE
        self._messages = iter(messages)
        self._next = next(self._messages, None)
        self._year: int | None = None
        """That of the page being written, if the chat is split."""
        self._months: list[_Month] = []
        self._last_words = ""
        self._count = 0
        self._is_personal = any("name" in person for person in chat["participants"])

    def write(self) -> IndexEntry:
        name = self._chat["name"]
        all_chats = Link("All chats", f"../{INDEX}")
        if self._is_split:
            months = self._write_years()
            size = plural(self._count, "message")
            self._write(None, "years.html", title=name, up=all_chats, months=months, size=size)
        else:
            months = self._write_messages(name, all_chats, previous=None)
        return IndexEntry(
            url=url_of(CHATS, self._page(None)),
            name=name,
            filed_as=self._chat.get("filed_as"),
            initials="".join([word[0] for word in name.split() if word[0].isalpha()][:2]).upper() or "#",
            hue=zlib.crc32(name.encode()) % 360,
            last_words=one_line(self._last_words, _PREVIEW_CHARS),
            period=" – ".join(
                dict.fromkeys(f"{each.label} {each.year}" for each in months[:1] + months[-1:])
            ),
            size=plural(self._count, "message"),
            is_personal=self._is_personal and "filed_as" not in self._chat,
        )

    def _write_years(self) -> list[_Month]:
        months = []
        previous = None
        while self._next:
            self._year = self._year_of(self._next["date"])
            page = self._link(self._year)
            title = f"{self._chat['name']}, {self._year}"
            of_year = self._write_messages(title, Link("All years", self._link(None).url), previous)
            months += [month._replace(url=page.url + month.url) for month in of_year]
            previous = page
        return months

    def _write_messages(self, title: str, up: Link, previous: Link | None) -> list[_Month]:
        self._months = []
        self._write(
            self._year,
            "chat.html",
            title=title,
            up=up,
            previous=previous,
            following=lambda: self._next and self._link(self._year_of(self._next["date"])),
            messages=self._messages_of_page(),
            months=self._months,
        )
        return self._months

    def _write(self, year: int | None, template: str, **values: object) -> None:
        self._archive.write_page(f"{CHATS}/{self._page(year)}", template, chat=self._view, **values)

    def _messages_of_page(self) -> Iterator[AppleMessage]:
        while (message := self._next) and self._year_of(message["date"]) == self._year:
            if message["date"]:
                self._note_month(message["date"][:7])
            self._count += 1
            self._is_personal |= message["is_from_me"]
            self._last_words = preview_text(message)
            yield message
            self._next = next(self._messages, None)

    def _note_month(self, month: str) -> None:
        if not self._months or self._months[-1].url != f"#{month}":
            first_day = date.fromisoformat(f"{month}-01")
            self._months.append(_Month(first_day.year, f"{first_day:%b}", f"#{month}"))

    def _year_of(self, iso_date: str | None) -> int | None:
        """The year whose page a date is on. A message with no date sorts as if it were 0."""
        if not self._is_split:
            return None
        return int((iso_date or show_time(to_datetime(0)))[:4])

    def _page(self, year: int | None) -> str:
        return page_name(self._chat["name"], self._chat["id"], year)

    def _link(self, year: int | None) -> Link:
        # By way of the archive's folder, so that it also works from a page that is kept as an earlier one.
        return Link(str(year), url_of("..", CHATS, self._page(year)))

    def _url_of_quoted(self, message_id: int) -> str | None:
        quoted_date = self._archive.selection.date_of(message_id, self._chat["id"])
        if quoted_date is None:
            return None
        year = self._year_of(show_time(to_datetime(quoted_date)))
        page = "" if year == self._year else self._link(year).url
        return f"{page}#m{message_id}"

    def _show_attachment(self, attachment: MessageAttachment, message: AppleMessage) -> AttachmentView:
        def report(row: AttachmentRow, reason: str) -> None:
            self._archive.missing.add(
                {
                    "name": row.name or "no name",
                    "reason": reason,
                    "chat": self._chat["name"],
                    "date": message["date"] or "",
                    "attachment_id": row.id,
                    "path": row.filename or "",
                    "page": f"{url_of(CHATS, self._page(self._year))}#m{message['id']}",
                }
            )

        return self._archive.attachments.add(attachment["id"], message["date"], report)
