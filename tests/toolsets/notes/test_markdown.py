"""A note's Markdown, as a Markdown parser reads it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from macwright.appdata.errors import DecodeError
from macwright.appdata.notes.body import decode_body
from macwright.demo.notes.blobs import (
    BULLET,
    CHECKLIST,
    HEADING,
    MONOSPACED,
    NUMBER,
    Run,
    document,
    styled_text,
)
from macwright.toolsets.notes.markdown import Embedded, render_markdown
from tests.support import outside_data

PARSER = MarkdownIt().enable(["table", "strikethrough"])
MARKUP = st.lists(st.sampled_from([*"\\`*_[]()<>!#-+=|~&;:.1a é\u2028", "&amp;", "<b>", "1. ", "~~", "    "]))


def rendered(*runs):
    return render_markdown(decode_body(document(styled_text(runs))), lambda _reference: Embedded("?"))


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ("list_indents", "- [ ] Checklist\n  - [ ] Indented checklist 1\n    - [ ] Indented checklist 2"),
        (
            "list_indents",
            "- Dashed list indent 2\n- Dashed list\n\n1. Numbered list\n   1. Numbers list indent 2",
        ),
        (
            "color_formatting",
            "- [ ] Checklist, unchecked, red in the middle\n- [x] Checklist, checked, red at",
        ),
        ("color_formatting", "Super script <sup>red</sup>\n\nSubscript <sub>red</sub>"),
        (
            "block_quotes",
            "> This is a block quote\n\n```\nThis is monostyled\n```\n\n> ```\n> This is a mono",
        ),
        (
            "text_decorations",
            "**Bold body**\n*Italic body*\n***Bold italic body***\nUnderlined body\n~~Strike",
        ),
        ("url", "that [**Jim Nettles**](https://en.m.wikipedia.org/wiki/Jim_Nettles) followed [his older"),
        ("emoji_formatting_1", "🚀1🚀2🕹️**3💻4🖥️5🧑\u200d💻6👩\u200d💻7**"),
        ("html", "\\<HTML>\n\t\\<head>"),
    ],
)
def test_real_bodies(sample, expected):
    body = decode_body(outside_data(f"apps/notes/blobs/{sample}_gzipped.bin").read_bytes())
    assert expected in render_markdown(body, lambda _reference: Embedded("?"))


def test_numbers_go_on_past_a_nested_list_and_start_again_after_text():
    runs = [Run("a\n", NUMBER), Run("b\u2028c\n", BULLET, indent=3), Run("d\n", NUMBER), Run("e\n")]
    assert rendered(*runs, Run("f", NUMBER)) == "1. a\n   - b\n     c\n2. d\n\ne\n\n1. f"


def test_ordinary_text_is_left_as_it_is():
    text = "2 * 3 < 7, ~5 min, C:\\Users, snake_case & co. #1 at $5 (see https://example.com/a_b?c=d&e)"
    assert rendered(Run(text)) == text


@settings(max_examples=300)
@given(
    st.lists(MARKUP.map("".join), min_size=1, max_size=3),
    st.sampled_from([None, HEADING, BULLET, MONOSPACED]),
)
def test_a_notes_text_never_becomes_markup(lines, paragraph):
    text = "\n".join(lines)
    tokens = PARSER.parse(rendered(Run(text, paragraph)))
    allowed = {None: "p", HEADING: "h2", BULLET: "ul li p", MONOSPACED: "code"}[paragraph].split()
    leaves = [leaf for token in tokens for leaf in token.children or [token]]
    assert {token.tag for token in tokens} - {""} <= set(allowed)
    assert {leaf.type for token in tokens for leaf in token.children or ()} <= {"text", "softbreak"}
    assert "".join("".join(leaf.content for leaf in leaves).split()) == "".join(text.split())


@given(MARKUP.map("".join), MARKUP.map("".join), MARKUP.map("".join))
def test_a_link_stays_one_link_whatever_is_in_or_before_it(before, label, address):
    runs = [Run(f"x{before}", CHECKLIST), Run(f"x{label}", link=f"https://example.com/{address}")]
    leaves = [leaf for token in PARSER.parse(rendered(*runs)) for leaf in token.children or ()]
    assert [leaf.type for leaf in leaves if leaf.type not in ("text", "softbreak")] == [
        "link_open",
        "link_close",
    ]


def test_a_small_body_cannot_make_a_huge_text():
    with pytest.raises(DecodeError, match="10,000,000 characters"):
        rendered(Run("x\n" * 2_000, link="https://example.com/" + "x" * 100_000))
