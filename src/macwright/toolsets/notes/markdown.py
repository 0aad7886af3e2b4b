"""A note as Markdown, with one line for each paragraph. Text is escaped only where it would become markup."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from macwright.appdata.errors import DecodeError
from macwright.appdata.notes.body import PLACEHOLDER, Body, Layout, Paragraph, Reference, Span, Style
from macwright.core.markdown import code_fence, escape_address, escape_inline, escape_line_start

MAX_CHARS = 10_000_000
MAX_LIST_DEPTH = 20

_COST_OF_A_LINE = 10
"""What each line of a table's cell counts towards `MAX_CHARS`, even if it is empty."""
_HEADINGS = {"title": "# ", "heading": "## ", "subheading": "### "}
_LISTS = ("bullet", "number", "checklist")
_LINE_BREAK = re.compile("\r\n?|[\n\u2028\u2029]")
_HEADING_END = re.compile(r"(?<=\s)(?=#+$)")
_WEB_ADDRESS = re.compile(r"https?://")


@dataclass(frozen=True)
class Embedded:
    """How an attachment is shown: as text, as a link, or as a table."""

    label: str
    link: str = ""
    rows: Sequence[Sequence[Body]] = ()


Resolve = Callable[[Reference], Embedded]


def render_markdown(body: Body, resolve: Resolve) -> str:
    """Raises `DecodeError` if the result would pass `MAX_CHARS`."""
    return "\n\n".join(_Renderer(resolve).blocks(body))


class _Renderer:
    """Renders one body, and counts the characters that it has made."""

    def __init__(self, resolve: Resolve) -> None:
        self._resolve = resolve
        self._chars_left = MAX_CHARS
        self._tables: list[Embedded] = []

    def blocks(self, body: Body) -> Iterator[str]:
        """Each run of paragraphs that belong together. An empty line must come between two."""
        for (kind, is_quoted), group in groupby(body.paragraphs, _block_of):
            paragraphs = list(group)
            if kind == "code":
                lines = self._code(paragraphs)
            elif kind == "list":
                lines = self._list(paragraphs)
            else:
                lines = self._prose(paragraphs)
            one_of_each_gap = (each for line, same in groupby(lines) for each in (same if line else [""]))
            block = "\n".join(one_of_each_gap).strip("\n")
            if block and is_quoted:
                yield "\n".join(f"> {line}".rstrip() for line in block.split("\n"))
            elif block:
                yield block

    def _code(self, paragraphs: Sequence[Paragraph]) -> Iterator[str]:
        lines = ("".join(span.text for span in self._resolved(each.spans)) for each in paragraphs)
        code = _LINE_BREAK.sub("\n", "\n".join(lines)).strip("\n")
        if code.strip():
            fence = code_fence(code)
            yield from (fence, code, fence)
        yield from self._pending_tables()

    def _prose(self, paragraphs: Sequence[Paragraph]) -> Iterator[str]:
        for paragraph in paragraphs:
            lines = self._lines(paragraph)
            if marker := _HEADINGS.get(paragraph.layout.kind):
                yield from (marker + _HEADING_END.sub(r"\\", line.lstrip()) if line else "" for line in lines)
            else:
                yield from lines
            yield from self._pending_tables()

    def _list(self, paragraphs: Sequence[Paragraph]) -> Iterator[str]:
        above: list[_Item] = []
        for paragraph in paragraphs:
            layout = paragraph.layout
            sibling = None
            while above and (above[-1].layout.indent >= layout.indent or len(above) >= MAX_LIST_DEPTH):
                sibling = above.pop()
            item = _Item.following(sibling, layout, margin=above[-1].text_column if above else 0)
            above.append(item)
            first, *rest = self._lines(paragraph)
            self._spend(item.text_column * (1 + len(rest)))
            yield f"{' ' * item.margin}{item.marker}{item.box}{first.lstrip()}".rstrip()
            yield from (" " * item.text_column + line.lstrip() for line in rest if line)
        yield from self._pending_tables()

    def _pending_tables(self) -> Iterator[str]:
        """The tables of the paragraphs just shown. Markdown needs a heading row, so the first is used."""
        for table in self._tables[:]:
            rows = ["| " + " | ".join(map(self._cell, cells)) + " |" for cells in table.rows]
            yield from ("", rows[0], "|" + "---|" * len(table.rows[0]), *rows[1:], "")
        self._tables.clear()  # Also of any that a cell names, so tables never nest.

    def _cell(self, cell: Body) -> str:
        self._spend(_COST_OF_A_LINE * (1 + len(cell.paragraphs)))
        text = "\n".join(self._inline(paragraph.spans) for paragraph in cell.paragraphs).strip()
        return _LINE_BREAK.sub("<br>", text).replace("|", r"\|")

    def _lines(self, paragraph: Paragraph) -> list[str]:
        """More than one if it holds line breaks, as Control-Return makes."""
        lines = _LINE_BREAK.split(self._inline(paragraph.spans))
        return [escape_line_start(line.rstrip()) for line in lines]

    def _inline(self, spans: Sequence[Span]) -> str:
        pieces: list[str] = []
        for link, linked in groupby(self._resolved(spans), lambda span: span.link):
            styled = groupby(linked, lambda span: span.style)
            parts = [("".join(span.text for span in alike), style) for style, alike in styled]
            if link and pieces and pieces[-1].endswith("!"):  # It would make the link a picture.
                pieces[-1] = pieces[-1][:-1] + r"\!"
            pieces.append(_link(parts, link) if link else _styled(parts))
        return "".join(pieces)

    def _resolved(self, spans: Sequence[Span]) -> Iterator[Span]:
        for span in spans:
            if span.attachment and PLACEHOLDER in span.text:
                embedded = self._resolve(span.attachment)
                if embedded.rows:
                    self._tables.append(embedded)
                text = span.text.replace(PLACEHOLDER, embedded.label, 1)
                span = Span(text, span.style, embedded.link or span.link)
            self._spend(len(span.text) + len(span.link))
            yield span._replace(text=span.text.replace(PLACEHOLDER, ""))

    def _spend(self, chars: int) -> None:
        """One long link or table can be named many times, so a small body can make a huge text."""
        self._chars_left -= chars
        if self._chars_left < 0:
            raise DecodeError(f"it would take over {MAX_CHARS:,} characters")


@dataclass(frozen=True)
class _Item:
    """An item of a list, which later ones follow or nest in."""

    layout: Layout
    margin: int
    number: int

    @classmethod
    def following(cls, sibling: "_Item | None", layout: Layout, margin: int) -> "_Item":
        if sibling and sibling.layout.kind == layout.kind:
            return cls(layout, margin, sibling.number + 1)
        return cls(layout, margin, layout.first_number)

    @property
    def marker(self) -> str:
        return f"{self.number}. " if self.layout.kind == "number" else "- "

    @property
    def box(self) -> str:
        if self.layout.kind != "checklist":
            return ""
        return "[x] " if self.layout.is_ticked else "[ ] "

    @property
    def text_column(self) -> int:
        return self.margin + len(self.marker)


def _block_of(paragraph: Paragraph) -> tuple[str, bool]:
    layout = paragraph.layout
    if layout.kind in _LISTS:
        return "list", layout.is_quoted
    return "code" if layout.kind == "code" else "prose", layout.is_quoted


def _link(parts: Sequence[tuple[str, Style]], link: str) -> str:
    address = escape_address(link)
    text = "".join(text for text, _ in parts)
    if text == link and _WEB_ADDRESS.match(link):
        return f"<{address}>"
    return _around(_LINE_BREAK.sub(" ", _styled(parts)), "[", f"]({address})")


def _styled(parts: Sequence[tuple[str, Style]]) -> str:
    return "".join(_with_style(escape_inline(text), style) for text, style in parts)


def _with_style(text: str, style: Style) -> str:
    if style.is_italic:
        text = _around(text, "*", "*")
    if style.is_bold:
        text = _around(text, "**", "**")
    if style.is_struck:
        text = _around(text, "~~", "~~")
    if style.is_highlighted:
        text = _around(text, "<mark>", "</mark>")
    if style.baseline:
        tag = "sup" if style.baseline > 0 else "sub"
        text = _around(text, f"<{tag}>", f"</{tag}>")
    return text


def _around(text: str, opening: str, closing: str) -> str:
    """Marks go inside any white space at the ends, where Markdown needs them."""
    core = text.strip()
    return text.replace(core, f"{opening}{core}{closing}", 1) if core else text
