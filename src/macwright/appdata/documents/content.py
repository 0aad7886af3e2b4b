"""An attachment as a tool returns it: a picture, or a part of its text that fits the result."""

from bisect import bisect_right

from macwright.appdata.documents.results import AttachmentContent
from macwright.appdata.documents.text import Attachment, DocumentText, draw_page, extract_text
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.pictures import DEFAULT_EDGE, load_picture
from macwright.core.results import Result, compact_json, omit_empty

_CHARS_FOR_OTHER_FIELDS = 500
_FEWEST_CHARS = 100


def show_attachment(
    attachment: Attachment,
    call: CallContext,
    *,
    offset: int = 0,
    max_edge: int = DEFAULT_EDGE,
    max_chars: int = DEFAULT_MAX_CHARS,
    beside: object = None,
) -> Result[AttachmentContent]:
    """The attachment as text or as a picture, for a result that also holds `beside`.

    A tool's result type inherits from `AttachmentContent`, and it returns
    `Result({**its_own_fields, **shown.data}, shown.picture)`.
    """
    if attachment.is_package:
        return Result({"note": "It is a package, which is a folder of files. Open it in its own app."})
    document = extract_text(attachment, call)
    if document is None:
        if picture := load_picture(attachment.source, max_edge, call):
            return Result({}, picture)
        if attachment.is_labelled((), ("image/",)):
            return Result(
                {"note": "It is labelled as a picture, but is damaged or of a kind that is not read."}
            )
        return Result({"note": "It is not a picture, nor a PDF, Word, RTF, vCard or text file."})
    if document.is_scan:
        return _show_scanned_page(attachment, document, offset, max_edge, call)
    content = omit_empty(AttachmentContent(pages=document.pages, note=document.note))
    if document.text is not None:
        content.update(part_of_text(document.text, offset, room_for_text(max_chars, beside)))
    return Result(content)


def room_for_text(max_chars: int, beside: object) -> int:
    """How many characters are left for `text`, in a result that also holds `beside`."""
    return max(_FEWEST_CHARS, max_chars - len(compact_json(beside)) - _CHARS_FOR_OTHER_FIELDS)


def part_of_text(text: str, offset: int, room: int) -> AttachmentContent:
    """As much from `offset` on as takes `room` characters of JSON, and where the rest starts."""
    if offset and offset >= len(text):
        raise _past_the_end(f"{len(text):,} characters")
    part = text[offset : offset + room]
    if len(compact_json(part)) > room:  # JSON spells some characters with several.
        lengths = range(1, len(part) + 1)
        part = part[: bisect_right(lengths, room, key=lambda length: len(compact_json(part[:length])))]
    if len(part) == len(text):
        return {"text": text}
    if offset + len(part) == len(text):
        return {"text": part, "total_chars": len(text)}
    whole_lines = part.rfind("\n") + 1
    if whole_lines > len(part) // 2:
        part = part[:whole_lines]
    return {"text": part, "total_chars": len(text), "truncated": True, "next_offset": offset + len(part)}


def _show_scanned_page(
    pdf: Attachment, document: DocumentText, index: int, max_edge: int, call: CallContext
) -> Result[AttachmentContent]:
    pages = document.pages or 0
    if index >= pages:
        raise _past_the_end(f"{pages:,} pages, counted from 0")
    drawn = draw_page(pdf, index, call)
    picture = load_picture(drawn, max_edge, call) if drawn else None
    outcome = "is shown as a picture" if picture else "cannot be drawn"
    content: AttachmentContent = {"pages": pages, "note": f"{document.note} Page {index + 1} {outcome}."}
    if index + 1 < pages:
        content["truncated"] = True
        content["next_offset"] = index + 1
    return Result(content, picture)


def _past_the_end(length: str) -> ToolError:
    cause = f"`offset` is past the end. There are only {length}."
    return ToolError("invalid_argument", cause, "Leave it out, or pass the last result's `next_offset`.")
