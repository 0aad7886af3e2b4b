"""The index must never change an answer, whatever happens to it or to the database."""

import os
import random
import shutil
import signal
import subprocess
import unicodedata
from contextlib import closing, contextmanager

import pytest

from macwright.demo.messages.blobs import attributed_body
from macwright.demo.messages.chat_db import ChatWriter
from tests.support import ANN, BOB, MACWRIGHT, at, eventually, ids, texts

LETTERS = ["a", "A", "b", " ", "%", "é", "e\u0301", "É", "ß", "ss", "北", "京", "😀"]
ROWID_GAP = 5_000  # More than a segment, so that a few rows make many segments.


@contextmanager
def one_transaction(chats):
    """Write many rows at once. A commit for each would take most of a test's time."""
    with chats.db:
        chats.db.execute("BEGIN")
        yield


def scatter(chats, count, text="hay"):
    """Write messages whose ROWIDs are so far apart that each is in a segment of its own."""
    ann = chats.chat(ANN)
    with one_transaction(chats):
        return [chats.say(ann, f"{text} {n}", at=at(n), ROWID=(n + 1) * ROWID_GAP) for n in range(count)]


def index_files(folders):
    return [path for path in folders.cache.glob("messages/indexes/*/*") if path.is_file()]


class Model:
    """A history that changes at random, beside a plain list that is searched the naive way."""

    def __init__(self, chats, rng):
        self.chats = chats
        self.rng = rng
        self.conversations = [chats.chat(ANN), chats.chat(BOB)]
        self.rows = {}
        self.last_rowid = 0

    def random_text(self, max_length):
        return "".join(self.rng.choices(LETTERS, k=self.rng.randint(1, max_length)))

    def add_messages(self):
        for _ in range(self.rng.choice([1, 1, 30])):
            self.last_rowid += self.rng.choice([1, 1, 1, 1, 1, 700])
            # Some rows are long enough to spill into overflow pages.
            text = "." * self.rng.choice([0, 0, 0, 0, 9000]) + self.random_text(8)
            by = self.rng.choice([None, "me"])
            when = at(self.rng.randrange(200))
            message = self.chats.say(
                self.rng.choice(self.conversations), text, by, when, ROWID=self.last_rowid
            )
            self.rows[message.id] = {"message": message, "text": text, "mine": by == "me", "deleted": False}

    def change_message(self):
        row = self.rng.choice(list(self.rows.values()))
        message = row["message"]
        match self.rng.choice(["edit", "overwrite", "overwrite", "unsend", "delete", "purge"]):
            case "edit":
                row["text"] = self.random_text(8)
                self.chats.edit(message, row["text"])
            case "overwrite" if row["text"]:  # The same size, which SQLite does in place.
                old = self.chats.db.execute(
                    "SELECT attributedBody FROM message WHERE ROWID = ?", [message.id]
                )
                new = row["text"].replace("b", "\0").replace("%", "b").replace("\0", "%")
                body = old.fetchone()[0].replace(row["text"].encode() + b"\x86", new.encode() + b"\x86", 1)
                self.chats.update(message, attributedBody=body)
                row["text"] = new
            case "unsend":
                row["text"] = ""
                self.chats.unsend(message)
            case "delete":
                row["deleted"] = True
                self.chats.delete(message)
            case "purge" if len(self.rows) > 1:
                self.chats.db.execute("DELETE FROM message WHERE ROWID = ?", [message.id])
                del self.rows[message.id]

    def checkpoint_or_vacuum(self):
        modes = (f"PRAGMA wal_checkpoint({mode})" for mode in ("PASSIVE", "RESTART", "TRUNCATE"))
        self.chats.db.execute(self.rng.choice([*modes, "VACUUM"])).fetchall()

    def search(self, query, chat_id=None, from_me=None, include_deleted=False):
        def fold(text):
            return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())

        hits = [
            row["message"]
            for row in self.rows.values()
            if fold(query) in fold(row["text"])
            and chat_id in (None, row["message"].chat.id)
            and from_me in (None, row["mine"])
            and (include_deleted or not row["deleted"])
        ]
        return [hit.id for hit in sorted(hits, key=lambda hit: (hit.date, hit.id), reverse=True)]


@pytest.mark.parametrize("seed", range(6))
def test_search_equals_a_naive_scan_through_random_changes(chats, connect, seed):
    rng = random.Random(seed)
    model = Model(chats, rng)
    servers = [connect(), connect()]
    model.add_messages()
    for _ in range(60):
        steps = [model.add_messages, model.change_message, model.checkpoint_or_vacuum]
        for step in rng.choices(steps, weights=[2, 8, 1], k=rng.randint(1, 4)):
            step()
        if rng.random() < 0.1:
            servers[0] = connect()  # Starts from what is on disk.
        arguments = {
            "query": model.random_text(2).strip() or "b",
            "chat_id": rng.choice([None, None, 1, 2]),
            "from_me": rng.choice([None, None, True, False]),
            "include_deleted": rng.random() < 0.3,
        }
        result = rng.choice(servers).call("messages_search", **arguments, limit=1000, max_chars=10**7)
        assert ids(result) == model.search(**arguments)
        counted = rng.choice(servers).call("messages_search", **arguments, limit=1)
        uncounted = len(result["messages"]) - counted["total"]
        assert uncounted == 0 or (uncounted > 0 and counted["total_is_lower_bound"])


def test_a_change_that_touches_only_a_long_rows_overflow_page(chats, client):
    long = chats.say(None, "." * 9000 + "before", ROWID=ROWID_GAP)
    for number in range(200):
        chats.say(None, "hay", ROWID=2 * ROWID_GAP + number)
    for _ in range(2):  # So that the frames which wrote the row are behind the index's WAL position.
        chats.say(None, "hay")
        client.call("messages_refresh_index")
    chats.update(long, attributedBody=attributed_body("." * 9000 + "needle"))
    assert ids(client.call("messages_search", query="needle")) == [long.id]


def test_one_edit_does_not_rescan_the_history(chats, client, connect):
    ann = chats.chat(ANN)
    with one_transaction(chats):
        messages = [chats.say(ann, f"hay {n}", at=at(n)) for n in range(12_000)]
    chats.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    chats.say(ann, "hay")
    assert client.call("messages_refresh_index")["added"] == 12_001
    assert client.call("messages_refresh_index")["scanned"] == 0
    chats.edit(messages[5000], "needle")
    assert client.call("messages_refresh_index")["scanned"] < 8_000
    assert texts(client.call("messages_search", query="needle")) == ["needle"]

    chats.edit(messages[3000], "thimble")
    chats.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    next_process = connect()
    assert next_process.call("messages_refresh_index")["scanned"] < 9_000
    assert texts(next_process.call("messages_search", query="thimble")) == ["thimble"]


def test_a_purged_row_far_from_the_others_on_its_page_is_forgotten(chats, client, folders):
    chats.say(None, "." * 2000, ROWID=1)
    secret = chats.say(None, "secret", ROWID=ROWID_GAP)
    chats.say(None, "." * 3000, ROWID=ROWID_GAP + 1)  # Too long to share their page.
    chats.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    client.call("messages_refresh_index")
    chats.db.execute("DELETE FROM message WHERE ROWID = ?", [secret.id])
    assert client.call("messages_refresh_index")["indexed_messages"] == 2
    assert not any(b"secret" in path.read_bytes() for path in index_files(folders))


@pytest.mark.parametrize(
    "damage", [os.remove, lambda path: os.truncate(path, 9), lambda path: path.write_bytes(b"x" * 99)]
)
@pytest.mark.parametrize("spare_contents", [False, True])
def test_a_damaged_index_is_made_again(chats, connect, folders, damage, spare_contents):
    scatter(chats, 3)
    connect().call("messages_refresh_index")
    for path in index_files(folders):
        if not (spare_contents and path.name == "contents"):
            damage(path)
    assert texts(connect().call("messages_search", query="hay")) == ["hay 2", "hay 1", "hay 0"]


def test_the_index_follows_another_database_put_in_the_same_place(home, connect):
    for name in ("first", "second", "third"):
        with closing(ChatWriter(home / name)) as writer:
            scatter(writer, 1, name)
    client = connect(messages_db=home / "first")
    assert texts(client.call("messages_search", query="0")) == ["first 0"]
    shutil.copyfile(home / "second", home / "first")
    assert texts(client.call("messages_search", query="second")) == ["second 0"]
    (home / "third").replace(home / "first")
    assert texts(client.call("messages_search", query="third")) == ["third 0"]


def test_the_index_is_private_and_forgets_what_was_unsent(chats, client, folders):
    secret, _ = scatter(chats, 2, "secret")
    client.call("messages_refresh_index")
    assert any(b"secret 0" in path.read_bytes() for path in index_files(folders))
    chats.unsend(secret)
    client.call("messages_refresh_index")
    assert not any(b"secret 0" in path.read_bytes() for path in index_files(folders))
    assert {path.stat().st_mode & 0o777 for path in folders.cache.rglob("*")} == {0o600, 0o700}


def test_search_works_where_the_index_cannot_be_saved(chats, client, folders):
    scatter(chats, 1)
    folders.config.mkdir()
    folders.cache.write_text("a file is in the way")
    assert texts(client.call("messages_search", query="hay")) == ["hay 0"]


def test_a_build_survives_a_kill_and_two_builders_at_once(chats, folders, client):
    scatter(chats, 1500)
    command = [MACWRIGHT, "messages", "search", "hay 1499", "--db", chats.path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as killed:
        eventually(lambda: len(index_files(folders)) > 20)
        killed.kill()
    assert killed.returncode == -signal.SIGKILL
    assert len(index_files(folders)) < 1500

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as other_builder:
        assert client.call("messages_refresh_index")["indexed_messages"] == 1500
        assert "hay 1499" in other_builder.stdout.read()
    assert len(client.call("messages_search", query="hay 1", limit=1000, max_chars=10**6)["messages"]) == 611


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_indexing_reports_progress(chats, connect, mode):
    scatter(chats, 1500)
    reports = []

    async def record(done, total, doing):
        reports.append((done, total, doing))

    connect(mode=mode).start("messages_search", {"query": "hay"}, progress_callback=record).result(60)
    assert eventually(lambda: reports)[0][1:] == (1500, "Indexing messages")
    assert [done for done, *_ in reports] == sorted({done for done, *_ in reports})
