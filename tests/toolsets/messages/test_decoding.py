"""The decoders, on blobs that Apple's software wrote and on generated ones."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from macwright.appdata.errors import DecodeError
from macwright.demo.messages.blobs import Url, attributed_body, binary_plist, keyed_archive, poll_payload
from macwright.toolsets.messages.decode.balloons import LINK_BUNDLE, decode_card, decode_poll
from macwright.toolsets.messages.decode.body import decode_body, text_bytes
from macwright.toolsets.messages.decode.edits import decode_revisions
from macwright.toolsets.messages.decode.typedstream import unarchive
from tests.support import outside_data

BOLD = "__kIMTextBoldAttributeName"
HEADER = b"\x04\x0bstreamtyped\x81\xe8\x03"
values = st.integers(-(2**31) + 1, 2**31 - 1) | st.text() | st.binary() | st.text().map(Url)
runs = st.lists(st.tuples(st.text(min_size=1), st.dictionaries(st.text(), values, max_size=3)), max_size=6)


def samples(listing):
    """The name, bytes and expected values of each real blob in a listing."""
    folder = outside_data("messages")
    expected = json.loads((folder / listing).read_text(encoding="utf-8"))
    assert expected
    return [(name, (folder / name).read_bytes(), facts) for name, facts in expected.items()]


@st.composite
def damaged(draw, blobs):
    """A blob with a few bytes replaced, added or removed."""
    blob = bytearray(draw(blobs))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(blob)))
        blob[start : start + draw(st.integers(0, 3))] = draw(st.binary(max_size=3))
    return bytes(blob)


def test_real_bodies_match_an_independent_decoder():
    for name, blob, expected in samples("expected.json"):
        body = decode_body(blob)
        assert body.damaged == expected["corrupt"], name
        if body.damaged:
            assert body.text.startswith(expected["salvage_prefix"]), name
            continue
        (string,) = unarchive(blob)
        assert body.text == string.text == text_bytes(blob).decode() == expected["text"], name
        decoded = [
            {
                "utf16_length": run.utf16_length,
                "attributes": {
                    key: value if isinstance(value, str | int | float) else None
                    for key, value in run.attributes.items()
                },
            }
            for run in string.runs
        ]
        assert decoded == expected["runs"], name


def test_real_edit_histories_match():
    for name, blob, expected in samples("expected_edits.json"):
        revisions = decode_revisions(blob)
        edits = {
            str(part): [{"date": version.seconds, "text": version.text} for version in versions]
            for part, versions in revisions.edits.items()
        }
        assert revisions.part_count == expected["parts"], name
        assert list(revisions.unsent_parts) == expected["unsent_parts"], name
        assert edits == expected["edits"], name


def test_real_archives_of_other_classes():
    decoded = {
        path.name: unarchive(path.read_bytes()) for path in outside_data("messages/foundation").iterdir()
    }
    assert decoded["NSDictionaryNested"] == [{"arr": [1, 2], "data": b"\1\2", "num": 7}]
    assert decoded["NSURLRelative"] == ["https://example.com/dir/page.html"]
    assert decoded["NumberInt64"] == [-9_000_000_000]
    assert decoded["NumberFloat"] == [3.5]
    assert decoded["NSArrayWithNull"] == [["x", None, "y"]]


@pytest.mark.parametrize(
    ("folder", "kind"),
    [
        ("app_message", "app"),
        ("app_store", "app_store"),
        ("collaboration_message", "collaboration"),
        ("music_message", "music"),
        ("shared_placemark", "place"),
        ("url_message", "link"),
    ],
)
def test_real_bubbles_have_something_to_show(folder, kind):
    cards = [
        decode_card(LINK_BUNDLE, path.read_bytes()) for path in outside_data(f"messages/{folder}").iterdir()
    ]
    assert {card.kind for card in cards} == {kind}
    assert all(card.title or card.url for card in cards)


def test_a_bubble_without_text_is_marked_unsupported():
    assert decode_card("com.apple.Handwriting.HandwritingProvider", b"strokes").kind == "unsupported"
    assert decode_card("plugin:team:com.example.game", keyed_archive({"score": 3})).kind == "unsupported"


@given(runs)
def test_an_archived_body_decodes_to_the_same_runs(given_runs):
    blob = attributed_body(given_runs)
    text = "".join(text for text, _ in given_runs)
    (string,) = unarchive(blob)
    assert [run.attributes for run in string.runs] == [
        {"__kIMMessagePartAttributeName": 0, **attributes} for _, attributes in given_runs
    ]
    assert string.text == decode_body(blob).text == text_bytes(blob).decode() == text


@given(st.text(), st.text(min_size=1), st.text())
def test_a_run_covers_its_own_characters_whatever_comes_before(before, bold, after):
    body = decode_body(attributed_body([(before, {}), (bold, {BOLD: 1}), (after, {})]))
    assert body.stretches("styles") == [(len(before), len(before) + len(bold), ("bold",))]


@settings(max_examples=300)
@given(damaged(runs.map(attributed_body)))
def test_a_damaged_body_gives_text_that_agrees_with_the_index(blob):
    with suppress(DecodeError):
        unarchive(blob)
    text = decode_body(blob).text
    if quick_text := text_bytes(blob):
        assert text == quick_text.decode(errors="replace")


PLISTS = [
    keyed_archive({"richLinkMetadata": {"title": "é", "URL": Url("https://example.com")}}),
    poll_payload({"orderedPollOptions": [{"optionIdentifier": "1", "text": "tea"}]}),
    binary_plist({"otr": {"0": {}}, "rp": [0], "ec": {"0": [{"d": 1.0, "t": attributed_body("a")}]}}),
]


@settings(max_examples=300)
@given(damaged(st.sampled_from(PLISTS)))
def test_a_damaged_plist_raises_nothing_but_decode_error(blob):
    for decode in (decode_revisions, decode_poll, lambda payload: decode_card(LINK_BUNDLE, payload)):
        with suppress(DecodeError):
            assert "\\ud" not in repr(decode(blob))


def test_a_utf16_body_and_a_big_endian_stream_are_read():
    assert decode_body("\ufeffhé".encode("utf-16-le")).text == "hé"
    assert unarchive(b"\x04\x0btypedstream\x81\x03\xe8\x84\x01i\x81\x01\x02") == [0x0102]


def test_nesting_past_the_limit_is_refused():
    nested = HEADER + b"\x84\x01@\x84\x84\x84\x01X\x00\x85" + b"\x92\x84\x93" * 10_000
    with pytest.raises(DecodeError, match="64 deep"):
        unarchive(nested)
