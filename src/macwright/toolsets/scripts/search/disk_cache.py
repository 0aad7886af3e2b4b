"""Keeping the index between processes. Building it takes longer than all the rest of a `macwright call`."""

import hashlib
import json
import logging
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from macwright.core.files import atomic_write, private_folder
from macwright.toolsets.scripts.recipes.recipe import Recipe
from macwright.toolsets.scripts.search.documents import all_documents
from macwright.toolsets.scripts.search.index_tables import IndexTables, build_tables
from macwright.toolsets.scripts.search.ranking import SearchIndex

log = logging.getLogger(__name__)


def cached_index(recipes: Collection[Recipe], file: Path) -> SearchIndex:
    """The index in `file`, if that is intact and up to date. Otherwise a new one, which is saved there."""
    documents = all_documents(recipes)
    sources = _sources(recipes)
    with suppress(OSError):
        checksum, _, content = file.read_bytes().partition(b"\n")
        if checksum == _checksum(sources, content):
            return SearchIndex(documents, IndexTables(*json.loads(content)))
    tables = build_tables(documents)
    content = json.dumps(tables, separators=(",", ":")).encode()
    try:
        private_folder(file.parent)
        with atomic_write(file, private=True) as draft:
            draft.write_bytes(_checksum(sources, content) + b"\n" + content)
    except OSError as error:
        log.info("The index of recipes was not saved: %s", error)
    return SearchIndex(documents, tables)


def _sources(recipes: Collection[Recipe]) -> bytes:
    """What the tables depend on: the recipes, and this package's code and data."""
    files = sorted(path for path in Path(__file__).parent.iterdir() if path.is_file())
    return ascii(list(recipes)).encode() + b"".join(path.read_bytes() for path in files)


def _checksum(sources: bytes, content: bytes) -> bytes:
    return hashlib.sha256(sources + content).hexdigest().encode()
