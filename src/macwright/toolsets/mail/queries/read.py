"""`mail_read`: a message or its thread as Markdown, or one of its attachments."""

import mimetypes
import re
import unicodedata
from typing import NamedTuple, cast

from macwright.appdata.documents.content import part_of_text, room_for_text, show_attachment
from macwright.appdata.documents.results import AttachmentContent
from macwright.appdata.documents.text import Attachment
from macwright.appdata.words.folding import fold
from macwright.core.errors import ToolError, suggest
from macwright.core.results import Result, omit_empty
from macwright.toolsets.mail.mime.parts import Part, decode_text
from macwright.toolsets.mail.queries.summary import show_date, show_header, summarise
from macwright.toolsets.mail.render.body import as_markdown
from macwright.toolsets.mail.render.markers import clean, escape, show_marks
from macwright.toolsets.mail.render.quotations import Thread
from macwright.toolsets.mail.results import MailAttachment, MailContent, MailDetails, MailSummary
from macwright.toolsets.mail.store.headers import BCC, CC, TO, Headers
from macwright.toolsets.mail.store.message_file import MAX_FILE_BYTES, Gap, MessageFile
from macwright.toolsets.mail.store.view import StoreView

MAX_THREAD = 200
_MAX_LISTED = 50
_NOTES = {
    Gap.NOT_DOWNLOADED: "Mail has not downloaded the body. Opening the message in Mail does so.",
    Gap.ENCRYPTED: "The message is encrypted. Only Mail can show it.",
    Gap.TOO_LARGE: f"Its file is over {MAX_FILE_BYTES // 10**6} MB, so it is not read. Open it in Mail.",
    Gap.DAMAGED: "Its file is damaged: {}. In Mail, Mailbox > Rebuild downloads it again.",
}
_LIKE_A_THREAD_HEADING = re.compile(r"^(?=#+ *Message \d)", re.M | re.I)


class _Opened(NamedTuple):
    headers: Headers
    copies: list[Headers]
    file: MessageFile


def read_message(
    store: StoreView, message_id: int, *, thread: bool, offset: int, max_chars: int
) -> MailContent:
    message = _open(store, _find(store, message_id))
    headers, _, file = message
    reply_to = show_header(file.root.header("Reply-To")) if file.root else ""
    details = MailDetails(
        to=_shortened(headers.addressed(TO)),
        cc=_shortened(headers.addressed(CC)),
        bcc=_shortened(headers.addressed(BCC)),
        reply_to=reply_to if headers.sender.address not in reply_to else None,
        attachments=[_describe(file, part) for part in file.attachments[:_MAX_LISTED]],
        body=file.gap.value if file.gap else None,
    )
    notes = [_NOTES[file.gap].format(file.damage)] if file.gap else []
    if len(file.attachments) > _MAX_LISTED:
        notes.append(f"{len(file.attachments) - _MAX_LISTED} more attachments are not listed.")
    members = _thread_of(store, headers)
    if thread:
        text = _thread_text(store, members[-MAX_THREAD:])
        if len(members) > MAX_THREAD:
            notes.append(f"Only the last {MAX_THREAD} messages of the thread are shown.")
    else:
        text = _text(store, message)
    if len(members) > 1:
        details["thread_length"] = len(members)
    content = _joined(summarise(store, headers, message.copies), omit_empty(details))
    if notes:
        content["note"] = " ".join(notes)
    return _with_text(content, text, offset, max_chars)


def read_attachment(
    store: StoreView, message_id: int, wanted: str, *, offset: int, max_chars: int
) -> Result[MailContent]:
    headers, copies, file = _open(store, _find(store, message_id))
    if file.gap and not file.attachments:
        raise ToolError(
            "not_found", "None of its attachments can be read.", _NOTES[file.gap].format(file.damage)
        )
    part = _choose(file, wanted)
    described = _describe(file, part)
    if described.get("not_downloaded"):
        cause = f"Mail has not downloaded `{described['name']}`."
        raise ToolError("not_found", cause, "Open the message in Mail, and download it there.")
    source = file.detached_file(part) or part.content()
    if isinstance(source, bytes) and part.headers.charset and part.headers.mime_type.startswith("text/"):
        source = decode_text(source, part.headers.charset).encode()
    elif not isinstance(source, bytes):
        described["path"] = str(source)
    content = _joined(summarise(store, headers, copies))
    content["attachment"] = described
    if enclosed := file.enclosed_message(part):
        return Result(_with_text(content, as_markdown(enclosed, store.db.call), offset, max_chars))
    attachment = Attachment(source, described["name"], part.headers.mime_type)
    shown = show_attachment(attachment, store.db.call, offset=offset, max_chars=max_chars, beside=content)
    return Result(_joined(content, shown.data), shown.picture)


def _with_text(content: MailContent, text: str, offset: int, max_chars: int) -> MailContent:
    return _joined(content, part_of_text(text, offset, room_for_text(max_chars, content)))


def _joined(summary: MailSummary, more: MailDetails | AttachmentContent | None = None) -> MailContent:
    return cast(MailContent, {**summary, **(more or {})})


def _find(store: StoreView, message_id: int) -> Headers:
    if headers := store.headers([message_id], store.everything).get(message_id):
        return headers
    remedy = "Search again with mail_search: a message gets a new id when it is moved."
    raise ToolError("not_found", f"There is no message with id {message_id}.", remedy)


def _open(store: StoreView, headers: Headers) -> _Opened:
    """If Mail has downloaded only another copy, that one's file is read."""
    copies = store.copies([headers])
    file = store.file(headers)
    if file.gap:
        file = next((other for other in map(store.file, copies) if not other.gap), file)
    return _Opened(headers, copies, file)


def _text(store: StoreView, message: _Opened) -> str:
    if message.file.gap and not message.file.body:
        return show_marks(escape(clean(message.headers.preview)))
    return as_markdown(message.file.body, store.db.call)


def _thread_of(store: StoreView, headers: Headers) -> list[Headers]:
    """Oldest first, with one copy of each, and none from Junk or Trash unless the message itself is."""
    if headers.conversation <= 0:
        return [headers]
    rows = store.db.rows("SELECT ROWID FROM messages WHERE conversation_id = ?", [headers.conversation])
    ids = [rowid for (rowid,) in rows]
    members = store.headers(ids, store.without_junk_and_trash)
    if headers.id not in members:
        members = store.headers(ids, store.everything)
    distinct = {each.copy_key: each for each in (*members.values(), headers)}
    return sorted(distinct.values(), key=lambda each: (each.date, each.id))


def _thread_text(store: StoreView, members: list[Headers]) -> str:
    thread = Thread(store.db.call)
    sections = []
    for number, headers in enumerate(members, 1):
        store.db.call.check()
        message = _open(store, headers)
        sender = escape(show_header(str(headers.sender)))
        lines = [f"# Message {number}: {sender}, {show_date(headers.date) or 'no date'}, id {headers.id}"]
        if names := [_describe(message.file, part)["name"] for part in message.file.attachments]:
            lines.append(f"Attachments: {escape(', '.join(_shortened(names)))}")
        if message.file.gap:
            lines.append(f"({_NOTES[message.file.gap].format(message.file.damage)})")
        # A body cannot pass for another person's message.
        text = _LIKE_A_THREAD_HEADING.sub(
            r"\\", thread.without_repeats(headers.subject, _text(store, message))
        )
        sections.append("\n".join([*lines, "", text]).rstrip())
    return "\n\n".join(sections)


def _describe(file: MessageFile, part: Part) -> MailAttachment:
    mime_type = part.headers.mime_type
    detached = file.detached_file(part)
    name = part.headers.filename or (unicodedata.normalize("NFC", detached.name) if detached else "")
    described = MailAttachment(
        id=part.number,
        name=show_header(name) or f"attachment{mimetypes.guess_extension(mime_type) or ''}",
        mime_type=show_header(mime_type),
    )
    if detached:
        described["size"] = Attachment(detached).size
    elif (content := part.content()).strip() or not part.headers.is_detached:
        described["size"] = len(content)
    else:
        described["not_downloaded"] = True
    return described


def _choose(file: MessageFile, wanted: str) -> Part:
    names = {part.number: _describe(file, part)["name"] for part in file.attachments}
    numbers = (
        [wanted] if wanted in names else [key for key, name in names.items() if fold(name) == fold(wanted)]
    )
    if len(numbers) > 1:
        remedy = f"Give its id: {', '.join(numbers)}."
        raise ToolError("ambiguous", f"{len(numbers)} attachments are called `{wanted}`.", remedy)
    if not names:
        raise ToolError("not_found", "The message has no attachments.", "Leave out `attachment` to read it.")
    if not numbers:
        raise ToolError(
            "not_found", f"The message has no attachment `{wanted}`.", suggest(wanted, names.values())
        )
    return next(part for part in file.attachments if part.number == numbers[0])


def _shortened(names: list[str]) -> list[str]:
    shown = list(map(show_header, names[:_MAX_LISTED]))
    return [*shown, f"{len(names) - _MAX_LISTED} more"] if len(names) > _MAX_LISTED else shown
