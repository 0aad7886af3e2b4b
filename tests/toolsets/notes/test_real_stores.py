"""Stores that Notes wrote, against what scripting said of them on the same Mac."""

import re
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from markdown_it import MarkdownIt

from macwright.appdata.notes.settings import NotesSettings
from macwright.appdata.notes.store import NoteStore
from macwright.core.context import CallContext
from tests.support import outside_data
from tests.toolsets.notes.conftest import titles

VERSIONS = ["macos12", "macos14", "macos26"]


@pytest.fixture
def copy_of(home):
    def copy(version):
        folder = home / version
        shutil.copytree(outside_data(f"apps/notes/{version}"), folder, copy_function=shutil.copyfile)
        folder.chmod(0o700)
        return folder

    return copy


def as_scripted(folder):
    listing = (folder / "as_scripted.txt").read_text(encoding="utf-8")
    notes = re.split(r"(?m)^(?=note\.id=)", listing)[1:]
    return [dict(re.findall(r"(?ms)^note\.(\w+)=(.*?)\n?(?=^note\.|\Z)", note)) for note in notes]


def without_markup(markdown):
    """The words of the text, apart from the tables, files, tags and ticks that scripting leaves out."""
    html = MarkdownIt().enable("table").render(markdown)
    return re.sub(
        r"(?s)<table>.*?</table>|<a href=.attachment.*?</a>|<[^>]+>|#\w+|\[[ x]\]", "", html
    ).split()


@pytest.mark.parametrize("version", VERSIONS)
def test_every_note_agrees_with_scripting(connect, copy_of, monkeypatch, version):
    monkeypatch.setenv("TZ", "America/Chicago" if version == "macos26" else "America/Los_Angeles")
    time.tzset()
    folder = copy_of(version)
    client = connect(toolsets="notes", notes_db=folder)
    scripted = as_scripted(folder)
    listed = client.call("notes_search", include_deleted=True)["notes"]
    assert {note["id"] for note in listed if "deleted" not in note} == {
        note["id"] for note in scripted if note["folder"] != "Recently Deleted"
    }
    for expected in scripted:
        note = client.call("notes_read", id=expected["id"])
        assert (note["title"], note["account"]) == (expected["name"], expected["account"])
        assert note["folder"].rpartition("/")[2] == expected["folder"]
        assert note["created"][:19] == expected["creation_date"].replace(" ", "T")
        assert note["modified"][:19] == expected["modification_date"].replace(" ", "T")
        assert ("locked" in note) == (expected["password_protected"] == "True")
        if "locked" in note:  # Scripting gives its text while the user has it unlocked.
            assert "text" not in note
        else:
            assert without_markup(note["text"]) == expected["plaintext"].replace("\ufffc", "").split()


@pytest.mark.parametrize("version", VERSIONS)
def test_ticks_and_tables_are_read_and_found(connect, copy_of, folders, home, version):
    folder = copy_of(version)
    client = connect(toolsets="notes", notes_db=folder / "NoteStore.sqlite")
    [formatted] = client.call("notes_search", words='"header 2"')["notes"]
    text = client.call("notes_read", id=formatted["id"])["text"]
    assert re.search(r"- \[[ x]\] Item 1\n- \[[ x]\] Item 2\n", text)
    assert "| Header 1 | Header 2 |\n|---|---|\n| Item 1 | Item 2 |" in text

    [locked] = client.call("notes_search", words="password")["notes"]
    [plain] = client.call("notes_search", folder="Subsubfolder")["notes"]
    with closing(NoteStore(NotesSettings(notes_db=folder), home, folders.cache)) as store:
        features = [store.features(note["id"], CallContext()) for note in (formatted, plain, locked)]
        assert features == [{"ticks", "tables"}, set(), None]
        assert store.features(plain["id"].replace("//", "//another-"), CallContext()) is None


def test_tags_are_read_and_found(connect, copy_of):
    client = connect(toolsets="notes", notes_db=copy_of("macos26"))
    [tagged] = client.call("notes_search", words="#vacation")["notes"]
    assert client.call("notes_read", id=tagged["id"])["tags"] == ["#travel", "#vacation"]


def test_an_attached_pdf_is_found_by_name_and_read(connect, copy_of):
    client = connect(toolsets="notes", notes_db=copy_of("macos26_container"))
    [found] = client.call("notes_search", words="bitcoin.pdf")["notes"]
    note = client.call("notes_read", id=found["id"])
    [pdf] = note["attachments"]
    assert f"[bitcoin.pdf](attachment:{pdf['id']})" in note["text"]
    content = client.call("notes_read", id=found["id"], attachment=pdf["id"])
    assert (content["pages"], content["attachment"]["size"]) == (9, 184_292)
    assert "Satoshi Nakamoto" in content["text"]


def test_columns_and_entities_may_be_numbered_otherwise_or_absent(connect, copy_of):
    """As on macOS 11, which has the creation date in ZCREATIONDATE1 and no tags."""
    folder = copy_of("macos12")
    with closing(sqlite3.connect(folder / "NoteStore.sqlite")) as db:
        db.executescript(
            """ALTER TABLE ZICCLOUDSYNCINGOBJECT DROP ZCREATIONDATE1;
            ALTER TABLE ZICCLOUDSYNCINGOBJECT RENAME ZCREATIONDATE3 TO ZCREATIONDATE1;
            ALTER TABLE ZICCLOUDSYNCINGOBJECT RENAME ZTITLE1 TO ZTITLE4;
            ALTER TABLE ZICCLOUDSYNCINGOBJECT DROP ZALTTEXT;
            ALTER TABLE ZICCLOUDSYNCINGOBJECT DROP ZSMARTFOLDERQUERYJSON;
            DELETE FROM Z_PRIMARYKEY WHERE Z_NAME = 'ICInlineAttachment';
            UPDATE Z_PRIMARYKEY SET Z_ENT = Z_ENT + 100;
            UPDATE ZICCLOUDSYNCINGOBJECT SET Z_ENT = Z_ENT + 100"""
        )
    client = connect(toolsets="notes", notes_db=folder)
    assert len(titles(client, dated_by="created", during="2025")) == 6
    assert "| Header 1 |" in client.call("notes_read", id="special formatting")["text"]
