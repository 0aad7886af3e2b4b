"""The recipes for Notes: a real MCP client, a store on disk, and the fake of the app."""

import shutil
from contextlib import closing
from datetime import UTC, datetime

import pytest

from macwright.demo.notes.blobs import Run
from macwright.demo.notes.note_store import STORE_PATH, NoteWriter
from tests.mcp_client import User
from tests.support import outside_data
from tests.toolsets.notes.test_real_stores import as_scripted
from tests.toolsets.scripts.conftest import JxaPrograms

LIVE = "x-coredata://S/ICNote/p1"
DELETED = "x-coredata://S/ICNote/p2"
LONG_AGO = {"date": 0}
APPEND = {"kb_script_id": "notes_append", "input_data": {"note": "Ideas", "text": "More"}}


def note(note_id, name="Ideas", **values):
    usual = {"body": f"<div>{name}</div>", "plaintext": name, "modificationDate": LONG_AGO}
    return {"id": note_id, "name": name, "passwordProtected": False, "shared": False, **usual, **values}


def notes(*live, trash="Recently Deleted"):
    folders = [{"name": "Work", "shared": False, "note": live}, {"name": trash, "note": [note(DELETED)]}]
    return {"contents": {"Notes": {"folder": folders}}}


@pytest.fixture
def store(home):
    with closing(NoteWriter(home / STORE_PATH)) as writer:
        yield writer


@pytest.fixture
def stored(connect, store):
    """Writes the note Ideas, and gives its id as the tool `notes_search` does."""

    def stored(*runs):
        store.note(store.folder("Work"), "Ideas", *runs, at=datetime(2026, 1, 1, tzinfo=UTC))
        return connect(toolsets="notes").call("notes_search")["notes"][0]["id"]

    return stored


@pytest.mark.parametrize("by_id", [False, True])
def test_a_plain_note_is_added_to_without_a_question(connect, home, stored, by_id):
    note_id = stored("Words")
    programs = JxaPrograms(home, notes(note(note_id)))
    inputs = {"note": note_id if by_id else "ideas", "text": "More"}
    result = connect(programs=programs).call("execute_script", kb_script_id="notes_append", input_data=inputs)
    assert (result["outcome"], result["result"]["note"]["text"]) == ("confirmed", "Ideas\nMore\n")


@pytest.mark.parametrize("lost", ["links", "checklist", "tags", "tables"])
def test_a_note_that_would_lose_something_is_refused(connect, osascript, store, stored, lost):
    runs = {
        "links": lambda: Run("here", link="https://example.com"),
        "checklist": lambda: Run("Milk\n", paragraph=103),
        "tags": lambda: store.tag("#work"),
        "tables": lambda: store.table(["a"]),
    }
    stored(runs[lost]())
    error = connect(outward="allow").error("execute_script", **APPEND, confirm=True)
    assert (error["code"], lost in error["cause"], osascript.runs) == ("unsupported", True, [])


def test_a_note_that_is_newer_than_the_store_is_left_alone(connect, home, stored):
    edited = {"date": datetime(2026, 1, 1, 0, 1, tzinfo=UTC).timestamp() * 1000}
    programs = JxaPrograms(home, notes(note(stored(), modificationDate=edited)))
    assert connect(programs=programs).error("execute_script", **APPEND)["code"] == "busy"


@pytest.mark.parametrize("why", ["no store", "not in it", "damaged", "turned off"])
def test_where_the_store_cannot_tell_the_user_is_asked(connect, home, request, why):
    if why != "no store":
        store = request.getfixturevalue("store")
        row = store.note(store.folder("Work"), "Other" if why == "not in it" else "Ideas")
        if why == "damaged":
            store.set_body(row, b"damaged")
    user = User(approve=False)
    programs = JxaPrograms(home, notes(note(LIVE)))
    disabled = ["notes"] if why == "turned off" else []
    settings = {"programs": programs, "approval": "client", "disabled_toolsets": disabled}
    client = connect(user=user, **settings)
    assert "links" in client.call("execute_script", **APPEND)["preview"]["caution"]
    assert client.error("execute_script", **APPEND, confirm=True)["code"] == "declined"
    assert ("links" in user.questions[0], programs.runs) == (True, [])
    approving = connect(user=User(), **settings)
    assert approving.call("execute_script", **APPEND, confirm=True)["outcome"] == "confirmed"


def test_the_compat_profile_cannot_ask_and_so_refuses(connect, osascript):
    assert connect(compat="macos-automator").raw("execute_script", **APPEND).is_error
    assert osascript.runs == []


@pytest.mark.parametrize("version", ["macos12", "macos14", "macos26"])
def test_of_the_notes_that_notes_wrote_only_plain_ones_reach_the_script(connect, home, osascript, version):
    shutil.copytree(outside_data(f"apps/notes/{version}"), home / "store", copy_function=shutil.copyfile)
    (home / "store").chmod(0o700)
    client = connect(notes_db=home / "store")
    for listed in as_scripted(home / "store"):
        result = client.raw(
            "execute_script", kb_script_id="notes_append", input_data={"note": listed["id"], "text": "a"}
        )
        is_out_of_reach = listed["password_protected"] == "True" or listed["folder"] == "Recently Deleted"
        if is_out_of_reach or "\ufffc" in listed["plaintext"]:
            assert result.is_error, listed["name"]
    assert osascript.runs


def test_the_approval_of_a_deletion_by_id_names_the_note(connect, stored):
    inputs = {"note": stored()}
    preview = connect().call("execute_script", kb_script_id="notes_delete", input_data=inputs)["preview"]
    assert "Ideas" in preview["caution"]


@pytest.mark.parametrize("trash", ["Recently Deleted", "Zuletzt gelöscht", "最近删除"])
def test_a_deleted_namesake_is_neither_found_nor_erased(run_recipe, trash):
    plan = notes(note(LIVE), trash=trash)
    assert run_recipe("notes_read", plan, note="Ideas")["id"] == LIVE
    assert (
        run_recipe("notes_list", plan)["total"] == run_recipe("notes_search", plan, text="idea")["total"] == 1
    )
    for inputs in ({"note": DELETED}, {"note": "Ideas", "folder": trash}):
        assert run_recipe("notes_delete", plan, **inputs)["refused"]["code"] == "denied"
    assert run_recipe("notes_append", plan, note=DELETED, text="a")["refused"]["code"] == "denied"
    assert run_recipe("notes_move_to_folder", plan, note=DELETED, folder="Work")["confirmed"]


@pytest.mark.parametrize(
    ("recipe_id", "inputs"), [("notes_read", {}), ("notes_append", {"text": "a"}), ("notes_delete", {})]
)
def test_a_note_in_any_folder_is_reached_by_its_id_without_a_search(run_recipe, recipe_id, inputs):
    plan = {"contents": {"Notes": {"folder": [{"name": "Work", "note": [note(LIVE)]}]}}}
    assert "refused" not in run_recipe(recipe_id, plan, note=LIVE, **inputs)
    assert not run_recipe.searched("note")
