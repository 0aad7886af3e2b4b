"""An attachment's text: from PDF, Word (.docx), RTF, vCard and plain text files."""

import codecs
import json
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Literal

from macwright.appdata.documents import extractor
from macwright.appdata.documents.extractor import MAX_EXPANDED_BYTES, MAX_PAGES, MAX_TEXT_CHARS, Status
from macwright.appdata.documents.vcard import readable_vcard
from macwright.core.context import CallContext
from macwright.core.decoders import memory_limit, run_decoder
from macwright.core.text import decode_saved_text

MAX_DOCUMENT_BYTES = 100_000_000
MAX_PLAIN_TEXT_BYTES = 20_000_000
MAX_SECONDS = 30

_Format = Literal["pdf", "docx", "doc", "rtf", "plain"]
_HEAD_BYTES = 1024
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""How a .doc starts, and also a .docx that has a password."""
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_WORD_SUFFIXES = (".doc", ".docx", ".docm", ".dotx")
_WORD_TYPES = ("application/msword", "application/vnd.openxmlformats-officedocument.wordprocessingml")
_TEXT_SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".json", ".xml", ".log", ".vcf", ".vcard", ".ics", ".rtf")
_TEXT_TYPES = ("text/", "application/json", "application/xml", "application/ics")

_NAMES = {"pdf": "PDF", "docx": "Word document", "rtf": "RTF document"}
_OLD_WORD = "It is in Word's old .doc format, which is not read. Open it in TextEdit, and save it as .docx."
_PROBLEMS: dict[int, str] = {
    Status.ENCRYPTED: "The {} is encrypted. Open it with its password, and save a copy without one.",
    Status.DAMAGED: "The {} is damaged or incomplete. Download it again, or ask its sender for another copy.",
    Status.EXPANDS_TOO_FAR: f"The {{}} expands to over {MAX_EXPANDED_BYTES // 10**6} MB, so it is not read.",
    Status.OUT_OF_MEMORY: f"Reading the {{}} takes over {memory_limit()} of memory, so it is not read.",
}


@dataclass(frozen=True)
class Attachment:
    """A file that came with a message, a mail or a note."""

    source: Path | bytes
    """Its file, or its content. The caller has checked that the path may be read."""
    name: str = ""
    mime_type: str | None = None

    @property
    def is_package(self) -> bool:
        """Whether it is a folder that Finder shows as one file, such as a Pages document."""
        return isinstance(self.source, Path) and self.source.is_dir()

    @property
    def size(self) -> int:
        if isinstance(self.source, bytes):
            return len(self.source)
        if self.is_package:
            return sum(path.lstat().st_size for path in self.source.rglob("*") if not path.is_dir())
        return self.source.stat().st_size

    def read(self, count: int) -> bytes:
        """Its first `count` bytes."""
        if isinstance(self.source, bytes):
            return self.source[:count]
        with self.source.open("rb") as file:
            return file.read(count)

    def is_labelled(self, suffixes: tuple[str, ...], types: tuple[str, ...]) -> bool:
        """Whether its name has one of the suffixes, or its type starts as one of the types does."""
        suffix = PurePosixPath(self.name).suffix.lower()
        return suffix in suffixes or (self.mime_type or "").lower().startswith(types)


@dataclass(frozen=True)
class DocumentText:
    """What could be read of a document."""

    text: str | None = None
    """None if it cannot be read."""
    note: str | None = None
    """Why there is no text, or what the text lacks."""
    pages: int | None = None
    """How many pages a PDF has."""

    @property
    def is_scan(self) -> bool:
        return bool(self.pages) and not self.text


def extract_text(attachment: Attachment, call: CallContext) -> DocumentText | None:
    """The attachment's text, or None if it is no document.

    One that is damaged, encrypted, scanned or past a limit is not an error: its `note` says so.
    """
    format_name = _format_of(attachment)
    if format_name is None:
        return None
    limit = MAX_PLAIN_TEXT_BYTES if format_name == "plain" else MAX_DOCUMENT_BYTES
    if attachment.size > limit:
        return DocumentText(note=f"It is over {limit // 10**6} MB, so it is not read.")
    if format_name == "doc":
        if _ENCRYPTED_STREAM in attachment.read(limit):
            return DocumentText(note=_PROBLEMS[Status.ENCRYPTED].format(_NAMES["docx"]))
        return DocumentText(note=_OLD_WORD)
    if format_name == "plain":
        return _note_gaps(_read_plain(attachment.read(limit)))
    return _note_gaps(_read_in_child(format_name, attachment, call))


def draw_page(pdf: Attachment, index: int, call: CallContext) -> bytes | None:
    """A page of a PDF as a JPEG file, or None if it cannot be drawn within the limits."""
    try:
        status, output = run_decoder([extractor.__file__, "page", str(index)], pdf.source, call, MAX_SECONDS)
    except (MemoryError, TimeoutError):
        return None
    return output if status == Status.PICTURE else None


def _format_of(attachment: Attachment) -> _Format | None:
    """Content counts for more than a name or a type: a .doc is often RTF, and mail mislabels freely."""
    if attachment.is_package:
        return None
    head = attachment.read(_HEAD_BYTES)
    start = head.removeprefix(codecs.BOM_UTF8).lstrip()
    is_word = attachment.is_labelled(_WORD_SUFFIXES, _WORD_TYPES)
    if start.startswith(b"%PDF-"):
        return "pdf"
    if start.startswith(b"{\\rtf"):
        return "rtf"
    if head.startswith(_COMPOUND_FILE) and is_word:
        return "doc"
    if head.startswith(b"PK") and (is_word or b"word/" in head):
        return "docx"
    is_binary = b"\0" in head and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not is_binary and (_is_vcard(start) or attachment.is_labelled(_TEXT_SUFFIXES, _TEXT_TYPES)):
        return "plain"
    if attachment.is_labelled((".pdf",), ("application/pdf",)):
        return "pdf"
    return "docx" if is_word else None


def _is_vcard(start: bytes) -> bool:
    return start.upper().startswith(b"BEGIN:VCARD")


def _read_plain(content: bytes) -> DocumentText:
    note = None
    try:
        text = decode_saved_text(content)
    except UnicodeDecodeError:
        text = decode_saved_text(content, "replace")
        note = "It is not valid UTF-8 or UTF-16, so some characters show as \ufffd."
    if _is_vcard(text[:_HEAD_BYTES].lstrip().encode()):
        text = readable_vcard(text)
    return DocumentText(text, note)


def _read_in_child(format_name: str, attachment: Attachment, call: CallContext) -> DocumentText:
    name = _NAMES[format_name]
    try:
        status, output = run_decoder([extractor.__file__, format_name], attachment.source, call, MAX_SECONDS)
    except TimeoutError:
        return DocumentText(note=f"Reading the {name} takes over {MAX_SECONDS} seconds, so it is not read.")
    except MemoryError:
        return DocumentText(note=_PROBLEMS[Status.OUT_OF_MEMORY].format(name))
    if status == Status.TEXT:
        return DocumentText(**json.loads(output))
    problem = _PROBLEMS.get(status, f"The {{}} cannot be read: its reader ended with status {status}.")
    return DocumentText(note=problem.format(name))


def _note_gaps(document: DocumentText) -> DocumentText:
    """Cut the text to its limit, and say what a reader of it would miss."""
    if document.text is None:
        return document
    if len(document.text) > MAX_TEXT_CHARS:
        note = f"Only its first {MAX_TEXT_CHARS:,} characters are read."
        return replace(document, text=document.text[:MAX_TEXT_CHARS], note=note)
    if document.is_scan:
        return replace(document, note="The PDF has no text. It is probably a scan.")
    if (document.pages or 0) > MAX_PAGES:
        return replace(document, note=f"Only its first {MAX_PAGES:,} pages are read.")
    if not document.text.strip():
        return replace(document, note="It holds no text.")
    return document
