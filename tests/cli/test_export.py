"""`macwright messages export`, in each format."""

import csv
import io
import json
import random

import pytest
from markdown_it import MarkdownIt

from macwright.demo.messages.blobs import Url
from macwright.toolsets.messages.export.formats import render
from tests.cli.exporting import Page, killed_export
from tests.support import ANN, BOB, at, texts

MARKUP = [
    "<script>alert(1)</script> &amp;",
    "# *not* a [link](https://example.com) `code`",
    "1. one",
    "![x](https://example.com/pixel)",
    "---",
    "    indented",
    "a\u2028b",
]


@pytest.fixture
def chat_with_markup(chats):
    group = chats.chat(ANN, BOB, name=MARKUP[0])
    for minute, text in enumerate(MARKUP):
        chats.say(group, text, at=at(minute))
    chats.say(
        group, [("javascript:alert(1)//://", {"__kIMLinkAttributeName": Url("javascript:alert(1)//://")})]
    )


def test_json_lines_hold_every_message_of_every_chat_in_order(chats, export):
    ann = chats.chat(ANN)
    chats.db.execute("BEGIN")
    for number in range(2100):
        chats.say(ann, f"{number}\u2028", at=at(number))
    chats.db.execute("COMMIT")
    chats.say(chats.chat(BOB), "other", at=at(-1))
    lines = [json.loads(line) for line in export().stdout.splitlines()]
    assert [(line["chat"], line["text"]) for line in lines] == [
        *((ANN, f"{n}\u2028") for n in range(2100)),
        (BOB, "other"),
    ]
    assert len(export(ANN, "--before", "2026-03-01T13:09").stdout.splitlines()) == 10


def test_a_full_export_has_deleted_chats_on_request_and_rows_in_no_chat(chats, export):
    chats.delete(chats.say(chats.chat(ANN), "deleted"))
    chats.say(None, "in no chat")
    exports = (export(*flags).stdout.splitlines() for flags in ([], ["--include-deleted"]))
    assert [[json.loads(line)["text"] for line in lines] for lines in exports] == [
        ["in no chat"],
        ["deleted", "in no chat"],
    ]


def test_an_extension_that_names_no_format_is_refused(export, home):
    assert "--format" in export("-o", home / "out.xlsx", status=1).stderr


def test_text_stays_text_in_markdown(chat_with_markup, export):
    page = Page(MarkdownIt().render(export("--format", "md").stdout))
    assert page.tags == {"h1", "h2", "p", "strong", "br"}
    assert all(text.strip() in page.text for text in MARKUP)


def test_text_stays_text_in_html(chat_with_markup, export):
    page = Page(export("--format", "HTML").stdout)
    assert not {"script", "img"} & page.tags
    assert page.addresses == ["https://example.com", "https://example.com/pixel"]
    assert all(text in page.text for text in MARKUP)


def test_html_shows_styles_and_links_without_adding_white_space(chats, export):
    bold = {"__kIMTextBoldAttributeName": 1}
    bold_italic = {**bold, "__kIMTextItalicAttributeName": 1}
    chats.say(chats.chat(ANN), [("a", bold_italic), (" https://", {}), ("example.com", bold)])
    link = '<a href="https://example.com">'
    bubble = f'dir="auto"><i><b>a</b></i> {link}https://</a>{link}<b>example.com</b></a></p>'
    assert bubble in export("--format", "html").stdout


@pytest.mark.parametrize("format_name", ["jsonl", "csv", "md", "html"])
def test_each_message_is_written_before_the_next_is_read(format_name):
    chat = {"id": 1, "name": "Ann", "is_group": False, "services": [], "participants": []}
    pieces = []

    def messages():
        for number in range(3):
            yield {"id": number, "date": None, "is_from_me": False, "sender": "Ann", "text": f"text {number}"}
            assert f"text {number}" in "".join(pieces)

    for piece in render(format_name, "Ann", [(chat, messages())], lambda _id: None):
        pieces.append(piece)
    assert "text 2" in "".join(pieces)


def test_html_holds_its_pictures_and_is_private(run, home):
    run("messages", "export", "Maya", "-o", home / "Maya.HTML", "--demo")
    (address,) = Page((home / "Maya.HTML").read_text()).addresses
    assert address.startswith("data:image/jpeg;base64,")
    assert (home / "Maya.HTML").stat().st_mode & 0o777 == 0o600


def test_an_existing_file_is_kept_unless_forced_and_successful(chat_with_markup, export, home):
    path = home / "out.jsonl"
    path.write_text("precious")
    assert "--force" in export("-o", path, status=1).stderr
    export("-o", path, "--force", "--after", "someday", status=1)
    assert path.read_text() == "precious"
    assert json.loads(export("-o", path, "--force", "--json").stdout)["exported"] == len(MARKUP) + 1
    assert not list(home.glob(".macwright-*"))


def test_messages_whose_chat_is_gone_are_exported_and_read_in_no_chat(chats, export, client):
    gone = chats.chat(ANN)
    chats.say(gone, "orphan", at=at(1))
    chats.delete(chats.say(gone, "deleted orphan", at=at(2)))
    chats.db.execute("DELETE FROM chat")
    for flags, expected in (([], ["orphan"]), (["--include-deleted"], ["orphan", "deleted orphan"])):
        lines = [json.loads(line) for line in export(*flags).stdout.splitlines()]
        assert [(line["chat_id"], line["text"]) for line in lines] == [(0, text) for text in expected]
        assert texts(client.call("messages_read_chat", chat_id=0, include_deleted=bool(flags))) == expected


def test_every_row_is_exported_or_accounted_for(chats, export, home):
    chance = random.Random(1)
    rooms = [chats.chat(ANN), chats.chat(ANN, service="SMS"), chats.chat(BOB), chats.chat(ANN, BOB)]
    kinds = chance.choices(["plain", "old", "deleted", "liked", "in two chats", "merged", "no chat"], k=80)
    for kind in kinds:
        room = {"in two chats": rooms[2], "merged": rooms[0], "no chat": None}.get(kind, chance.choice(rooms))
        message = chats.say(room, kind, at=at(-9999 if kind == "old" else 0))
        if kind == "deleted":
            chats.delete(message)
        elif kind == "liked":
            chats.react(message, 2001, at=at(1))
        elif kind in ("in two chats", "merged"):
            chats.file(message, rooms[3] if kind == "in two chats" else rooms[1])
    summary = json.loads(export("-o", home / "all.jsonl", "--after", "2026-03-01", "--json").stdout)
    count = kinds.count
    assert summary["exported"] == len((home / "all.jsonl").read_text().splitlines())
    assert summary["exported"] == 80 - count("old") - count("deleted") + count("in two chats")
    assert summary["in_database"] == 80 + count("liked")
    assert [summary[key] for key in ("attached", "repeated", "outside_dates", "recently_deleted")] == [
        count(kind) for kind in ("liked", "in two chats", "old", "deleted")
    ]
    told = export().stderr
    assert f"Recently Deleted (--include-deleted adds them): {count('deleted')}" in told
    assert "damaged" not in told


def test_an_export_is_of_one_moment_and_holds_no_lock(chats, export, meanwhile):
    chats.db.execute("BEGIN")
    rooms = [chats.chat(f"person{number}@example.com") for number in range(1100)]
    said = [chats.say(room, str(number), at=at(-number)) for number, room in enumerate(rooms)]
    chats.db.execute("COMMIT")

    @meanwhile
    def change_quiet_chats():
        for room in rooms[-8:]:
            chats.say(room, "new")
        chats.edit(said[-9], "edited")
        chats.delete(said[-10])
        assert chats.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0

    assert [json.loads(line)["text"] for line in export().stdout.splitlines()] == [each.text for each in said]


def test_markdown_keeps_indents_and_blank_lines(chats, export):
    text = "  def f():\n\n\n    - a  b\n\treturn\n1. end"
    chats.say(chats.chat(ANN), text)
    page = Page(MarkdownIt().render(export("--format", "md").stdout))
    assert page.tags == {"h1", "h2", "p", "strong", "br"}
    shown = "\n".join(line.rstrip() for line in page.text.replace("\xa0", " ").split("\n"))
    assert text.expandtabs(4) in shown


@pytest.mark.parametrize("format_name", ["jsonl", "csv", "md", "html"])
def test_no_format_can_drive_a_terminal(chats, export, format_name):
    text = "\x1b]0;title\x07 \x9b2J \x7f"
    chats.attach(chats.say(chats.chat(ANN, BOB, name=text), text, subject=text), text, None)
    written = export("--format", format_name).stdout_bytes.decode()
    assert not set("\x1b\x07\x9b\x7f") & set(written)
    assert "x1b" in written or "u001b" in written


def test_csv_cells_stay_text(chats, export):
    changed = [
        "=1+1",
        " =1",
        "+1 415 555 0100",
        "-x",
        "@a",
        "\tx",
        "\uff1d1",
        "'tis",
        "007",
        "1e5",
        "$5",
        "50%",
    ]
    changed += [
        "1/2",
        "Mar 3",
        "Mon Mar 3",
        "3. Mai",
        "5 pm",
        "Mar 3 5pm",
        "2026-03-01T10:00",
        "(12)",
        "TRUE",
        "#N/A",
    ]
    plain = ['a "b", c;\nd', "at 6", "2 more hours", "café 😀", "a=b", "true story"]
    chat = chats.chat(ANN, BOB, name="=name")
    for minute, text in enumerate(changed + plain):
        chats.say(chat, text, at=at(minute))
    written = export("--format", "csv").stdout_bytes
    assert written.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(written.decode("utf-8-sig"), newline="")))
    assert [row["text"] for row in rows] == [f"'{text}" for text in changed] + plain
    assert (rows[0]["chat"], rows[0]["sender"]) == ("'=name", f"'{ANN}")


def test_a_file_that_appears_during_an_export_is_kept(chat_with_markup, export, meanwhile, home):
    path = home / "out.jsonl"
    meanwhile(lambda: path.write_text("precious"))
    assert "--force" in export("-o", path, status=1).stderr
    assert path.read_text() == "precious"
    assert not list(home.glob(".macwright-*"))


def test_a_killed_export_s_draft_is_removed_and_a_running_one_s_is_not(chats, export, meanwhile, home):
    chats.say(chats.chat(ANN), "hello")
    killed_export(chats, "-o", home / "first.md")
    assert [path.name[:11] for path in home.glob("*.*")] == [".macwright-"]
    meanwhile(lambda: export("-o", home / "second.md"))
    export("-o", home / "first.md")
    assert sorted(path.name for path in home.glob("*.*")) == ["first.md", "second.md"]
    assert "hello" in (home / "first.md").read_text()
