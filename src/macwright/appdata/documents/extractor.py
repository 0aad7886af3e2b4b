"""Reading PDF, Word and RTF files with their libraries.

`text.py` runs this module as a program for each file, so it imports nothing else of macwright.
"""

import html
import io
import json
import re
import sys
import zipfile
from enum import IntEnum
from typing import IO

MAX_PAGES = 1_000
MAX_TEXT_CHARS = 5_000_000
MAX_EXPANDED_BYTES = 200_000_000
_MAX_SCAN_EDGE = 2_400


class Status(IntEnum):
    """How the program exits, which says what it wrote to stdout."""

    TEXT = 10
    """The output is JSON, with the fields of `text.DocumentText`."""
    PICTURE = 11
    ENCRYPTED = 12
    EXPANDS_TOO_FAR = 13
    OUT_OF_MEMORY = 14
    DAMAGED = 15


def _as_text(text: str, **more: object) -> tuple[Status, bytes]:
    # RTF writes an emoji as two halves, and a damaged file may have half of one.
    text = text[: MAX_TEXT_CHARS + 1].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Status.TEXT, json.dumps({"text": text.strip("\n"), **more}).encode()


def _read_pdf(file: IO[bytes]) -> tuple[Status, bytes]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            return Status.ENCRYPTED, b""
        raise
    sections = []
    length = 0
    has_text = False
    for index in range(min(len(document), MAX_PAGES)):
        try:
            page = document[index]
        except pypdfium2.PdfiumError:
            sections.append(f"[Page {index + 1} is damaged.]")
            continue
        text = page.get_textpage().get_text_bounded().strip()
        page.close()
        if not text:
            sections.append(f"[Page {index + 1} has no text. It may be a scan.]")
            continue
        has_text = True
        # PDFium marks a hyphen that ended a line with U+0002.
        sections.append(f"[Page {index + 1}]\n" + text.replace("\r\n", "\n").replace("\x02", "-"))
        length += len(text)
        if length > MAX_TEXT_CHARS:
            break
    return _as_text("\n\n".join(sections) if has_text else "", pages=len(document))


def _draw_pdf_page(file: IO[bytes], index: int) -> tuple[Status, bytes]:
    import pypdfium2

    document = pypdfium2.PdfDocument(file)
    page = document[index]
    encoded = io.BytesIO()
    page.render(scale=_MAX_SCAN_EDGE / max(page.get_size())).to_pil().save(encoded, "JPEG", quality=90)
    return Status.PICTURE, encoded.getvalue()


def _read_docx(file: IO[bytes]) -> tuple[Status, bytes]:
    import mammoth

    # zipfile stops at each member's stated size, so the sum can be trusted.
    if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_EXPANDED_BYTES:
        return Status.EXPANDS_TOO_FAR, b""
    # Its plain text has no line breaks, rows or footnotes. Its HTML has them, in a few fixed tags.
    markup = mammoth.convert_to_html(
        file, convert_image=lambda _image: [], include_embedded_style_map=False
    ).value
    markup = re.sub(r"(?:</p>)?</t[dh]>(?=<t[dh])", " | ", markup)
    markup = re.sub(r"(?:</p>)?</t[dh]></tr>|</(?:p|h\d|li)>|<br />|(?<!>)<[ou]l>", "\n", markup)
    markup = re.sub(r"<li\b[^>]*>", "- ", markup)
    return _as_text(html.unescape(re.sub(r"<[^>]*>", "", markup)))


def _read_rtf(file: IO[bytes]) -> tuple[Status, bytes]:
    from striprtf.striprtf import rtf_to_text

    source = file.read().decode("cp1252", "replace")
    return _as_text(rtf_to_text(source, errors="replace"))  # type: ignore[no-untyped-call]


def _main() -> Status:
    """Read the file on stdin. The arguments are its format, or `page` and the index of a page to draw."""
    readers = {"pdf": _read_pdf, "docx": _read_docx, "rtf": _read_rtf}
    try:
        if sys.argv[1] == "page":
            status, output = _draw_pdf_page(sys.stdin.buffer, int(sys.argv[2]))
        else:
            status, output = readers[sys.argv[1]](sys.stdin.buffer)
    except MemoryError:
        return Status.OUT_OF_MEMORY
    except ImportError:
        raise  # A broken installation is not a damaged file.
    except Exception:  # Parsers let out many kinds.
        return Status.DAMAGED
    sys.stdout.buffer.write(output)
    return status


if __name__ == "__main__":
    sys.exit(_main())
