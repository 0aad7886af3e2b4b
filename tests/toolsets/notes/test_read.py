"""`notes_read`, and the commands."""

import io
import json

import pytest
from PIL import Image

from macwright.demo.notes.blobs import BULLET, Run, document, field
from tests.cli.in_process import invoke


def png():
    file = io.BytesIO()
    Image.new("RGB", (40, 30), "red").save(file, "PNG")
    return file.getvalue()


def test_a_note_is_found_by_id_link_or_title_and_never_guessed(client, store, folder):
    number = store.note(folder, "Café plans", ZIDENTIFIER="AB-12")
    store.note(folder, "Café plans, old")
    whole = client.call("notes_read", id=" CAFE plans")["id"]
    for typed in (whole, whole.lower(), f"p{number}", "applenotes:note/ab-12?ownerIdentifier=x"):
        assert client.call("notes_read", id=typed)["id"] == whole
    assert client.call("notes_read", id="old")["title"] == "Café plans, old"
    assert len(client.error("notes_read", id="plans")["candidates"]) == 2
    assert client.error("notes_read", id=whole.replace("//5", "//6"))["code"] == "not_found"


def test_a_locked_note_shows_its_title_and_nothing_else(client, store, folder):
    file = store.file("secret.txt", "public.text", b"secret")
    store.note(folder, "Passports", "secret", file, store.tag("secret"), ZISPASSWORDPROTECTED=1)
    note = client.call("notes_read", id="Passports")
    assert note["locked"]
    assert "is locked" in note["note"]
    assert "secret" not in str(note)
    assert client.error("notes_read", id="Passports", attachment="secret.txt")["code"] == "denied"


def test_a_note_in_a_shared_folder_says_so(client, store):
    store.note(store.folder("Inner", ZPARENT=store.folder("Family", ZSERVERSHAREDATA=b"x")), "Plans")
    assert client.call("notes_read", id="Plans")["shared"]


def test_tags_mentions_and_links_stand_in_their_places(client, store, folder):
    inline = "com.apple.notes.inlinetextattachment"
    store.note(
        folder,
        "Plan",
        "Ask ",
        store.attachment(f"{inline}.mention", ZALTTEXT="@Maya", ZTOKENCONTENTIDENTIFIER="_a1b2"),
        " about ",
        store.attachment(f"{inline}.link", ZALTTEXT="Budget", ZTOKENCONTENTIDENTIFIER="applenotes:note/ab"),
        "\n",
        store.attachment("public.url", ZTITLE="A hostel", ZURLSTRING="https://example.com/a_(b)"),
        "\n",
        store.table(["a|b", "two\nlines"], [store.tag("cell"), ""]),
    )
    store.db.execute(
        "UPDATE ZICCLOUDSYNCINGOBJECT SET ZNOTE1 = (SELECT ZNOTE FROM ZICNOTEDATA) WHERE ZALTTEXT = '#cell'"
    )
    note = client.call("notes_read", id="Plan")
    assert note["text"].split("\n") == [
        "# Plan",
        "Ask @Maya about [Budget](applenotes:note/ab)",
        "[A hostel](https://example.com/a_%28b%29)",
        "",
        r"| a\|b | two<br>lines |",
        "|---|---|",
        "| #cell |  |",
    ]
    assert note["tags"] == ["#cell"]
    assert "attachments" not in note


@pytest.mark.parametrize(
    ("blob", "text", "says"),
    [
        (None, None, "not on this Mac"),
        (b"damage", None, "Its text cannot be read"),
        (document(field(2, "Plan\nSurvives") + field(5, b"\xff")), "Plan\nSurvives", "Its formatting cannot"),
    ],
)
def test_a_damaged_body_gives_what_it_can_and_says_so(client, store, folder, blob, text, says):
    store.set_body(store.note(folder, "Plan"), blob)
    note = client.call("notes_read", id="Plan")
    assert note.get("text") == text
    assert says in note["note"]


def test_a_damaged_table_gives_its_cells_and_a_missing_attachment_is_marked(client, store, folder):
    table = store.attachment("com.apple.notes.table", ZSUMMARY="Rent\n2400", ZMERGEABLEDATA1=b"damage")
    store.note(folder, "Plan", table, "\n", Run("\ufffc", attachment=("absent", "public.png")))
    note = client.call("notes_read", id="Plan")
    assert note["text"] == "# Plan\nRent\n2400\n(missing)"
    assert "table's grid cannot be read" in note["note"]


def test_a_long_note_comes_in_parts_that_each_list_their_own_files(client, store, folder):
    files = [store.file(f"{number}.txt", "public.text", b"") for number in range(40)]
    store.note(folder, "Long", *(run for file in files for run in (Run('"word" ' * 30, BULLET), file, "\n")))
    parts = [client.call("notes_read", id="Long", max_chars=3000)]
    while "next_offset" in parts[-1]:
        parts.append(client.call("notes_read", id="Long", max_chars=3000, offset=parts[-1]["next_offset"]))
    whole = client.call("notes_read", id="Long")
    assert "".join(part["text"] for part in parts) == whole["text"]
    assert [file for part in parts for file in part["attachments"]] == whole["attachments"]
    assert all(len(json.dumps(part, separators=",:")) <= 3000 for part in parts)


def test_an_attachment_is_text_or_a_picture_by_id_or_name(client, store, folder):
    twins = [store.file("Image.png", "public.png", png()) for _ in range(2)]
    store.note(
        folder, "Flat", store.file("Résumé.txt", "public.text", "\ufeffHei\r\n".encode("utf-16-le")), *twins
    )
    assert client.call("notes_read", id="Flat", attachment="resume.TXT")["text"] == "Hei\n"
    assert client.call("notes_read", id="Flat", attachment=0)["text"].startswith("# Flat")
    picture = client.call("notes_read", id="Flat")["attachments"][1]
    assert client.raw("notes_read", id="Flat", attachment=picture["id"]).content[-1].type == "image"
    assert client.error("notes_read", id="Flat", attachment="Image.png")["code"] == "ambiguous"
    assert "Résumé.txt" in client.error("notes_read", id="Flat", attachment="other")["remedy"]


@pytest.mark.parametrize(
    "place", ["Accounts/iCloud/FallbackImages/{}/7/FallbackImage.png", "FallbackImages/{}.jpg"]
)
def test_a_drawing_is_the_picture_that_notes_made_of_it(client, store, folder, place):
    drawing = store.attachment("com.apple.paper", ZFALLBACKIMAGEGENERATION="7")
    store.note(folder, "Sketch", drawing)
    path = store.path.parent / place.format(drawing.attachment[0])
    path.parent.mkdir(parents=True)
    path.write_bytes(png())
    assert client.raw("notes_read", id="Sketch", attachment="Drawing").content[-1].type == "image"


def test_a_scan_lists_its_pages_and_gives_what_notes_recognised(client, store, folder):
    scan = store.attachment("com.apple.notes.gallery", Z_PK=500)
    store.file("page.png", "public.png", png(), ZPARENTATTACHMENT=500, ZOCRSUMMARY="Total 42")
    store.note(folder, "Receipt", scan)
    assert client.call("notes_search", words="total")["total"] == 1
    content = client.call("notes_read", id="Receipt", attachment="Scan")
    assert content["text"] == "Total 42"
    page = content["attachments"][0]["id"]
    assert client.raw("notes_read", id="Receipt", attachment=page).content[-1].type == "image"


@pytest.mark.parametrize(
    "name", ["../../../../../../../../private.txt", "link.txt", "x" * 300, "a\0b", "gone.txt"]
)
def test_only_files_in_the_notes_store_are_read(client, store, folder, home, name):
    (home / "private.txt").write_text("Private")
    store.note(folder, "Shared", store.file("a.txt", "public.text", b""))
    next(store.path.parent.rglob("a.txt")).with_name("link.txt").symlink_to(home / "private.txt")
    store.db.execute("UPDATE ZICCLOUDSYNCINGOBJECT SET ZFILENAME = ? WHERE ZFILENAME = 'a.txt'", [name])
    [file] = client.call("notes_read", id="Shared")["attachments"]
    content = client.call("notes_read", id="Shared", attachment=file["id"])
    assert "not on this disk" in content["note"]
    assert "text" not in content


def test_the_commands_search_and_read_the_sample_notes():
    assert "Lease renewal" in invoke("notes", "search", "dripping", "TAP", "--demo").stdout
    assert "- [x] Read the new lease" in invoke("notes", "read", "lease", "--demo").stdout
    assert "is locked" in invoke("notes", "read", "passport", "--demo").stderr
    found = json.loads(invoke("search", "lease", "--demo", "--json").stdout)
    assert {"messages", "notes"} <= {result["source"] for result in found["results"]}


def test_a_notes_text_cannot_drive_the_terminal(store, folder, monkeypatch):
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "notes")
    store.note(folder, "Title\x1b[2J", "text\x1b]0;x\x07")
    for command in (["notes", "search"], ["notes", "read", "title"], ["search", "text"]):
        assert r"text\x1b" in invoke(*command).stdout


def test_the_search_command_fails_when_nothing_could_be_searched(monkeypatch):
    assert "messages: not searched" in invoke("search", "lease", status=1).stdout
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "scripts")
    assert "macwright doctor" in invoke("search", "lease", status=1).stderr
