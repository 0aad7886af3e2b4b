"""The recipes that read text files and documents, through an MCP client."""

import os

import pytest

from macwright.app import open_app
from macwright.core.errors import ToolError
from tests.appdata.test_documents import docx, paragraph, pdf


@pytest.fixture
def read(client, home):
    def read(content, recipe_id="fileops_read_text_file", name="a.txt", **inputs):
        (home / name).write_bytes(content)
        inputs["file_path"] = f"~/{name}"
        return client.call("execute_script", kb_script_id=recipe_id, input_data=inputs)["result"]

    return read


@pytest.mark.parametrize(
    ("text", "saved_as", "reported"),
    [
        ("é北\r\n", "utf-8", "UTF-8"),
        ("é北\r\n", "utf-8-sig", "UTF-8"),
        ("é北\r\n", "utf-16", "UTF-16"),
        ("北京" * 400, "utf-8", "UTF-8"),
        ("“café” £1", "cp1252", "WINDOWS-1252"),
        ("café", "cp1252", "WINDOWS-1252"),
        ("", "utf-8", "UTF-8"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_a_file_is_read_as_people_save_it(read, text, saved_as, reported):
    result = read(text.encode(saved_as))
    assert (result["text"], result["encoding"], result["truncated"]) == (text, reported, False)
    assert ("note" in result) == (saved_as == "cp1252")


@pytest.mark.parametrize("encoding", ["shift_jis", "Shift-JIS", "EUC-JP", "utf-16be"])
def test_another_encoding_is_named(read, encoding):
    assert read("東京".encode(encoding), encoding=encoding)["text"] == "東京"


@pytest.mark.parametrize("last", ["é", "京", "😀"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_is_one_byte_short_loses_one_character(read, last, encoding):
    assert read(f"北é{last}".encode(encoding)[:-1])["text"] == "北é\ufffd"


@pytest.mark.parametrize("max_bytes", [6, 7, 8])
def test_a_limit_never_splits_a_character(read, max_bytes):
    result = read("北京大学".encode(), max_bytes=max_bytes)
    assert result == {"text": "北京", "encoding": "UTF-8", "bytes": 12, "truncated": True}


@pytest.mark.parametrize("recipe_id", ["fileops_read_text_file", "fileops_read_document"])
def test_what_is_no_file_is_explained(client, home, recipe_id):
    os.mkfifo(home / "pipe")
    for path, code in {
        "~/absent": "not_found",
        "~": "invalid_argument",
        "~/pipe": "invalid_argument",
    }.items():
        assert (
            client.error("execute_script", kb_script_id=recipe_id, input_data={"file_path": path})["code"]
            == code
        )


def test_an_unknown_encoding_is_explained(client):
    inputs = {"file_path": "~/a.txt", "encoding": "klingon"}
    error = client.error("execute_script", kb_script_id="fileops_read_text_file", input_data=inputs)
    assert "shift_jis" in error["remedy"]


def test_a_pdf_and_a_word_file_give_their_text(read):
    assert read(pdf("Rent is 900"), "fileops_read_document", "a.pdf") == {
        "text": "[Page 1]\nRent is 900",
        "pages": 1,
    }
    assert read(docx(paragraph("Dear Ann")), "fileops_read_document", "a.docx") == {"text": "Dear Ann"}
    assert "fileops_read_document" in read(pdf("Rent is 900"), name="a.pdf")["note"]


def test_a_long_document_comes_whole_in_parts(read):
    text = "".join(f'Line {number} "é"\n' for number in range(4000))
    first = read(text.encode(), "fileops_read_document")
    rest = read(text.encode(), "fileops_read_document", offset=first["next_offset"])
    assert first["text"] + rest["text"] == text


@pytest.mark.parametrize(("name", "words"), [("a.pdf", "damaged"), ("a.bin", "plain text")])
def test_a_document_that_cannot_be_read_says_why(client, home, name, words):
    (home / name).write_bytes(b"\0 not what it seems")
    inputs = {"file_path": f"~/{name}"}
    error = client.error("execute_script", kb_script_id="fileops_read_document", input_data=inputs)
    assert (error["code"], words in error["remedy"]) == ("unsupported", True)


def test_the_demo_reads_no_real_file(home):
    (home / "real.txt").write_text("private")
    arguments = {
        "kb_script_id": "fileops_read_text_file",
        "input_data": {"file_path": str(home / "real.txt")},
    }
    with (
        open_app({"toolsets": ["scripts"]}, demo=True) as app,
        pytest.raises(ToolError, match="no real files"),
    ):
        app.run("execute_script", arguments)
