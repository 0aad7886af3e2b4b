"""Every place that a Messages database can come from, and every schema that it can have."""

import hashlib
import json
import plistlib
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from macwright.demo.messages.chat_db import ChatWriter
from macwright.demo.messages.schemas import YEARS, schema_of
from tests.support import ANN, BOB, at, outside_data, texts, without_privilege

APPLE_EPOCH = 978_307_200  # The start of 2001, in Unix time.


def findings(client):
    return {found["subject"]: found["detail"] for found in client.call("doctor")["toolsets"][0]["findings"]}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def use_every_tool(client, writer):
    ann = writer.chat(ANN)
    cursor = client.call("messages_wait", timeout=0)["cursor"]
    first = writer.say(ann, "first", at=at(0), is_read=0)
    writer.say(writer.chat(ANN, BOB, name="Trip"), "second", BOB, at(1))
    attachment_id = writer.attach(writer.say(ann, "third", "me", at(2)), "a.txt", b"file")

    assert [(chat["name"], chat["unread"]) for chat in client.call("messages_list_chats")["chats"]] == [
        (ANN, 1),
        ("Trip", 0),
    ]
    assert texts(client.call("messages_read_chat", chat=ANN, include_deleted=True)) == ["first", "third"]
    assert texts(client.call("messages_read_chat", around_id=first.id)) == ["first", "third"]
    assert texts(client.call("messages_search", query="IR")) == ["third", "first"]
    assert texts(client.call("messages_search", after="2026-03-01T13:01", sender=BOB)) == ["second"]
    assert client.call("messages_get", message_id=first.id)["message"]["date"] == "2026-03-01T13:00:00+01:00"
    assert client.call("messages_get_attachment", attachment_id=attachment_id)["text"] == "file"
    assert texts(client.call("messages_wait", cursor=cursor)) == ["first", "second", "third"]
    assert client.call("messages_stats")["newest_message"] == "2026-03-01T13:02:00+01:00"


@pytest.mark.parametrize("year", YEARS)
def test_every_years_schema_is_served(home, connect, year):
    with closing(ChatWriter(home / "copy/chat.db", schema_of(year))) as writer:
        client = connect(messages_db=writer.path)
        use_every_tool(client, writer)
    report = findings(client)
    assert ("edits and unsends" in report["schema has"]) == (year >= 2022)
    assert ("tapbacks, link" in report.get("schema lacks", "")) == (year < 2018)


@pytest.mark.parametrize("name", ["schema.sql", "schemas/monterey.sql", "schemas/ventura.sql"])
def test_apples_own_schemas_are_served(home, connect, name):
    schema = outside_data(f"messages/{name}").read_text()
    # The triggers call functions that only Apple's SQLite has.
    schema = re.sub(r"(?is)CREATE TRIGGER.*?\bEND;|CREATE TABLE sqlite_\w+\(.*?\);", "", schema)
    with closing(ChatWriter(home / "copy/chat.db", schema + "\nSELECT 1")) as writer:
        use_every_tool(connect(messages_db=writer.path), writer)


def test_a_database_that_messages_wrote(home, connect):
    client = connect(messages_db=shutil.copyfile(outside_data("messages/test.db"), home / "real.db"))
    messages = client.call("messages_search", after="2001-01-02")["messages"]
    assert len(messages) == client.call("messages_stats")["total_messages"] == 2
    assert not any("damaged" in message for message in messages)
    with_text = next(message for message in messages if "text" in message)
    assert with_text in client.call("messages_search", query=with_text["text"].upper())["messages"]


def test_dates_in_seconds_and_nanoseconds_sort_together(chats, client):
    ann = chats.chat(ANN)
    chats.say(ann, "second", at=at(1))
    for text, minute in (("third", 2), ("first", 0)):
        chats.say(ann, text, date=int(at(minute).timestamp()) - APPLE_EPOCH)
    assert texts(client.call("messages_read_chat", chat=ANN)) == ["first", "second", "third"]
    assert texts(client.call("messages_search", chat=ANN)) == ["third", "second", "first"]
    assert client.call("messages_list_chats")["chats"][0]["last_message"]["preview"] == "third"


def test_a_system_upgrade_under_a_running_server(chats, home, connect):
    with closing(ChatWriter(home / "old.db", schema_of(2020))) as writer:
        client = connect(messages_db=writer.path)
        message = writer.say(writer.chat(ANN), "before")
        assert texts(client.call("messages_search", query="before")) == ["before"]
        writer.db.execute("ALTER TABLE message ADD date_edited INTEGER")
        writer.update(message, date_edited=1)
        assert client.call("messages_get", message_id=message.id)["message"]["edited"]


def test_the_live_database_is_read_with_its_wal_and_never_written_or_locked(chats, client):
    chats.db.execute("PRAGMA busy_timeout = 0")
    chats.say(chats.chat(ANN), "only in the WAL")
    before = {
        path: content for path, content in contents(chats.path.parent).items() if path.suffix != ".db-shm"
    }
    assert b"only in the WAL" not in before[chats.path]

    assert texts(client.call("messages_search", query="wal")) == ["only in the WAL"]

    assert all(path.read_bytes() == content for path, content in before.items())
    is_busy, *_ = chats.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    assert not is_busy


def test_a_copy_in_a_read_only_folder_is_read_from_a_snapshot_that_is_then_removed(chats, home, folders, run):
    chats.say(chats.chat(ANN), "only in the WAL")
    copy = shutil.copytree(chats.path.parent, home / "read only #1?", ignore=shutil.ignore_patterns("*-shm"))
    copy.chmod(0o555)
    try:
        found = run("messages", "search", "wal", "--db", copy, prefix=without_privilege())
        report = run("doctor", "--db", copy, prefix=without_privilege())
    finally:
        copy.chmod(0o755)
    assert "only in the WAL" in found.stdout
    assert "private copy" in report.stdout
    assert list((folders.cache / "messages/snapshots").iterdir()) == []


def test_no_access_a_missing_file_and_no_database_are_three_different_errors(chats, home, connect, run):
    def error_without_privilege():
        ended = run("call", "messages_stats", "--db", chats.path, status=1, prefix=without_privilege())
        return json.loads(ended.stdout)

    chats.path.parent.chmod(0)
    try:
        closed_folder = error_without_privilege()
    finally:
        chats.path.parent.chmod(0o700)
    chats.path.chmod(0)
    closed_file = error_without_privilege()
    missing = connect(messages_db=home / "absent.db").error("messages_stats")
    (home / "notes.txt").write_text("not a database, but long enough to be mistaken for one" * 10)
    text_file = connect(messages_db=home / "notes.txt").error("messages_stats")

    assert closed_folder["code"] == closed_file["code"] == "permission_denied"
    assert missing["code"] == "database_missing"
    assert text_file["code"] == "not_a_database"
    assert "Privacy & Security > Full Disk Access" in closed_folder["remedy"]
    assert "reopen" in closed_folder["remedy"]


def test_an_empty_file_another_database_and_an_empty_folder_are_refused(home, connect):
    (home / "empty.db").touch()
    (home / "folder").mkdir()
    with closing(sqlite3.connect(home / "other.db")) as other:
        other.execute("CREATE TABLE notes (text)")
    codes = [
        connect(messages_db=home / name).error("messages_stats")["code"]
        for name in ("empty.db", "other.db", "folder")
    ]
    assert codes == ["not_a_database", "not_a_database", "database_missing"]


def test_a_copy_that_was_cut_short_is_called_damaged(chats, home, connect):
    ann = chats.chat(ANN)
    for _ in range(300):
        chats.say(ann, "x" * 1000)
    chats.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    (home / "cut.db").write_bytes(chats.path.read_bytes()[:200_000])
    error = connect(messages_db=home / "cut.db").error("messages_search", query="x")
    assert error["code"] == "database_damaged"


def test_a_database_that_appears_later_needs_no_restart(home, connect):
    client = connect(messages_db=home / "later.db")
    assert client.error("messages_stats")["code"] == "database_missing"
    assert not client.call("doctor")["ok"]
    ChatWriter(home / "later.db").close()
    assert client.call("doctor")["ok"]


@pytest.mark.parametrize("is_flat", [False, True])
def test_an_iphone_backup_is_read_and_never_written(home, connect, is_flat):
    backup = home / "backup"

    def stored(name):
        digest = hashlib.sha1(name.encode()).hexdigest()
        path = backup / ("" if is_flat else digest[:2]) / digest
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    with closing(ChatWriter(stored("HomeDomain-Library/SMS/sms.db"))) as writer:
        message = writer.say(writer.chat(ANN), "from the phone")
        attachment_id = writer.attach(message, "a.txt", None, filename="~/Library/SMS/Attachments/0a/a.txt")
    stored("MediaDomain-Library/SMS/Attachments/0a/a.txt").write_text("file")
    with closing(sqlite3.connect(stored("HomeDomain-Library/AddressBook/AddressBook.sqlitedb"))) as book:
        book.executescript("""
            CREATE TABLE ABPerson (First, Last, Organization);
            INSERT INTO ABPerson VALUES ('Ann', 'Lee', NULL);
            CREATE TABLE ABMultiValue (record_id, property, value);
            INSERT INTO ABMultiValue VALUES (1, 3, '(415) 555-0101');""")
    before = contents(backup)
    client = connect(messages_db=backup, outward="allow")

    assert texts(client.call("messages_search", sender="Ann Lee")) == ["from the phone"]
    assert client.call("messages_get_attachment", attachment_id=attachment_id)["text"] == "file"
    assert client.error("messages_send", chat="Ann", body="hi", confirm=True)["code"] == "unsupported"
    assert contents(backup) == before

    (backup / "Manifest.plist").write_bytes(plistlib.dumps({"IsEncrypted": True}))
    assert client.error("messages_stats")["code"] == "encrypted_backup"
