import email
import email.policy
import re
from email.message import EmailMessage

from hypothesis import given, settings
from hypothesis import strategies as st

from macwright.appdata.errors import DecodeError
from macwright.core.context import CallContext
from macwright.toolsets.mail.mime.body import BodyText, body_of, searchable_text
from macwright.toolsets.mail.mime.emlx import parse_emlx
from macwright.toolsets.mail.mime.parts import Part
from macwright.toolsets.mail.render.body import as_markdown


def joined(pieces, size):
    return st.lists(st.sampled_from(pieces), max_size=size).map("".join)


@st.composite
def leaves(draw):
    part = EmailMessage()
    text = draw(joined(["a", "é", "北", " ", "\n", "--", "=", "From "], 12))
    name = draw(st.sampled_from([None, "a b.txt", "Tübingen " * 12 + ".pdf"]))
    part.set_content(text, cte=draw(st.sampled_from(["8bit", "base64", "quoted-printable"])), filename=name)
    return part


def multipart(children):
    part = EmailMessage()
    part.make_mixed()
    for child in children:
        part.attach(child)
    return part


def framed(mime):
    return b"%d\n%s" % (len(mime), mime)


def leaves_of(part):
    return [leaf for child in part.children for leaf in leaves_of(child)] or [part]


@settings(max_examples=40)
@given(
    st.recursive(
        leaves(), lambda parts: st.lists(parts, min_size=1, max_size=3).map(multipart), max_leaves=5
    ),
    st.sampled_from([email.policy.default, email.policy.SMTP]),
)
def test_parts_are_cut_where_the_standard_library_cuts_them(message, policy):
    mime = message.as_bytes(policy=policy)
    parsed = email.message_from_bytes(mime, policy=email.policy.default)
    expected = [
        (p.get_filename() or "", p.get_payload(decode=True)) for p in parsed.walk() if not p.is_multipart()
    ]
    assert [(p.headers.filename, p.content()) for p in leaves_of(parse_emlx(framed(mime)).root)] == expected


MIME_PIECES = [
    *[
        "Content-Type: ",
        "multipart/mixed",
        "multipart/alternative",
        "message/rfc822",
        "text/html",
        "; boundary=b",
    ],
    *[
        "; charset=",
        "; name*0*=",
        "; name*=",
        "; name=",
        "; format=flowed",
        "utf-16",
        "idna",
        "x''%ff",
        '"',
        "=?",
    ],
    *[
        "?B?",
        "?=",
        "\nContent-Transfer-Encoding: base64",
        "\n",
        "\n\n",
        "\r\n",
        "\n--b\n",
        "\n--b--",
        "é",
        "\0",
        "> ",
    ],
]


@settings(max_examples=200)
@given(joined(MIME_PIECES, 25))
def test_any_mime_is_read_or_refused(text):
    try:
        root = parse_emlx(framed(f"Content-Type: {text}".encode())).root
    except DecodeError:
        return
    assert all(piece.text.strip() for piece in body_of(root, Part.content) if piece.is_html)


def test_nesting_and_parts_are_limited():
    deep = b"Content-Type: message/rfc822\n\n" * 5_000
    many = b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\nx\n" * 5_000
    assert all("over 2,000 parts" in parse_emlx(framed(mime)).damage for mime in (deep, many))


HTML_PIECES = [
    *["one ", "two", " ", "&amp;", "&eacute;", "<br>", "<div>", "</div>", "<p>", "<span>", "</span>", "<li>"],
    *[
        '<span title="a>b">',
        "<!-- <p>c -->",
        "<style>p{}</style>",
        "<blockquote>",
        "<img alt='pic'>",
        "1 < 2",
    ],
]


@settings(max_examples=100)
@given(joined(HTML_PIECES, 15))
def test_the_index_has_the_letters_that_are_shown(html):
    shown = as_markdown([BodyText(html, True)], CallContext()).replace("(image:", "")
    assert re.findall(r"\w", searchable_text(BodyText(html, True))) == re.findall(r"\w", shown)


CSS_PIECES = [
    *[
        "color:",
        "font-size:",
        "background:",
        "opacity:",
        "font:",
        "display:",
        "@media ",
        "rgb(",
        "hsl(",
        "none",
    ],
    *[
        "1e999",
        "-",
        "0",
        ".",
        "px ",
        "%",
        "#",
        "f",
        ")",
        "(",
        "{",
        "}",
        ";",
        ",",
        "\\",
        "p",
        ":",
        "*",
        "[",
        "/",
    ],
]


@settings(max_examples=150)
@given(joined(CSS_PIECES, 12))
def test_no_css_loses_the_text(css):
    html = f'<style>{css}</style><style>p{{{css}}}</style><p style="{css}" bgcolor="{css}">words'
    assert as_markdown([BodyText(html, True)], CallContext()) in ("words", "[hidden: words]")
