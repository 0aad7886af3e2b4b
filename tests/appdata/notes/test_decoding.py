"""Bodies and tables: real ones, generated ones, and damaged ones."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from macwright.appdata.errors import DecodeError
from macwright.appdata.notes.body import SkimmedBody, decode_body
from macwright.appdata.notes.table import decode_table
from macwright.demo.notes.blobs import CHECKLIST, Run, document, field, styled_text, table
from tests.support import outside_data

TEXT = st.text("ab \n😀é\ufffc", max_size=6)
RUNS = st.lists(
    st.builds(
        Run,
        TEXT,
        paragraph=st.sampled_from([None, 0, 4, 102, 103, 77]),
        weight=st.integers(0, 3),
        link=st.sampled_from([None, "https://example.com", "mailto:" + "a" * 200]),
    )
)


def sample(name):
    return outside_data(f"apps/notes/blobs/{name}_gzipped.bin").read_bytes()


def cells(blob):
    return [[cell.text for cell in row] for row in decode_table(blob)]


def links(body):
    return {span.link for paragraph in body.paragraphs for span in paragraph.spans} - {""}


def test_every_real_body_decodes_and_skims_alike():
    blobs = [path for path in outside_data("apps/notes/blobs").iterdir() if "table" not in path.name]
    assert len(blobs) == 11
    for blob in (path.read_bytes() for path in blobs):
        body = decode_body(blob)
        skimmed = SkimmedBody(blob)
        assert body.text == skimmed.text != ""
        assert links(body) == set(skimmed.links())


def test_real_tables():
    assert cells(sample("table")) == [
        ["Row 1 Column 1", "Row 1 Column 2"],
        ["Row 2 Column 1", "Row 2 Column 2"],
    ]
    assert cells(sample("right_to_left_table")) == [["", "اول"], ["نهاية", ""]]
    assert cells(sample("table_formats"))[1:] == [
        ["Bold italics", "Underline"],
        ["Mixed bold italics underline", ""],
    ]


@pytest.mark.parametrize(
    ("name", "features"),
    [("url", {"links"}), ("list_indents", {"ticks"}), ("wide_characters", {"tags"}), ("block_quotes", set())],
)
def test_what_a_real_body_holds(name, features):
    assert decode_body(sample(name)).features == features


@pytest.mark.parametrize(
    ("kind", "feature"),
    [("public.url", "links"), ("com.apple.notes.table", "tables"), ("a.kind.yet.to.come", "attachments")],
)
def test_no_attachment_goes_unreported(kind, feature):
    assert decode_body(document(styled_text([Run("\ufffc", attachment=("A", kind))]))).features == {feature}


@given(RUNS)
def test_each_character_keeps_its_style(runs):
    blob = document(styled_text(runs))
    body = decode_body(blob)
    assert body.text == "".join(run.text for run in runs)
    spans = [span for paragraph in body.paragraphs for span in paragraph.spans]
    assert [(each, span.style.is_bold, span.link or None) for span in spans for each in span.text] == [
        (each, run.weight % 2 == 1, run.link) for run in runs for each in run.text.replace("\n", "")
    ]
    assert set(SkimmedBody(blob).links()) >= links(body)


@given(TEXT, st.lists(st.integers(-2, 5)))
def test_no_text_is_lost_whatever_the_lengths_of_the_runs(text, lengths):
    runs = b"".join(field(5, field(1, length) + field(5, index % 2)) for index, length in enumerate(lengths))
    assert decode_body(document(field(2, text) + runs)).text == text


@given(st.integers(1, 4).flatmap(lambda width: st.lists(st.tuples(*[TEXT] * width), min_size=1, max_size=4)))
def test_a_table_keeps_its_cells(rows):
    assert cells(table(rows)) == list(map(list, rows))


@given(st.data())
def test_damage_is_a_decode_error_and_nothing_else(data):
    body = document(
        styled_text([Run("é😀\n", CHECKLIST, link="https://a.b"), Run("x", attachment=("a", "b"))])
    )
    for decode, blob in ((decode_body, body), (SkimmedBody, body), (decode_table, table([["a", "b"]]))):
        content = bytearray(gzip.decompress(blob))
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
        with suppress(DecodeError):
            decode(gzip.compress(content))
        with pytest.raises(DecodeError):
            decode(blob[: data.draw(st.integers(0, len(blob) - 1))])


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: gzip.compress(bytes(20_000_001), 1), "over 20 MB"),
        (lambda: document(field(2, "\n" * 200_000)), "over 200,000 paragraphs"),
        (lambda: document(field(5, b"") * 200_001), "over 200,000 changes"),
        (lambda: document(field(9, 1) * 500_001), "over 500,000 fields"),
    ],
)
def test_a_body_past_a_limit_is_refused(make, limit):
    with pytest.raises(DecodeError, match=limit):
        decode_body(make())


def test_a_table_past_the_limit_is_refused():
    with pytest.raises(DecodeError, match="over 100,000 cells"):
        decode_table(table([[""] * 400] * 251))


def test_deep_nesting_is_never_entered():
    nested = b""
    for _ in range(3_000):
        nested = field(2, nested)
    assert decode_body(document(field(2, "text") + field(5, field(1, 4) + nested))).text == "text"
