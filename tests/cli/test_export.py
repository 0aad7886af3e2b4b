"""`macwright messages export`, in each format."""

import json
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from macwright.cli.main import macwright
from macwright.demo.messages.blobs import Url
from macwright.toolsets.messages.export.formats import render
from tests.support import ANN, BOB, at

MARKUP = [
    "<script>alert(1)</script> &amp;",
    "# *not* a [link](https://example.com) `code`",
    "1. one",
    "![x](https://example.com/pixel)",
    "---",
    "    indented",
    "a\u2028b",
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = set()
        self.addresses = []
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def export(chats):
    """Runs the command in this process, which is much quicker than starting one."""

    def export(*arguments, status=0):
        command = ["messages", "export", *map(str, arguments), "--db", str(chats.path)]
        ended = CliRunner().invoke(macwright, command, catch_exceptions=False)
        assert ended.exit_code == status, ended.output
        return ended

    return export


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
    assert "--format" in export("-o", home / "out.csv", status=1).stderr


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


@pytest.mark.parametrize("format_name", ["jsonl", "md", "html"])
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
