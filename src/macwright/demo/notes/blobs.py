"""Bodies and tables, encoded as Notes stores them."""

import gzip
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

# Values of `Run.paragraph`.
TITLE = 0
HEADING = 1
SUBHEADING = 2
MONOSPACED = 4
BULLET = 100
NUMBER = 102
CHECKLIST = 103

_TABLE_KEYS = ("UUIDIndex", "crRows", "crColumns", "cellColumns")
_TABLE_TYPES = ("com.apple.CRDT.NSUUID", "com.apple.notes.ICTable")


@dataclass(frozen=True)
class Run:
    """Some text in one style. A paragraph has the style of its first run."""

    text: str
    paragraph: int | None = None
    indent: int = 0
    ticked: bool = False
    quoted: bool = False
    weight: int = 0
    """1 is bold, 2 italic, and 3 both."""
    struck: bool = False
    link: str | None = None
    attachment: tuple[str, str] | None = None
    """Its identifier and its type."""


def field(number: int, value: int | str | bytes | None) -> bytes:
    """One field of a protocol buffer, or nothing for None."""
    if value is None:
        return b""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value % 2**64)
    content = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def document(content: bytes) -> bytes:
    version = field(1, 0) + field(2, 0) + field(3, content)
    return gzip.compress(field(1, 0) + field(2, version), compresslevel=6, mtime=0)


def styled_text(runs: Sequence[Run]) -> bytes:
    """The text, then the history by which edits merge, then the runs."""
    history = b""
    clock = 0
    for index, run in enumerate(runs):
        stamp = field(1, 1) + field(2, clock)
        history += field(3, field(1, stamp) + field(2, _length(run)) + field(3, stamp) + field(5, index + 1))
        clock += _length(run)
    return field(2, "".join(run.text for run in runs)) + history + b"".join(map(_encode_run, runs))


def table(rows: Sequence[Sequence[str | Run]]) -> bytes:
    objects: list[bytes] = []
    uuids: list[bytes] = []

    def add(kind: int, content: bytes) -> bytes:
        objects.append(field(kind, content))
        return field(6, len(objects) - 1)

    def new_id() -> bytes:
        uuids.append(len(uuids).to_bytes(16))
        return add(13, field(1, 0) + field(3, field(1, 0) + field(2, field(2, len(uuids) - 1))))

    def dictionary(pairs: Sequence[tuple[bytes, bytes]]) -> bytes:
        return b"".join(field(1, field(1, key) + field(2, value)) for key, value in pairs)

    def ordered_set(count: int) -> tuple[bytes, list[bytes]]:
        pairs = []
        order = b""
        for index in range(count):
            pairs.append((new_id(), new_id()))
            order += field(2, field(1, index) + field(2, uuids[-2]))
        return add(16, field(1, field(1, order) + field(2, dictionary(pairs)))), [pair[1] for pair in pairs]

    def cell(content: str | Run) -> bytes:
        return add(10, styled_text([Run(content) if isinstance(content, str) else content]))

    row_set, row_ids = ordered_set(len(rows))
    column_set, column_ids = ordered_set(len(rows[0]))
    columns = []
    for index, column_id in enumerate(column_ids):
        cells = [(row_id, cell(row[index])) for row_id, row in zip(row_ids, rows, strict=True) if row[index]]
        columns.append((column_id, add(6, dictionary(cells))))
    parts = (row_set, column_set, add(6, dictionary(columns)))
    add(
        13,
        field(1, 1) + b"".join(field(3, field(1, key) + field(2, part)) for key, part in enumerate(parts, 1)),
    )
    lists: dict[int, Sequence[str | bytes]] = {3: objects, 4: _TABLE_KEYS, 5: _TABLE_TYPES, 6: uuids}
    return document(b"".join(field(number, item) for number, items in lists.items() for item in items))


def _encode_run(run: Run) -> bytes:
    tick = field(1, bytes(16)) + field(2, run.ticked) if run.paragraph == CHECKLIST else None
    paragraph = [(1, run.paragraph), (3, 1), (4, run.indent or None), (5, tick), (8, run.quoted or None)]
    paragraph_id = hashlib.blake2b(run.text.encode(), digest_size=16).digest()
    attachment = field(1, run.attachment[0]) + field(2, run.attachment[1]) if run.attachment else None
    return field(
        5,
        field(1, _length(run))
        + field(2, b"".join(field(number, value) for number, value in paragraph) + field(9, paragraph_id))
        + field(5, run.weight or None)
        + field(7, run.struck or None)
        + field(9, run.link)
        + field(12, attachment),
    )


def _length(run: Run) -> int:
    return len(run.text.encode("utf-16-le")) // 2


def _varint(value: int) -> bytes:
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*encoded, value])
