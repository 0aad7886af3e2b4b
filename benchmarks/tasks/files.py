"""Writing a task's files, and reading a folder back as facts."""

import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

import pypdfium2

FOLDER = "(a folder)"
_NAMESPACES = {
    name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
    for name in ("office", "table", "text", "manifest")
}
_OFFICE, _TABLE, _TEXT, _ = (f"{{{uri}}}" for uri in _NAMESPACES.values())
_DECLARATIONS = " ".join(f'xmlns:{name}="{uri}"' for name, uri in _NAMESPACES.items())


@dataclass(frozen=True)
class Spreadsheet:
    sheets: Mapping[str, Sequence[Sequence[str | int]]]


@dataclass(frozen=True)
class Document:
    paragraphs: Sequence[str]


Content = str | Spreadsheet | Document
"""A string is a text file, unless it is `FOLDER`."""


def write_files(folder: Path, files: Mapping[str, Content]) -> None:
    folder.mkdir()
    for name, content in files.items():
        path = folder / name
        if isinstance(content, Spreadsheet):
            tables = "".join(_table(title, rows) for title, rows in content.sheets.items())
            _write_open_document(path, "spreadsheet", tables)
        elif isinstance(content, Document):
            _write_open_document(path, "text", "".join(map(_paragraph, content.paragraphs)))
        elif content == FOLDER:
            path.mkdir()
        else:
            path.write_text(content + "\n", encoding="utf-8")


def read_files(folder: Path) -> dict[str, str]:
    """A spreadsheet gives `a.ods Sheet.B2` for each cell, and a document `a.odt 3` for each paragraph."""
    facts = {}
    for path in folder.rglob("*"):
        name = str(path.relative_to(folder))
        if path.name.startswith(".~lock."):  # LibreOffice has the file open.
            continue
        if path.is_dir():
            facts[name] = FOLDER
        elif path.suffix in (".ods", ".odt") and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                root = ElementTree.fromstring(archive.read("content.xml"))
            parts = _cells(root) if path.suffix == ".ods" else _paragraphs(root)
            facts |= {f"{name} {place}": text for place, text in parts}
        elif path.read_bytes().startswith(b"%PDF"):
            with pypdfium2.PdfDocument(path) as pdf:
                text = " ".join(page.get_textpage().get_text_bounded() for page in pdf)
            facts[name] = "PDF: " + " ".join(text.split())
        else:
            facts[name] = path.read_text(encoding="utf-8", errors="replace").strip()
    return facts


def _paragraph(text: str) -> str:
    return f"<text:p>{escape(text)}</text:p>"


def _table(title: str, rows: Sequence[Sequence[str | int]]) -> str:
    body = "".join(f"<table:table-row>{''.join(map(_cell, row))}</table:table-row>" for row in rows)
    columns = f'<table:table-column table:number-columns-repeated="{len(rows[0])}"/>'
    return f"<table:table table:name={quoteattr(title)}>{columns}{body}</table:table>"


def _cell(value: str | int) -> str:
    if isinstance(value, int):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
    return f'<table:table-cell office:value-type="string">{_paragraph(value)}</table:table-cell>'


def _write_open_document(path: Path, kind: str, body: str) -> None:
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", media_type)
        archive.writestr(
            "META-INF/manifest.xml",
            f'<manifest:manifest {_DECLARATIONS} manifest:version="1.2">'
            f'<manifest:file-entry manifest:full-path="/" manifest:media-type="{media_type}"/>'
            '<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>'
            "</manifest:manifest>",
        )
        archive.writestr(
            "content.xml",
            f'<office:document-content {_DECLARATIONS} office:version="1.2">'
            f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
        )


def _cells(root: ElementTree.Element) -> Iterator[tuple[str, str]]:
    for table in root.iter(f"{_TABLE}table"):
        for number, row in _numbered(list(table.iter(f"{_TABLE}table-row")), "rows"):
            for column, cell in _numbered(list(row), "columns"):
                value = cell.get(f"{_OFFICE}value") or "".join(cell.itertext())
                if cell.get(f"{_TABLE}formula"):
                    value += " by a formula"
                letter = ascii_uppercase[column] if column < len(ascii_uppercase) else f"[{column}]"
                yield f"{table.get(f'{_TABLE}name')}.{letter}{number + 1}", value


def _numbered(elements: list[ElementTree.Element], kind: str) -> Iterator[tuple[int, ElementTree.Element]]:
    """The rows or cells that hold something, by index. A run of equal ones is stored once, with a count."""
    start = 0
    for element in elements:
        count = int(element.get(f"{_TABLE}number-{kind}-repeated", 1))
        if any(each.get(f"{_OFFICE}value-type") for each in element.iter()):
            yield from ((index, element) for index in range(start, start + count))
        start += count


def _paragraphs(root: ElementTree.Element) -> Iterator[tuple[str, str]]:
    paragraphs = (each for each in root.iter() if each.tag in (f"{_TEXT}p", f"{_TEXT}h"))
    for number, paragraph in enumerate(paragraphs, 1):
        text = "".join(paragraph.itertext()).strip()
        if paragraph.tag == f"{_TEXT}h":
            text = f"Heading {paragraph.get(f'{_TEXT}outline-level')}: {text}"
        if text:
            yield str(number), text
