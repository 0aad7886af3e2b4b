from contextlib import closing

import pytest

from macwright.demo.notes.note_store import STORE_PATH, NoteWriter


@pytest.fixture
def store(home):
    with closing(NoteWriter(home / STORE_PATH)) as writer:
        yield writer


@pytest.fixture
def folder(store):
    return store.folder("Notes")


@pytest.fixture
def client(connect, store):
    return connect(toolsets="notes")


def titles(client, **arguments):
    return [note["title"] for note in client.call("notes_search", **arguments)["notes"]]
