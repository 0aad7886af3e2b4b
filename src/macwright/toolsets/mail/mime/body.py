"""Which parts of a message are its body and which are attachments, and the body's text."""

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from macwright.toolsets.mail.mime.parts import Part, decode_text

_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_TEXT_TYPES = ("text/plain", "text/html", "text/enriched", "message/delivery-status")
_ENCLOSED_HEADERS = ("From", "To", "Date", "Subject")

BLOCK_TAGS = frozenset(
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure "  # noqa: SIM905
    "footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table td th tr "
    "ul".split()
)
"""The HTML elements at which a word ends."""

# Each pattern takes the rest of the text if it finds no end, so that none is tried again and again.
_ATTRIBUTES = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+>?"""
_NOT_TEXT = re.compile(r"<(?:!--.*?(?:-->|\Z)|(style|script|title)\b.*?(?:</\1\s*>|\Z))", re.I | re.S)
_TAG = re.compile(rf"<(?:/?([a-zA-Z][^\s/>]*+)|[!?]){_ATTRIBUTES}")
_MARKUP_OR_SPACE = re.compile(rf"\s+|&nbsp;|{_NOT_TEXT.pattern}|{_TAG.pattern}", re.I | re.S)
_IMAGE = re.compile(rf"<[iI][mM][gG](?=[\s/>]){_ATTRIBUTES}")
_ALT = re.compile(r"""\salt=(?:"([^"]*)|'([^']*)|([^\s>]*))""", re.I)
_OVERLONG_REFERENCE = re.compile(r"&#[0-9]{100,};?")  # `int` refuses thousands of digits.
_QUOTE_MARKS = re.compile(r"^>[> ]*", re.M)


class BodyText(NamedTuple):
    """One piece of a body. Mail splits a body wherever an attachment stands in it."""

    text: str
    is_html: bool
    is_shown: bool = True
    """False for an alternative that Mail does not show."""


def is_encrypted(root: Part) -> bool:
    return root.headers.mime_type in _ENCRYPTED_TYPES


def attachments_in(part: Part) -> Iterator[Part]:
    """Every part that has a file name or is not text, with those of enclosed messages."""
    is_container = part.children or part.headers.mime_type.startswith("multipart/")
    if part.headers.filename or not (is_container or _is_body_text(part)):
        yield part
    for child in part.children:
        yield from attachments_in(child)


def body_of(part: Part, content_of: Callable[[Part], bytes]) -> list[BodyText]:
    """The pieces that Mail shows, in order. Of several alternatives, that is the last one."""
    mime_type = part.headers.mime_type
    if mime_type == "multipart/alternative":
        alternatives = filter(None, (body_of(child, content_of) for child in reversed(part.children)))
        pieces = next(alternatives, [])
        # Of a message that is all pictures, only the plain form has words by which to find it.
        if all(map(_is_only_markup, pieces)):
            pieces += [piece._replace(is_shown=False) for piece in next(alternatives, [])]
        return pieces
    if part.children and mime_type == "message/rfc822":
        return enclosed_body(part.children[0], content_of)
    if part.children:
        return [piece for child in part.children for piece in body_of(child, content_of)]
    # A multipart whose boundary never appears is shown as it is, as by other mail programs.
    if not _is_body_text(part) and not mime_type.startswith("multipart/"):
        return []
    text = decode_text(content_of(part), part.headers.charset).replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        return []
    if part.headers.is_flowed:
        text = _unwrap(text, deletes_space=part.headers.deletes_flow_space)
    return [BodyText(text, mime_type == "text/html")]


def enclosed_body(message: Part, content_of: Callable[[Part], bytes]) -> list[BodyText]:
    """The body of a message within another, after its main headers."""
    lines = [f"{name}: {value}" for name in _ENCLOSED_HEADERS if (value := message.header(name))]
    return [BodyText("\n".join(["Enclosed message:", *lines]), is_html=False), *body_of(message, content_of)]


def searchable_text(piece: BodyText) -> str:
    """All the words of a piece, shown or hidden. It takes linear time, whatever the text is."""
    if not piece.is_html:
        return _QUOTE_MARKS.sub("", piece.text) if ">" in piece.text else piece.text
    # Texts and tags' names, in turn.
    pieces = _TAG.split(_IMAGE.sub(_description, _NOT_TEXT.sub("", piece.text)))
    pieces[1::2] = ["\n" if name and name.lower() in BLOCK_TAGS else "" for name in pieces[1::2]]
    return html.unescape(_OVERLONG_REFERENCE.sub("", "".join(pieces)))


def _is_only_markup(piece: BodyText) -> bool:
    position = 0
    while piece.is_html and (found := _MARKUP_OR_SPACE.match(piece.text, position)):
        position = found.end()
    return position == len(piece.text)


def _description(image: re.Match[str]) -> str:
    alt = _ALT.search(image[0])
    return f" {alt[alt.lastindex or 0].replace('<', '&lt;')} " if alt else " "


def _is_body_text(part: Part) -> bool:
    headers = part.headers
    is_file = headers.is_marked_attachment or (headers.filename and headers.is_detached)
    return headers.mime_type in _TEXT_TYPES and not is_file


def _unwrap(text: str, *, deletes_space: bool) -> str:
    """Undo `format=flowed` (RFC 3676), in which a line that ends in a space goes on in the next."""
    pieces = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != open_depth:
            pieces.append("\n" + "> " * depth)
        goes_on = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if goes_on and deletes_space else content)
        open_depth = depth if goes_on else None
    return "".join(pieces)[1:]
