import shutil
import sqlite3
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise

import pytest
from filelock import FileLock
from hypothesis import example, given, settings
from hypothesis import strategies as st

from macwright.appdata.words.folding import fold
from macwright.appdata.words.query import parse_words
from macwright.core.context import CallContext
from macwright.demo.mail.writer import write_emlx
from macwright.toolsets.mail.index import backlog as backlog_module
from macwright.toolsets.mail.index import index as index_module
from macwright.toolsets.mail.index.candidates import Scope
from macwright.toolsets.mail.index.documents import Job, make_document
from macwright.toolsets.mail.index.storage import Storage
from macwright.toolsets.mail.index.tokens import fts_query, tokenize
from macwright.toolsets.mail.store.selection import NEWEST
from tests.support import MACWRIGHT, at, eventually, ids

PIECES = [
    *"a b ab ba é ß SS 1 12 ก ไ ่ 北 京 の ｶ ﾞ 한 글 я ह ि ا 😀 € ’ — 。 + # - . : ) _ @ * OR".split(),  # noqa: SIM905
    *[" ", " ", " ", '"', "\n", "\xa0", "\u3000", "\u200b", "\u0301", "\x7f", "\x85"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@st.composite
def texts_and_words(draw):
    """Words are mostly cut from the texts, or few would match."""
    chosen = draw(st.lists(texts, min_size=1, max_size=4))
    terms = []
    for _ in range(draw(st.integers(1, 3))):
        text = draw(st.sampled_from(chosen) | texts)
        start = draw(st.integers(0, len(text)))
        form = draw(st.sampled_from(["{}", "{}", '"{}"', "-{}", '-"{}"', "OR {}"]))
        terms.append(form.format(text[start : start + draw(st.integers(1, 6))]))
    return chosen, " ".join(terms)


@pytest.fixture
def storage(tmp_path):
    with closing(Storage(tmp_path, tmp_path)) as storage:
        yield storage


def candidates(texts, words):
    """The texts that FTS5 proposes."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(
            "CREATE VIRTUAL TABLE t USING fts5 (tokens, text UNINDEXED, detail = none, tokenize = ascii)"
        )
        db.executemany("INSERT INTO t VALUES (?, ?)", [(tokenize(fold(text)), text) for text in texts])
        query = fts_query(words)
        return [text for (text,) in db.execute("SELECT text FROM t (?)", [query])] if query else texts


@settings(max_examples=400)
@given(texts_and_words())
@example((["a北京b", "北京", "京"], "京b"))
@example((["北北北a", "北 北", "北北 北"], '"北北 北"'))
def test_the_tokens_miss_nothing_that_words_matches(case):
    texts, typed = case
    words = parse_words(typed)
    assert set(filter(words.matches, texts)) <= set(candidates(texts, words))


@pytest.mark.parametrize(
    ("typed", "near_miss"),
    [
        ("dentist", "residentist"),
        ("北京", "京北"),
        ("c++", "cat"),
        ("😀", "😁"),
        ("a -b", "a bc"),
        ("ไก่", "ก่ไ"),
    ],
)
def test_the_tokens_alone_rule_out_a_near_miss(typed, near_miss):
    assert candidates([near_miss], parse_words(typed)) == []


@settings(max_examples=25)
@given(st.lists(texts_and_words(), min_size=4, max_size=4))
def test_the_index_finds_exactly_what_words_matches(storage, cases):
    storage.discard()
    jobs = [Job(number, number, 1, (), texts, "") for number, (texts, _) in enumerate(cases)]
    storage.put(list(map(make_document, jobs)))
    for words in (parse_words(typed) for _, typed in cases):
        found = storage.search(0, words, Scope(NEWEST, 0, None), 10, CallContext())
        assert [each.id for each in found] == [
            job.id for job in jobs[::-1] if words.matches(*job.header_texts)
        ]


def index_file(folders):
    (file,) = folders.cache.rglob("*.db")
    return file


def test_it_is_right_on_the_next_call_after_mail_arrives_moves_or_goes(store, client, find, folders):
    first = store.send("walrus xylophone")
    assert find("walrus") == [first.id]
    older = store.send("walrus", at=at(-5000))
    assert find("walrus") == [first.id, older.id]

    archive = store.box("Archive")
    shutil.copytree(store.inbox.folder, archive.folder)
    older.path.unlink()
    store.db.execute("UPDATE messages SET mailbox = ?, read = 0 WHERE ROWID = ?", [archive.id, older.id])
    (hit,) = client.call("mail_search", words="walrus", mailbox="Archive", unread=True)["messages"]
    assert hit["snippet"] == "walrus"

    assert b"xylophone" in index_file(folders).read_bytes()
    store.remove(first)
    newest = store.send("walrus")
    assert find("walrus") == [newest.id, older.id]
    assert b"xylophone" not in index_file(folders).read_bytes()


def test_rows_that_are_renumbered_are_indexed_again(store, find):
    one = store.plain("walrus")
    other = store.plain("badger")
    assert find("walrus") == [one.id]
    for old, new in ((one.id, 9), (other.id, one.id), (9, other.id)):
        store.db.execute("UPDATE messages SET ROWID = ? WHERE ROWID = ?", [new, old])
    contents = one.path.read_bytes()
    one.path.write_bytes(other.path.read_bytes())
    other.path.write_bytes(contents)
    assert find("walrus") == [other.id]


def test_bodies_that_cannot_be_seen_are_counted_until_they_can(store, client, find):
    absent = store.raw(None, "walrus", preview="Mail's own preview")
    headers_only = store.raw("Subject: x\n\n", "walrus", is_partial=True)
    damaged = store.plain("x", "walrus")
    damaged.path.write_bytes(b"\0\xff" * 50)
    store.raw("Content-Type: application/pkcs7-mime\n\nMIIB", "walrus", box=store.box("Other"))
    page = client.call("mail_search", words="walrus")
    assert [hit["body"] for hit in page["messages"]] == ["encrypted", "damaged", *["not_downloaded"] * 2]
    assert page["bodies_unseen"] == client.call("mail_search")["bodies_unseen"] == 4
    assert "2 not downloaded" in page["note"]
    assert client.call("mail_search", words="badger", mailbox="Other")["bodies_unseen"] == 1
    assert find("preview") == [absent.id]

    for mail in (absent, headers_only, damaged):
        write_emlx(mail.path, b"Subject: x\n\nbadger", store.envelope())
    page = client.call("mail_search", words="badger")
    assert ids(page) == [damaged.id, headers_only.id, absent.id]
    assert page["bodies_unseen"] == 1


@pytest.mark.parametrize("harm", ["delete", "overwrite", "empty", "truncate", "spoil a text"])
def test_the_index_is_private_and_disposable(store, find, folders, harm):
    mail = store.send("walrus")
    assert find("walrus") == [mail.id]
    file = index_file(folders)
    with closing(sqlite3.connect(file, timeout=0)) as other:
        other.execute("BEGIN EXCLUSIVE")  # No lock is held between calls.
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(file.parent.stat().st_mode) == 0o700
    if harm == "delete":
        shutil.rmtree(folders.cache)
    elif harm == "spoil a text":
        with closing(sqlite3.connect(file)) as db, db:
            db.execute("UPDATE texts SET packed = x'00'")
    else:
        file.write_bytes(
            {"overwrite": b"junk" * 10_000, "empty": b"", "truncate": file.read_bytes()[:40_000]}[harm]
        )
    assert find("walrus") == [mail.id]


def test_with_no_room_for_an_index_the_headers_are_still_searched(store, client, folders):
    by_subject = store.send(subject="Re: Wálrus")
    by_sender = store.send(sender="Walrus <w@example.org>")
    by_recipient = store.send(cc=["walrus@example.org"])
    by_attachment = store.send(attachments={"walrus.txt": ("text/plain", b"x")})
    by_preview = store.send(preview="A walrus")
    store.send("walrus", "Seawalrus")
    folders.cache.mkdir(parents=True)
    (folders.cache / "mail").touch()
    page = client.call("mail_search", words="walrus")
    assert ids(page) == [each.id for each in (by_preview, by_attachment, by_recipient, by_sender, by_subject)]
    assert page["bodies_unseen"] == 6
    assert "cannot be used" in page["note"]
    assert ids(client.call("mail_search", words='"re: walrus" OR 北京 -zebra')) == [by_subject.id]


@pytest.fixture
def backlog(store, monkeypatch):
    """More mail than a call indexes by itself. The oldest is the only one with a walrus in its subject."""
    monkeypatch.setattr(index_module, "_MOST_WITHIN_A_CALL", 20)
    monkeypatch.setattr(index_module, "_BATCH", 10)
    monkeypatch.setattr(backlog_module, "_ROWS_PER_STEP", 7)
    return [store.plain("walrus", "Other" if number else "Walrus").id for number in range(60)][::-1]


def test_a_search_answers_from_the_headers_and_the_newest_bodies_meanwhile(store, client, backlog, folders):
    client.call("mail_search", words="walrus", wait_for_index=True)
    file = index_file(folders)
    file.unlink()
    with FileLock(file.with_suffix(".lock")):  # As if another server were building it, slowly.
        page = client.call("mail_search", words="walrus")
        assert ids(page) == [*backlog[:10], backlog[-1]]
        assert page["bodies_unseen"] == 50
        assert "wait_for_index" in page["note"]
        arrived = store.plain("badger")
        assert ids(client.call("mail_search", words="badger")) == [arrived.id]
    page = client.call("mail_search", words="walrus", limit=100, wait_for_index=True)
    assert ids(page) == backlog
    assert page["bodies_unseen"] == 0


def test_two_servers_share_one_index(connect, backlog, folders):
    def search(client):
        return ids(client.call("mail_search", words="walrus", limit=100, wait_for_index=True))

    with ThreadPoolExecutor() as threads:
        assert (
            list(threads.map(search, [connect(toolsets="mail"), connect(toolsets="mail")])) == [backlog] * 2
        )
    with closing(sqlite3.connect(index_file(folders))) as db:
        assert db.execute("SELECT count(*) FROM texts").fetchone() == (60,)


def test_a_kill_during_the_first_build_loses_nothing(store, client, folders):
    store.db.execute("BEGIN")
    oldest = store.plain("walrus")
    for _ in range(2_100):
        store.raw(None, "Other")
    store.db.execute("COMMIT")
    arguments = ["call", "mail_search", '{"words": "walrus", "wait_for_index": true}', "--toolsets", "mail"]
    with subprocess.Popen([MACWRIGHT, *arguments], stdout=subprocess.DEVNULL) as command:
        eventually(lambda: any(folders.cache.rglob("*.lock")))
        eventually(lambda: any(folders.cache.rglob("*-journal")) or command.poll() is not None)
        command.kill()
    page = client.call("mail_search", words="walrus", wait_for_index=True)
    assert ids(page) == [oldest.id]
    assert page["note"].endswith(": 2,100 not downloaded.")


def test_a_common_word_is_found_in_order_across_the_scanned_days_and_the_rest(storage):
    texts = [text for number in range(700) for text in ("the", "other", f"there{number}")]
    jobs = [Job(number, number * 40_000, 1, (), [text], "") for number, text in enumerate(texts)]
    storage.put(list(map(make_document, jobs)))

    def search(allowed):
        found = storage.search(0, parse_words("the"), Scope(NEWEST, 0, allowed), 2, CallContext())
        return [each.id for each in found]

    assert search(None) == [2099, 2097]
    for newer, older in pairwise(number for number in range(2099, 2080, -1) if texts[number] != "other"):
        assert search({newer, older, 5}) == [newer, older]


def test_a_token_of_any_length_is_found_by_its_start(storage):
    storage.put([make_document(Job(1, 1, 1, (), ["z" + "я" * 40_000], ""))])
    assert len(storage.search(0, parse_words("zя"), Scope(NEWEST, 0, None), 2, CallContext())) == 1
