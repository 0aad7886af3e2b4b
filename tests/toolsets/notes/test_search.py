"""`notes_search`, and Notes in `search_everything`, `doctor` and the tips."""

import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from macwright.app import App, settings_model
from macwright.appdata.words.folding import fold
from macwright.appdata.words.query import parse_words
from macwright.core.context import CallContext
from macwright.demo.notes.blobs import Run, document, styled_text
from macwright.environment import Environment
from macwright.toolsets.notes.matching import matching_notes
from tests.support import at
from tests.toolsets.notes.conftest import titles


def findings(client):
    [report] = [each for each in client.call("doctor")["toolsets"] if each["name"] == "notes"]
    return {finding.get("key"): finding["detail"] for finding in report["findings"]}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("CREME brul", ["Desserts"]),
        ("eggs desserts", ["Desserts"]),
        ("ggs", []),
        ('"six eggs"', ["Desserts"]),
        ('"eggs six"', []),
        ("eggs -sugar", ["Shopping"]),
        ("sugar OR 茶叶", ["Shopping", "Desserts"]),
        ("mom's", ["Desserts"]),
        ("'; DROP TABLE % (", []),
        (" ", ["Shopping", "Desserts"]),
    ],
)
def test_words(client, store, folder, words, expected):
    store.note(folder, "Desserts", "Mom’s crème brûlée: six eggs, sugar", at=at(0))
    store.note(folder, "Shopping", "eggs 和茶叶", at=at(1))
    assert titles(client, words=words) == expected


@pytest.mark.parametrize(
    "words",
    ["#travel", "travel", "lisbon", "airline.example", "boarding", "seat 14c", "hostel", "beds.example"],
)
def test_all_that_a_note_holds_is_searched_and_shown_in_the_snippet(client, store, folder, words):
    store.note(folder, "Other", "Nothing")
    store.note(
        folder,
        "Trip",
        Run("Flights", link="https://airline.example/booking"),
        " ",
        store.tag("travel"),
        store.table(["City"], ["Lisbon"]),
        store.file("Boarding pass.png", "public.png", b"", ZOCRSUMMARY="Seat 14C"),
        store.attachment("public.url", ZTITLE="A hostel", ZURLSTRING="https://beds.example"),
    )
    [found] = client.call("notes_search", words=words)["notes"]
    assert words in found["snippet"].lower()


def test_a_tag_that_was_removed_from_the_text_no_longer_counts(client, store, folder):
    note = store.note(folder, "Trip", store.tag("travel"))
    assert titles(client, words="travel") == ["Trip"]
    store.set_body(note, document(styled_text([Run("Trip")])))
    assert titles(client, words="travel") == []


def test_each_change_shows_on_the_next_call(client, store, folder):
    tag = store.tag("old")
    note = store.note(folder, "One", tag)
    assert titles(client, words="#old") == ["One"]
    store.db.execute("UPDATE ZICCLOUDSYNCINGOBJECT SET ZALTTEXT = '#new' WHERE ZALTTEXT = '#old'")
    store.note(folder, "Two", "#new")
    assert titles(client, words="#new") == ["Two", "One"]
    store.update(note, ZISPASSWORDPROTECTED=1)
    assert titles(client, words="#new") == ["Two"]
    store.update(note, ZISPASSWORDPROTECTED=0, ZMARKEDFORDELETION=1)
    assert titles(client) == ["Two"]


def test_rows_that_the_app_does_not_show_are_left_out(client, store, folder):
    store.note(folder, "Untitled", ZTITLE1=None)
    store.note(folder, "In no folder", ZFOLDER=None)
    assert titles(client, include_deleted=True) == []


def test_a_folder_is_found_by_name_path_or_account_with_all_inside_it(client, store, folder):
    work = store.folder("💼 Work")
    store.note(folder, "Loose", at=at(0))
    store.note(work, "Top", at=at(1))
    store.note(store.folder("Café", ZPARENT=work), "Deep", at=at(2))
    store.note(store.folder("Notes", account="On My Mac"), "Local", at=at(3))
    assert titles(client, folder="work") == ["Deep", "Top"]
    assert titles(client, folder=" CAFE ") == titles(client, folder="iCloud/💼 Work/Café") == ["Deep"]
    assert titles(client, folder="on my mac") == ["Local"]
    page = client.call("notes_search", folder="Notes")
    assert (page["total"], page["folders"]) == (2, ["On My Mac/Notes", "iCloud/Notes"])
    assert "iCloud/💼 Work/Café" in client.error("notes_search", folder="Taxes")["remedy"]


def test_a_smart_folder_says_what_it_is_and_a_loop_of_folders_ends(client, store, folder):
    store.folder("Trips", ZFOLDERTYPE=2, ZSMARTFOLDERQUERYJSON="{}")
    assert client.error("notes_search", folder="Trips")["code"] == "unsupported"
    store.note(folder, "One")
    store.update(folder, ZPARENT=folder)
    assert titles(client) == ["One"]


def test_recently_deleted_is_left_out_unless_asked_for(client, store, folder):
    store.note(store.folder("Nylig slettet", ZFOLDERTYPE=1), "Old lease")
    page = client.call("notes_search", words="lease")
    assert (page["notes"], page["not_seen"]) == ([], "Left out: 1 in Recently Deleted.")
    assert titles(client, folder="iCloud") == []
    assert (
        titles(client, folder="Recently Deleted") == titles(client, folder="nylig slettet") == ["Old lease"]
    )
    assert client.call("notes_search", include_deleted=True)["notes"][0]["deleted"]


def test_dates_are_those_of_the_last_change_unless_asked(client, store, folder):
    store.note(folder, "Revised", at=at(0), ZCREATIONDATE3=0)
    store.note(folder, "Undated", ZMODIFICATIONDATE1=-63114076800, ZCREATIONDATE3="never")
    page = client.call("notes_search", during="2026-03-01")
    assert [note["modified"] for note in page["notes"]] == ["2026-03-01T13:00:00+01:00"]
    assert page["range"] == {"after": "2026-03-01T00:00:00+01:00", "before": "2026-03-01T23:59:59+01:00"}
    assert titles(client, before="2026-01-01") == []
    assert titles(client, before="2026-01-01", dated_by="created") == ["Revised"]
    assert titles(client) == ["Revised", "Undated"]


def test_pages_hold_every_note_once_and_fit_the_limit_on_size(client, connect, store, folder):
    for number in range(150):
        store.note(folder, f"{number} {'long ' * 40}", "text " * 100, at=at(number // 7))
    first = client.call("notes_search", words="text", limit=500)
    store.note(folder, "Newer text")
    second = connect(toolsets="notes").call("notes_search", words="text", limit=500, cursor=first["cursor"])
    third = client.call("notes_search", words="text", limit=500, cursor=second["cursor"])
    numbers = [int(note["title"].split()[0]) for page in (first, second, third) for note in page["notes"]]
    assert numbers == list(range(149, -1, -1))
    assert "truncated_note" not in first
    assert client.error("notes_search", cursor="nonsense")["code"] == "invalid_argument"


def test_what_cannot_be_read_is_found_by_title_and_counted(client, store, folder):
    store.note(
        folder, "Locked lease", "secret", store.tag("secret"), ZISPASSWORDPROTECTED=1, ZSNIPPET="secret"
    )
    store.set_body(store.note(folder, "Damaged lease"), b"\x1f\x8b\x08damage")
    store.set_body(store.note(folder, "Absent lease"), None)
    page = client.call("notes_search", words="lease")
    assert page["total"] == 3
    assert page["not_seen"] == "Searched by title only: 1 locked and 2 damaged or not downloaded."
    assert "secret" not in str(page)
    assert titles(client, words="secret") == []
    assert findings(client)["bodies_unreadable"].startswith("2 are damaged")


def test_notes_of_mail_accounts_are_counted_as_not_searched(client, home):
    path = home / "Library/Containers/com.apple.Notes/Data/Library/Notes/NotesV7.storedata"
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as db:
        db.executescript("CREATE TABLE ZNOTE (Z_PK); INSERT INTO ZNOTE VALUES (1), (2)")
    assert client.call("notes_search", words="lease")["not_seen"].startswith("Up to 2 in mail accounts")
    assert "older_store" in findings(client)


def test_a_hidden_folder_is_not_searched_read_counted_or_named(client, connect, store, folder):
    diary = store.folder("Diary")
    store.note(folder, "Open secret")
    store.note(store.folder("March", ZPARENT=diary), "Secret", store.file("a.txt", "public.text", b"text"))
    store.note(diary, "Locked secret", ZISPASSWORDPROTECTED=1)
    store.note(store.folder("Recently Deleted", ZFOLDERTYPE=1), "Deleted secret")
    hidden_id = client.call("notes_search", folder="March")["notes"][0]["id"]

    hiding = connect(toolsets="notes", hide=["notes:diary"])
    page = hiding.call("notes_search", words="secret", include_deleted=True)
    assert ([note["title"] for note in page["notes"]], page["total"]) == (["Open secret"], 1)
    assert "not_seen" not in page
    assert hiding.call("notes_search")["folders"] == ["iCloud/Notes"]
    assert len(hiding.call("search_everything", words="secret")["results"]) == 1
    assert hiding.error("notes_read", id=hidden_id)["code"] == "not_found"
    assert hiding.error("notes_read", id=hidden_id, attachment="a.txt")["code"] == "not_found"
    assert "Diary" not in hiding.error("notes_search", folder="March")["remedy"]
    assert findings(hiding)["note_counts"].startswith("1, of which 0 locked")
    assert findings(hiding)["hidden"].startswith("2 of 4 folders")


def test_search_everything_gives_an_id_that_notes_read_takes(connect, store, folder, chats):
    store.note(folder, "Lease", "Sign it", at=at(1))
    chats.say(chats.chat("+14155550101"), "The lease", at=at(0))
    client = connect(toolsets="messages, notes")
    note, message = client.call("search_everything", words="lease")["results"]
    assert (note["source"], message["source"]) == ("notes", "messages")
    assert client.call("notes_read", id=note["id"])["text"] == "# Lease\nSign it"
    found = client.call("search_everything", person="+14155550101")
    assert (len(found["results"]), found["not_searched"][0]["code"]) == (1, "unsupported")


def test_the_tips_point_to_the_tools_only_while_they_are_on(connect):
    def pointers(toolsets):
        found = connect(toolsets=toolsets).call("get_scripting_tips", search_term="notes", limit=20)
        return {each["id"]: each["use_instead"] for each in found["recipes"] if "use_instead" in each}

    assert pointers("scripts") == {}
    assert pointers("scripts, notes") == {
        "notes_search": "notes_search",
        "notes_list": "notes_search",
        "notes_read": "notes_read",
    }


def test_it_is_on_where_its_store_is_or_may_be(folders, mac, home, request):
    def is_on(has_access):
        app = App(Environment(settings_model()(), folders, mac, home, is_granted=lambda _: has_access))
        with closing(app.registry):
            return "notes_search" in [tool.name for tool in app.registry.tools()]

    assert (is_on(has_access=True), is_on(has_access=False)) == (False, True)
    request.getfixturevalue("store")
    assert is_on(has_access=True)


def test_a_store_that_is_missing_or_of_another_app_is_explained(connect, home, chats):
    assert connect(toolsets="notes").error("notes_search")["code"] == "database_missing"
    assert "`notes_db`" in connect(toolsets="notes", notes_db=chats.path).error("notes_search")["remedy"]


def test_reading_notes_changes_nothing_and_stores_nothing(client, store, folder, folders):
    store.note(folder, "One", "text")
    before = store.db.execute("PRAGMA data_version").fetchone()
    client.call("notes_read", id=client.call("notes_search", words="text")["notes"][0]["id"])
    assert store.db.execute("PRAGMA data_version").fetchone() == before
    assert [path for path in folders.cache.parent.rglob("*") if path.is_file()] == []


PIECES = st.lists(
    st.sampled_from(["a", "b", "É", "é", "茶", "😀", " ", "-", '"', " OR ", "#"]), max_size=8
).map("".join)


@settings(max_examples=200)
@given(st.lists(PIECES, max_size=4), PIECES)
def test_the_scan_agrees_with_the_matcher(bodies, typed):
    words = parse_words(typed)
    notes = [SimpleNamespace(id=number) for number in range(len(bodies))]
    texts = {number: fold(body).encode() for number, body in enumerate(bodies)}
    found = matching_notes(notes, texts=texts, words=words, call=CallContext())
    assert list(found) == [note for note in notes if words.matches(bodies[note.id])]


def test_search_everything_says_when_notes_has_more(client, store, folder):
    for number in range(3):
        store.note(folder, "Lease", at=at(number))
    [report] = client.call("search_everything", words="lease", limit=2)["searched"]
    assert report == {"source": "notes", "shown": 2, "more_with": "notes_search"}
    found = client.call("search_everything", words="lease", limit=3)
    assert "more_with" not in found["searched"][0]
    assert found["results"][0]["place"] == "iCloud/Notes"
