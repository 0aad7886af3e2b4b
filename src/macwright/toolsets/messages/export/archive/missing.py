"""The attachments whose files an archive lacks."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from macwright.core.files import open_private
from macwright.toolsets.messages.export.csv_table import csv_header, csv_line, text_cell


class MissingFile(TypedDict):
    """An attachment that could not be copied."""

    name: str
    reason: str
    chat: str
    date: str
    attachment_id: int
    path: str
    """Where the database says that it is."""
    page: str
    """The address of its message, from the archive's folder."""


class MissingFiles:
    """A list that is kept in a file, since with Messages in iCloud it can hold nearly every attachment."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._count = 0

    def add(self, missing: MissingFile) -> None:
        with open(self._path, "a", encoding="ascii", opener=open_private) as file:
            file.write(json.dumps(missing) + "\n")
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[MissingFile]:
        if self._count:
            with self._path.open(encoding="ascii") as lines:
                yield from map(json.loads, lines)

    def as_csv(self) -> Iterator[str]:
        yield csv_header(["date", "chat", "name", "reason", "path", "attachment_id"])
        for file in self:
            texts = (file["chat"], file["name"], file["reason"], file["path"])
            yield csv_line([file["date"], *map(text_cell, texts), file["attachment_id"]])
