"""Turning a message into what the index keeps of it."""

import zlib
from typing import NamedTuple

from macwright.appdata.words.folding import fold
from macwright.toolsets.mail.index.tokens import tokenize
from macwright.toolsets.mail.mime.body import searchable_text
from macwright.toolsets.mail.store.message_file import NO_FILE, Gap, read_message

MAX_BODY_CHARS = 1_000_000
_BETWEEN_TEXTS = "\0"
"""`words` cannot hold it, so no phrase can run from one text into the next."""


class Job(NamedTuple):
    """A message to index, with all that the Envelope Index has to say about it."""

    id: int
    date: int
    stamp: int
    folders: tuple[str, ...]
    header_texts: list[str]
    preview: str


class Document(NamedTuple):
    """A message, ready to be stored."""

    id: int
    date: int
    stamp: int
    signature: int
    """That of its file when it was read."""
    gap: Gap | None
    packed_text: bytes
    tokens: str


def make_document(job: Job) -> Document:
    file = read_message(job.folders, job.id)
    body = "\n".join(map(searchable_text, file.body)) or job.preview
    gap = Gap.TOO_LARGE if len(body) > MAX_BODY_CHARS else file.gap
    names = [part.headers.filename for part in file.attachments]
    text = fold(_BETWEEN_TEXTS.join([*dict.fromkeys([*job.header_texts, *names]), body[:MAX_BODY_CHARS]]))
    signature = file.found.signature if file.found else NO_FILE
    return Document(
        job.id, job.date, job.stamp, signature, gap, zlib.compress(text.encode(), 1), tokenize(text)
    )


def unpack_text(packed: bytes) -> str:
    return zlib.decompress(packed).decode()
