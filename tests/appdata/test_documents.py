"""Documents as text, through `messages_get_attachment`, and from bytes as Mail gives them."""

import io
import json
import random
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from macwright.appdata.documents import text as document_text
from macwright.appdata.documents.content import show_attachment
from macwright.appdata.documents.text import Attachment, extract_text
from macwright.core.context import CallContext
from tests.support import ANN, outside_data

COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


@pytest.fixture
def get(chats, client):
    message = chats.say(chats.chat(ANN), "\ufffc")

    def get(name, content, **arguments):
        attachment_id = chats.attach(message, name, content)
        return client.call("messages_get_attachment", attachment_id=attachment_id, **arguments)

    return get


def pdf(*pages, trailer=""):
    """A PDF with a line of text on each page. It has no table of offsets, which readers rebuild."""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for text in pages:
        stream = f"BT /F 12 Tf 20 100 Td ({text}) Tj ET"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]{font}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def docx(body, padding=0):
    schemas = "http://schemas.openxmlformats.org"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="rId1" '
            f'Type="{schemas}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
            "</Relationships>",
        )
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main">'
            f"<w:body>{body}</w:body></w:document>",
        )
        archive.writestr("padding", bytes(padding))
    return file.getvalue()


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def test_a_pdf_is_read_by_the_page_whatever_its_name(get):
    result = get("lease", pdf("Rent is 900", "", "Signed"))
    assert (
        result["text"]
        == "[Page 1]\nRent is 900\n\n[Page 2 has no text. It may be a scan.]\n\n[Page 3]\nSigned"
    )
    assert result["pages"] == 3


def test_a_word_document_keeps_the_rows_of_its_tables(get):
    row = f"<w:tr><w:tc>{paragraph('Rent')}</w:tc><w:tc>{paragraph('900 €')}</w:tc></w:tr>"
    content = docx(f"{paragraph('Café')}<w:tbl>{row}</w:tbl>{paragraph('End')}")
    assert get("Lease.DOCX", content)["text"] == "Café\nRent | 900 €\nEnd"


def test_rtf_is_read_in_its_code_page_even_if_named_doc(get):
    content = rb"{\rtf1\ansi\ansicpg1251 \'c4\'e0 {\b bold}\par \uc0\u55357 \u56832 }"
    assert get("letter.doc", content)["text"] == "Да bold\n😀"


def test_a_vcard_is_unfolded_and_decoded_and_loses_its_photo(get):
    lines = [
        "BEGIN:VCARD",
        "FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Ren=C3=",
        "=A9e",
        "PHOTO;ENCODING=b;TYPE=JPEG:AAAA",
        *[" " + "A" * 74] * 2000,
        "NOTE:one",
        "  line",
        "END:VCARD",
    ]
    card = get("Renée.vcf", "\r\n".join(lines).encode())
    assert card["text"] == "BEGIN:VCARD\nFN:Renée\nNOTE:one line\nEND:VCARD"


def test_a_scan_is_shown_a_page_at_a_time():
    file = io.BytesIO()
    pages = [Image.new("RGB", (60, 80), colour) for colour in ("red", "blue")]
    pages[0].save(file, "PDF", save_all=True, append_images=pages[1:])
    scan = Attachment(file.getvalue(), "scan.pdf")
    first = show_attachment(scan, CallContext(), max_edge=80)
    second = show_attachment(scan, CallContext(), offset=first.data["next_offset"], max_edge=80)
    assert "scan" in first.data["note"]
    assert "next_offset" not in second.data
    assert Image.open(io.BytesIO(second.picture.data)).getpixel((30, 40)) == pytest.approx((0, 0, 255), abs=9)


ENCRYPTION = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
UNREADABLE = {
    "locked.pdf": (pdf("secret", trailer=ENCRYPTION), "encrypted"),
    "cut.pdf": (pdf("text")[:30], "damaged"),
    "cut.docx": (docx(paragraph("text"))[:200], "damaged"),
    "locked.docx": (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "old.doc": (COMPOUND_FILE, "save it as .docx"),
    "latin.txt": ("café".encode("latin-1"), "not valid UTF-8"),
    "empty.txt": (b"", "no text"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_cannot_be_read_is_explained_and_given_by_its_path(get, name):
    content, explanation = UNREADABLE[name]
    result = get(name, content)
    assert explanation in result["note"]
    assert Path(result["path"]).read_bytes() == content


def test_a_document_past_a_limit_says_which(monkeypatch):
    def note(content, name):
        return extract_text(Attachment(content, name), CallContext()).note

    assert "expands to over 200 MB" in note(docx("", padding=200_000_001), "a.docx")
    assert "first 1,000 pages" in note(pdf(*["x"] * 1001), "a.pdf")
    assert "over 20 MB" in note(b"x" * 20_000_001, "a.txt")
    assert "first 5,000,000 characters" in note(b"x" * 5_000_001, "a.txt")
    monkeypatch.setattr(document_text, "MAX_SECONDS", 0)
    assert "over 0 seconds" in note(pdf("x"), "a.pdf")


def test_the_parts_of_a_long_text_fit_and_add_up_to_it(client, chats):
    text = "".join(random.Random(1).choices('ab "\\\x01é😀\n', weights=[9] * 8 + [1], k=6000))
    attachment_id = chats.attach(chats.say(chats.chat(ANN), "\ufffc"), "long.txt", text.encode())
    arguments = {"attachment_id": attachment_id, "max_chars": 3000}
    parts = [client.call("messages_get_attachment", **arguments)]
    while "next_offset" in parts[-1]:
        parts.append(client.call("messages_get_attachment", **arguments, offset=parts[-1]["next_offset"]))
    assert "".join(part["text"] for part in parts) == text
    assert all(len(json.dumps(part, ensure_ascii=False)) <= 3000 for part in parts)
    assert client.error("messages_get_attachment", **arguments, offset=6000)["code"] == "invalid_argument"


def test_a_package_is_given_by_its_path(client, chats):
    package = chats.path.parent / "Attachments/ab/Plan.pages"
    package.mkdir(parents=True)
    (package / "Index.zip").write_bytes(b"12345")
    message = chats.say(chats.chat(ANN), "\ufffc")
    attachment_id = chats.attach(message, "Plan.pages", None, filename=str(package))
    result = client.call("messages_get_attachment", attachment_id=attachment_id)
    assert (result["path"], result["size"]) == (str(package.resolve()), 5)


def test_documents_that_mail_and_notes_stored():
    def read(pattern):
        path = next(outside_data("apps").glob(pattern))
        return extract_text(Attachment(path, path.name), CallContext())

    paper = read("notes/**/bitcoin.pdf")
    assert paper.pages == 9
    assert "A Peer-to-Peer Electronic Cash System" in paper.text
    assert ".doc format" in read("mail/**/original.doc").note
