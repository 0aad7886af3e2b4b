"""HTML as compact Markdown. `body.py` also runs this module as a program, for HTML that may be costly."""

import math
import re
import sys
from dataclasses import dataclass
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from macwright.toolsets.mail.mime.body import BLOCK_TAGS, BodyText, searchable_text
from macwright.toolsets.mail.render.markers import clean, escape, hide, split_hidden
from macwright.toolsets.mail.render.visibility import Appearance, Styles, can_hide_text

_NOT_TEXT = frozenset({"head", "style", "script", "title", "template", "iframe", "noembed", "noframes"})
_UNSHOWN_CONTENT = re.compile("<(?i:template|iframe|noembed|noframes)")
"""Those of the elements above whose content `searchable_text` would keep."""
_PARAGRAPHS = frozenset({"p", "table", "dl", "figure", "blockquote", "pre", "hr"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_EMPHASIS = {"b": "**", "strong": "**", "s": "~~", "strike": "~~", "del": "~~"}
_LINK_SCHEME = re.compile(r"(?i)(?!javascript|vbscript|data|cid|file)[a-z][a-z0-9+.-]*:")
_HEADING_MARK = re.compile("^#{2,6} ")
_MAX_QUOTE_DEPTH = 10
_REWRITTEN = frozenset({"a", "blockquote", "ol", "tr", "ul", *_HEADINGS, *_EMPHASIS})
_MAX_REWRITES = 40
"""Each of those elements goes over all its content again. Inside this many, only the words are kept."""

# These stand in the text until `_tidy` turns them into spaces and line breaks.
_EDGE = "\x0b"
"""The edge of a block. Edges that meet make one line break."""
_KEPT_SPACE = "\x0c"
_BREAKS = re.compile(f"[ \n{_EDGE}]{{2,}}|{_EDGE}")
_SPACES = re.compile(r"[ \t\n]{2,}|[\t\n]")


@dataclass(slots=True)
class _OpenElement:
    node: LexborNode
    tag: str
    appearance: Appearance
    rewrites: int
    """How many of it and its ancestors are in `_REWRITTEN`."""
    next_child: LexborNode | None
    pieces: list[tuple[str, str]]
    """Each finished child's tag and text."""


def render_html(source: str, *, as_markdown: bool, max_steps: float = math.inf) -> str:
    """The text, with what is hidden enclosed as `markers` does. Without `as_markdown`, only the words."""
    tree = LexborHTMLParser(source)
    if not as_markdown and not can_hide_text(tree):  # Several times quicker, and true of most personal mail.
        if _UNSHOWN_CONTENT.search(source):
            tree.strip_tags(list(_NOT_TEXT))
        return clean(searchable_text(BodyText(tree.html or "", is_html=True)))
    styles = Styles(tree, max_steps)

    def opened(node: LexborNode, tag: str, inherited: Appearance, rewrites: int) -> _OpenElement:
        if tag in _REWRITTEN:
            rewrites += 1
        return _OpenElement(
            node, tag, styles.appearance(node, tag, inherited), rewrites, node.first_child, []
        )

    assert tree.root
    # A loop, not recursion: a long thread with unclosed tags nests thousands deep.
    stack = [opened(tree.root, "html", Appearance(), 0)]
    while True:
        element = stack[-1]
        if node := element.next_child:
            element.next_child = node.next
            if node.is_text_node:
                element.pieces.append(("", _text(node.text_content or "", element, as_markdown)))
            elif node.is_element_node and (tag := node.tag or "") not in _NOT_TEXT:
                stack.append(opened(node, tag, element.appearance, element.rewrites))
            continue
        stack.pop()
        text = (
            _as_markdown(element) if as_markdown and element.rewrites <= _MAX_REWRITES else _as_words(element)
        )
        if not stack:
            return _tidy(text).replace(_KEPT_SPACE, " ") if as_markdown else text.replace(_EDGE, "\n")
        stack[-1].pieces.append((element.tag, text))


def _text(text: str, element: _OpenElement, as_markdown: bool) -> str:
    text = clean(text)
    if as_markdown:
        text = escape(text)
    if element.appearance.is_hidden:
        return hide(text) if text.strip() else text[:1] and " "
    if not as_markdown:
        return text
    return text.replace(" ", _KEPT_SPACE) if element.appearance.keeps_spaces else _SPACES.sub(" ", text)


def _as_words(element: _OpenElement) -> str:
    if element.tag == "img":
        return f" {_text(element.node.attributes.get('alt') or '', element, as_markdown=False)} "
    text = "".join([text for _, text in element.pieces])
    return f"{_EDGE}{text}{_EDGE}" if element.tag in BLOCK_TAGS else text


def _as_markdown(element: _OpenElement) -> str:
    tag = element.tag
    if element.appearance.is_removed or tag == "br":
        return "\n" if tag == "br" and not element.appearance.is_removed else _as_words(element)
    if tag == "img":
        return _picture(element)
    if tag in ("ul", "ol"):
        return _list(element)
    if tag == "tr":
        return _row(element)
    text = "".join([text for _, text in element.pieces])
    if tag == "a":
        address = element.node.attributes.get("href") or ""
        # A button is often a picture with no description.
        if not text.strip() and _LINK_SCHEME.match(address) and _shows_picture(element):
            text = " (image) "
        return _link(text, address)
    if tag in _EMPHASIS:
        return _emphasis(text, _EMPHASIS[tag])
    if tag in _HEADINGS and (title := _one_line(text)):
        return f"\n\n{'#' * int(tag[1])} {title}\n\n"
    if tag == "blockquote":
        text = _quotation(text)
    if tag in _PARAGRAPHS:
        return f"\n\n{text}\n\n"
    return f"{_EDGE}{text}{_EDGE}" if tag in BLOCK_TAGS else text


def _picture(element: _OpenElement) -> str:
    """Never Markdown's own form, which would have a viewer fetch it and so tell the sender."""
    alt = " ".join(clean(element.node.attributes.get("alt") or "").split())
    alt = escape(alt.replace("[", "(").replace("]", ")"))
    if element.appearance.is_hidden:
        return hide(alt)
    return f" (image: {alt}) " if alt else ""


def _shows_picture(element: _OpenElement) -> bool:
    return not element.appearance.is_invisible and element.node.css_first("img") is not None


def _link(text: str, address: str) -> str:
    address = clean(address).strip()
    label = _one_line(text)
    shown, hidden = split_hidden(label)
    if not _LINK_SCHEME.match(address) or split_hidden(address)[1] or not shown.strip():
        return text
    address = re.sub(r"[\s()<>\[\]]", lambda found: quote(found[0]), address)
    if not hidden and _bare(address) == _bare(label):
        return _replace_words(text, label if address.startswith("mailto:") else address)
    label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", label)
    return _replace_words(text, f"[{label}]({address})")


def _bare(address: str) -> str:
    return re.sub(r"^(?:https?://|mailto:)|/$", "", address.lower())


def _emphasis(text: str, mark: str) -> str:
    words = _tidy(text)
    if "\n" in words or mark in words or not split_hidden(words)[0].strip():
        return text
    return _replace_words(text, f"{mark}{words}{mark}")


def _replace_words(text: str, words: str) -> str:
    """Keep the spaces and breaks around a text."""
    return text[: len(text) - len(text.lstrip())] + words + text[len(text.rstrip()) :]


def _quotation(text: str) -> str:
    lines = _tidy(text).split("\n")
    deepest = "> " * _MAX_QUOTE_DEPTH
    return "\n".join(line if line.startswith(deepest) else f"> {line}" for line in lines if any(lines))


def _list(element: _OpenElement) -> str:
    start = element.node.attributes.get("start") or ""
    number = int(start) if start.isdecimal() and len(start) < 10 else 1
    lines = []
    for tag, text in element.pieces:
        if not (item := _tidy(text)):
            continue
        marker = 2 * _KEPT_SPACE
        if tag == "li":
            marker = f"{number}. " if element.tag == "ol" else "- "
            number += 1
        lines.append(marker + re.sub(r"\n+", "\n" + _KEPT_SPACE * len(marker), item))
    return _EDGE + "\n".join(lines) + _EDGE


def _row(element: _OpenElement) -> str:
    """A row of short cells is data, and goes on one line. Any other is layout, and its cells are blocks."""
    tags = [tag for tag, _ in element.pieces if tag in ("td", "th")]
    cells = [_tidy(text) for tag, text in element.pieces if tag in ("td", "th")]
    if sum(map(bool, cells)) < 2 or any("\n" in cell for cell in cells):
        return _EDGE + _EDGE.join(cells) + _EDGE
    line = "| " + " | ".join(_HEADING_MARK.sub("", cell).replace("|", r"\|") for cell in cells) + " |"
    if "td" not in tags:
        line += "\n" + "|---" * len(cells) + "|"
    return _EDGE + line + _EDGE


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _tidy(text: str) -> str:
    """Trim the ends, and leave at most one space, or one blank line, between two words."""
    return _BREAKS.sub(_break_for, text.strip(f" \n{_EDGE}"))


def _break_for(found: re.Match[str]) -> str:
    run = found[0].replace(" ", "")
    if not run:
        return " "
    # A <br> adds a line, unless it only ends a block's last one.
    return "\n\n" if run.count("\n") > 1 or f"{_EDGE}\n" in run else "\n"


if __name__ == "__main__":
    rendered = render_html(sys.stdin.buffer.read().decode(), as_markdown=sys.argv[1] == "markdown")
    sys.stdout.buffer.write(rendered.encode())
