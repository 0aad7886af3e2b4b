"""A table in a note. It is stored as a list of objects that refer to each other, so that edits can merge."""

from collections.abc import Iterator

from macwright.appdata.errors import DecodeError
from macwright.appdata.notes.body import Body, read_body
from macwright.appdata.notes.protobuf import MAX_EXPANDED_BYTES, Message, open_document

MAX_CELLS = 100_000

# The lists of the archive.
_OBJECTS = 3
_KEY_NAMES = 4
_TYPE_NAMES = 5
_UUIDS = 6
# What an object can be.
_REGISTER = 1
_DICTIONARY = 6
_TEXT = 10
_MAP = 13
_ORDERED_SET = 16
# What a value can be.
_NUMBER = 2
_STRING = 4
_OBJECT_INDEX = 6

_ROOT_TYPE = b"com.apple.notes.ICTable"
_RIGHT_TO_LEFT = "CRTableColumnDirectionRightToLeft"
_EMPTY = Message(b"")


def decode_table(blob: bytes) -> list[list[Body]]:
    """The rows from the top, each with its cells from the left."""
    archive = _Archive(Message(open_document(blob)))
    root = archive.root()
    row_count, rows = archive.positions(root.get(b"crRows", _EMPTY))
    column_count, columns = archive.positions(root.get(b"crColumns", _EMPTY))
    if not row_count or not column_count:
        raise DecodeError("it has no cells")
    if row_count * column_count > MAX_CELLS:
        raise DecodeError(f"it has over {MAX_CELLS:,} cells")
    grid = [[Body([])] * column_count for _ in range(row_count)]
    # The cells of a deleted row or column stay in the archive.
    for column, cells in archive.by_uuid(root.get(b"cellColumns", _EMPTY)):
        if column in columns:
            for row, cell in archive.by_uuid(cells):
                if row in rows:
                    grid[rows[row]][columns[column]] = read_body(archive.follow(cell).message(_TEXT))
    if archive.string(root.get(b"crTableColumnDirection", _EMPTY)) == _RIGHT_TO_LEFT:
        return [cells[::-1] for cells in grid]
    return grid


class _Archive:
    """The objects of one table. Its methods take a reference to one of them."""

    def __init__(self, archive: Message) -> None:
        self._objects = archive.blobs(_OBJECTS)
        self._key_names = dict(enumerate(archive.blobs(_KEY_NAMES)))
        self._type_names = dict(enumerate(archive.blobs(_TYPE_NAMES)))
        self._uuids = dict(enumerate(archive.blobs(_UUIDS)))
        # Many references can lead to one large object, so the work is limited and not only the size.
        self._bytes_left = min(MAX_EXPANDED_BYTES, 10 * sum(map(len, self._objects)))

    def root(self) -> dict[bytes, Message]:
        for candidate in map(Message, self._objects):
            found = candidate.message(_MAP)
            if self._type_names.get(found.number(1, default=-1)) == _ROOT_TYPE:
                return self._by_name(found)
        raise DecodeError("it holds no table")

    def follow(self, reference: Message) -> Message:
        index = reference.number(_OBJECT_INDEX, default=-1)
        if not 0 <= index < len(self._objects):
            return _EMPTY
        self._bytes_left -= len(self._objects[index])
        if self._bytes_left < 0:
            raise DecodeError("its parts refer to each other too often")
        return Message(self._objects[index])

    def positions(self, ordered_set: Message) -> tuple[int, dict[bytes, int]]:
        """How many rows or columns there are, and the place of each UUID by which cells name one."""
        ordering = self.follow(ordered_set).message(_ORDERED_SET).message(1)
        order = [item.blob(2) for item in ordering.message(1).messages(2)]
        places = {uuid: place for place, uuid in enumerate(order)}
        for key, value in self._entries(ordering.message(2)):
            if key in places:
                places[self._uuid(value)] = places[key]
        return len(order), places

    def by_uuid(self, dictionary: Message) -> Iterator[tuple[bytes, Message]]:
        return self._entries(self.follow(dictionary).message(_DICTIONARY))

    def string(self, register: Message) -> str:
        held = self.follow(self.follow(register).message(_REGISTER).message(2))
        return self._by_name(held.message(_MAP)).get(b"self", _EMPTY).text(_STRING)

    def _entries(self, dictionary: Message) -> Iterator[tuple[bytes, Message]]:
        for entry in dictionary.messages(1):
            yield self._uuid(entry.message(1)), entry.message(2)

    def _uuid(self, reference: Message) -> bytes:
        index = self._by_name(self.follow(reference).message(_MAP)).get(b"UUIDIndex", _EMPTY)
        return self._uuids.get(index.number(_NUMBER, default=-1), b"")

    def _by_name(self, found: Message) -> dict[bytes, Message]:
        return {self._key_names.get(entry.number(1), b""): entry.message(2) for entry in found.messages(3)}
