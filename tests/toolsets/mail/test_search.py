import plistlib
import shutil
import sqlite3
import unicodedata
from contextlib import closing

import pytest

from macwright.demo.messages.contacts_db import add_card
from tests.support import at, ids, without_privilege
from tests.toolsets.mail.conftest import ANN, ME


def test_words_match_every_field_and_may_be_spread_over_them(store, find):
    body = store.send("The dentists will see you")
    subject = store.send(subject="Re: Café opening")
    sender = store.send(sender="Zoë Quill <zq@fern.example>")
    copied = store.send(cc=["Yusuf Park <yp@example.org>"])
    attached = store.send("see enclosed", attachments={"Tax_return.pdf": ("application/pdf", b"x")})
    html = store.send("", html="<style>p{margin:0}</style><p>Ze<b>bra</b></p><p>cross&iuml;ng</p>")
    expected = {
        "dentist": body,
        '"re: CAFE"': subject,
        "zoe fern.example": sender,
        "yusuf": copied,
        "return enclosed ann": attached,
        '"zebra crossing"': html,
    }
    assert {words: find(words) for words in expected} == {words: [m.id] for words, m in expected.items()}
    assert find("margin") == find("entist") == find('"opening ann"') == []
    assert find("dentist OR cafe OR zebra -opening") == [html.id, body.id]


def test_a_hit_says_what_and_where_it_is(store, client):
    text = "Filler words. " * 40 + "The boiler is fixed. " + "More filler. " * 40
    mail = store.send(text, "Re: Heating", is_read=False, attachments={"bill.txt": ("text/plain", b"x")})
    page = client.call("mail_search", words="boiler")
    (hit,) = page["messages"]
    assert "The boiler is fixed." in hit["snippet"]
    assert len(hit.pop("snippet")) < 200
    assert hit == {
        "id": mail.id,
        "date": "2026-03-01T13:01:00+01:00",
        "sender": ANN,
        "to": [ME],
        "subject": "Re: Heating",
        "account": "Personal",
        "mailbox": "INBOX",
        "unread": True,
        "attachments": ["bill.txt"],
    }
    assert page["bodies_unseen"] == 0
    assert "untrusted" in page


@pytest.mark.parametrize("words", [None, "common"])
def test_filters(store, client, find, words):
    old = store.send("common", at=at(-60 * 24 * 40))
    unread = store.send("common", is_read=False)
    flagged = store.send("common", is_flagged=True, box=store.box("Projects/Café"))
    attached = store.send("common", attachments={"a.txt": ("text/plain", b"x")})
    assert find(words) == [attached.id, flagged.id, unread.id, old.id]
    assert find(words, unread=True) == [unread.id]
    assert find(words, flagged=True) == [flagged.id]
    assert find(words, has_attachment=True) == [attached.id]
    assert find(words, unread=True, flagged=True) == []
    for name in ("cafe", "Projects", "projects/CAFÉ", "Personal/Projects/Café"):
        assert find(words, mailbox=name) == [flagged.id]
    assert find(words, after="2026-03-01T13:02", before="2026-03-01T13:03") == [flagged.id, unread.id]
    page = client.call("mail_search", words=words, during="2026-01")
    assert ids(page) == [old.id]
    assert page["range"]["before"] == "2026-01-31T23:59:59+01:00"


def test_people_are_found_by_address_by_name_and_through_contacts(store, client, find, home):
    add_card(home, "Robin Example", "robin@example.com", relations={"Mother": "Elena Ruiz"}, is_me=True)
    add_card(home, "Elena Ruiz", "er1950@example.net", "(415) 555-0118")
    ann = store.send()
    anna = store.send(sender="Anna Berg <anna@shop.example>")
    mother = store.send(sender="ER1950@example.net")
    mine = store.send(sender=ME, to=["x@example.org"], cc=["Mum <er1950@example.net>"])
    for typed in (
        "ann",
        "Lee, Ann",
        "ANN@example.org",
        "Someone <ann@example.org>",
        "mailto:ann@example.org",
    ):
        assert find(sender=typed) == [ann.id], typed
    for typed in ("anna", "Ber", "shop.example", "@shop.example"):
        assert find(sender=typed) == [anna.id], typed
    for typed in ("Elena", "my mom", "elena ru", "+1 415 555 0118"):
        assert find(sender=typed) == [mother.id], typed
    assert find(to="Elena Ruiz") == find(sender="me") == [mine.id]
    page = client.call("mail_search", sender="Nobody")
    assert page["messages"] == []
    assert "No mail at all is from `Nobody`" in page["note"]


def test_several_people_may_be_named(store, find):
    ann, bob, _ = (
        store.plain("Hi", sender=sender).id
        for sender in ('"Lee, Ann" <a@one.example>', "Bob <b@two.example>", "Lee <c@three.example>")
    )
    for typed in ("a@one.example, b@two.example", "Lee, Ann OR bob", "Ann <a@one.example>; *@two.example;"):
        assert find(sender=typed) == [bob, ann]


def test_an_empty_result_says_that_an_operator_was_taken_as_text(store, client):
    store.plain("Hi")
    assert "`from:` was searched for as text" in client.call("mail_search", words="hi From:ann")["note"]
    assert "note" not in client.call("mail_search", words="tomorrow:")


def test_labels_are_mailboxes_and_copies_are_one_hit(store, client, find):
    all_mail, inbox, receipts = store.gmail("INBOX", "Receipts")
    labelled = store.send("tea", box=all_mail, labels=[receipts, inbox])
    archived = store.send("tea", box=all_mail)
    first = store.send("tea", "Both", message_id="<1@x>")
    second = store.send("tea", "Both", message_id="<1@x>", box=all_mail)
    hits = client.call("mail_search", words="tea")["messages"]
    assert [(hit["id"], hit["mailbox"], hit.get("also_in")) for hit in hits] == [
        (second.id, "[Gmail]/All Mail", ["Personal/INBOX"]),
        (archived.id, "[Gmail]/All Mail", None),
        (labelled.id, "INBOX", ["Receipts", "[Gmail]/All Mail"]),
    ]
    assert find(mailbox="Inbox") == [first.id, labelled.id]
    assert find(mailbox="receipts") == find(mailbox="inbox", account="robin@gmail.example") == [labelled.id]
    assert find(account="personal") == [first.id]


@pytest.mark.parametrize("words", [None, "tea"])
def test_paging_gives_each_message_once(store, client, words):
    expected = []
    for number in range(9):
        moment = at([5, 5, 5, -9000, 70, 5, 3000, -1, 2][number])
        mail = store.plain("tea", f"Number {number}", at=moment, message_id=f"<{number}@x>")
        store.plain("tea", f"Number {number}", at=at(-20_000), message_id=f"<{number}@x>")
        expected.append((moment, mail.id))
    undated = store.plain("tea")
    store.db.execute("UPDATE messages SET date_received = NULL WHERE ROWID = ?", [undated.id])
    found = []
    page = {"cursor": None}
    while "cursor" in page:
        page = client.call("mail_search", words=words, limit=2, cursor=page["cursor"])
        found += ids(page)
    assert found == [*(rowid for _, rowid in sorted(expected, reverse=True)), undated.id]
    assert client.error("mail_search", cursor="nonsense")["code"] == "invalid_argument"


def test_a_page_that_is_cut_to_fit_goes_on_where_it_stopped(store, client):
    expected = [store.plain("word " * 100).id for _ in range(12)][::-1]
    first = client.call("mail_search", max_chars=3000)
    rest = client.call("mail_search", cursor=first["cursor"])
    assert ids(first) + ids(rest) == expected


def test_a_message_is_found_through_the_copy_that_has_a_body(store, find, client):
    whole = store.send("walrus", "Same", message_id="<1@x>")
    empty = store.raw(None, "Same", message_id="<1@x>", box=store.box("Archive"))
    assert find("walrus") == [whole.id]
    assert client.call("mail_read", id=empty.id)["text"] == "walrus"


def test_junk_and_trash_are_left_out_unless_asked_for(store, client, find):
    cache = {"mboxes": {"Roskakori": {"IMAPMailboxAttributes": 0x10040}}}
    (store.inbox.folder.parent).mkdir()
    (store.inbox.folder.parent / ".mboxCache.plist").write_bytes(plistlib.dumps(cache))
    all_mail, spam = store.gmail("[Gmail]/Spam")
    kept = store.send("x", box=store.box("Projects/Trash"))
    junk = store.send("x", box=all_mail, labels=[spam])
    names = ("Deleted Messages", "Deleted Messages/Old", "Gelöschte Elemente", "Roskakori")
    trash = [store.send("x", box=store.box(name)).id for name in names][::-1]
    erased = store.send("x")
    store.db.execute("UPDATE messages SET deleted = 1 WHERE ROWID = ?", [erased.id])
    assert find("x") == find() == find(account="Personal") == [kept.id]
    assert find("x", include_deleted=True) == [*trash, junk.id, kept.id]
    assert find("x", mailbox="junk") == [junk.id]
    assert find(mailbox="Trash") == [*trash, kept.id]
    assert "include_deleted" in client.call("mail_search", words="absent")["note"]


def test_an_unknown_mailbox_or_account_lists_the_real_ones(store, client):
    store.box("Receipts")
    error = client.error("mail_search", mailbox="Reciepts")
    assert error["code"] == "not_found"
    assert error["remedy"] == "Did you mean `Receipts`? Choose from: INBOX, Receipts."
    assert "Personal" in client.error("mail_search", account="Work")["remedy"]


@pytest.mark.parametrize("entry", ["Google", "mail:robin@gmail.example", "google/medical", "Medical"])
def test_hidden_mail_is_not_shown_counted_named_or_indexed(store, connect, folders, entry):
    all_mail, medical = store.gmail("Medical")
    shown = store.send("results", "Results", message_id="<1@x>")
    store.send("results", "Results", message_id="<1@x>", box=all_mail, labels=[medical])
    secret = store.send("results xylophone", "Re: Results", box=all_mail, labels=[medical])
    store.raw(None, box=all_mail, labels=[medical])
    client = connect(toolsets="mail", hide=[entry])
    page = client.call("mail_search", words="results", include_deleted=True)
    assert ids(page) == [shown.id]
    assert page["bodies_unseen"] == 0
    assert client.error("mail_read", id=secret.id)["code"] == "not_found"
    said = [
        page,
        client.call("mail_read", id=shown.id, thread=True),
        client.error("mail_search", mailbox="?"),
    ]
    assert not any(word in str(said) for word in ("Medical", "Gmail]/All Mail'", "xylophone"))
    assert not any(b"xylophone" in file.read_bytes() for file in folders.cache.rglob("*.db"))


def test_someone_who_is_only_in_hidden_mail_seems_unknown(store, connect):
    store.plain("Hi", sender="Doctor <doctor@example.org>", box=store.box("Health"))
    store.plain("Hi")
    client = connect(toolsets="mail", hide=["Health"])
    assert "No mail at all is from `doctor`" in client.call("mail_search", sender="doctor")["note"]
    assert "note" not in client.call("mail_search", sender="ann", flagged=True)


def test_hide_is_not_skipped_when_the_accounts_names_cannot_be_read(store, connect, home):
    mail = store.send()
    (home / "Library/Accounts/Accounts4.sqlite").write_bytes(b"damaged" * 100)
    assert "`hide`" in connect(toolsets="mail", hide=["Personal"]).error("mail_search")["cause"]
    assert ids(connect(toolsets="mail").call("mail_search")) == [mail.id]


def test_an_account_is_named_from_the_signatures_map(store, client, home):
    shutil.rmtree(home / "Library/Accounts")
    store.send()
    assert client.call("mail_search")["messages"][0]["account"] == store.personal
    accounts = {store.personal: {"AccountURL": "imap://robin%40example.com@imap.example.com/"}}
    (store.folder / "V10/MailData/Signatures").mkdir()
    (store.folder / "V10/MailData/Signatures/AccountsMap.plist").write_bytes(plistlib.dumps(accounts))
    assert client.call("mail_search")["messages"][0]["account"] == "robin@example.com"


@pytest.mark.parametrize("below", ["", "V10", "V10/MailData", "V10/MailData/Envelope Index"])
def test_mail_dir_may_name_any_level_of_a_copy(store, connect, tmp_path, below):
    box = store.box("Café")
    mail = store.send("walrus", box=box)
    box.folder.rename(box.folder.with_name(unicodedata.normalize("NFD", box.folder.name)))
    (store.folder / "V9/MailData").mkdir(parents=True)
    (store.folder / "V9/MailData/Envelope Index").touch()
    shutil.copytree(store.folder, tmp_path / "copy")
    client = connect(toolsets="mail", mail_dir=tmp_path / "copy" / below)
    assert ids(client.call("mail_search", words="walrus")) == [mail.id]


def test_a_missing_or_foreign_store_is_explained(connect, tmp_path):
    error = connect(toolsets="mail").error("mail_search")
    assert error["code"] == "database_missing"
    assert "mail_dir" in error["remedy"]
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE messages (text)")
    client = connect(toolsets="mail", mail_dir=tmp_path / "other.db")
    assert client.error("mail_search")["code"] == "not_a_database"


def test_an_older_schema_is_read(store, find):
    mail = store.send("walrus")
    store.db.executescript(
        """DROP TABLE labels; DROP TABLE summaries; DROP TABLE message_global_data;
        DROP INDEX messages_global_message_id_mailbox_index; ALTER TABLE messages DROP global_message_id;
        ALTER TABLE messages DROP summary; ALTER TABLE mailboxes DROP source"""
    )
    assert find("walrus", mailbox="inbox") == [mail.id]


def test_mail_is_a_source_of_search_everything(store, client):
    mail = store.send("The lease is signed", "Flat")
    store.send("The lease", sender="Bob <bob@example.org>")
    store.raw(None)
    found = client.call("search_everything", words="lease", person="Ann")
    (result,) = found["results"]
    assert (result["source"], result["id"], result["place"]) == ("mail", mail.id, "Personal/INBOX")
    assert "1 not downloaded" in found["searched"][0]["not_seen"]


def test_a_store_that_may_not_be_read_names_the_permission(store, run):
    store.folder.chmod(0)
    try:
        refused = run("mail", "search", prefix=without_privilege(), status=1)
    finally:
        store.folder.chmod(0o700)
    assert "Full Disk Access" in refused.stderr
