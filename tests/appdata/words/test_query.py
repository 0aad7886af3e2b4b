import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from macwright.appdata.words.folding import fold
from macwright.appdata.words.query import parse_words
from macwright.appdata.words.snippets import snippet
from tests.appdata.words import naive


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("won't", "I won’t be home"),
        ("won’t", "I won't be home"),
        ("pokemon", "Pokémon"),
        ("POKÉMON", "poke\u0301mon"),
        ("chess game", "a game of chess"),
        ("dentist", "Two dentists"),
        ("dentist?", "the dentist"),
        ("(chess, game)", "a game of chess"),
        ("hotel", "à l’hôtel"),
        ("9-5", "9–5"),
        ("strasse", "Straße"),
        ("lodz soren istanbul", "Łódź, Søren, İstanbul"),
        ("viet", "Việt"),
        ("οδος", "ΟΔΌΣ"),
        ("еще", "Ещё"),
        ("שלום", "שָׁלוֹם"),
        ("محمد", "مُحَمَّد"),
        ("office abc", "oﬃce ＡＢＣ"),
        ("cooperate", "co\u00adoperate"),
        ("火锅", "今晚吃火锅吗"),
        ("iphone", "我的iPhone坏了"),
        ("ガス", "都市ｶﾞｽ"),
        ("ข้าว", "กินข้าวยัง"),
        ("학교", unicodedata.normalize("NFD", "대학교에서")),
        ("ㅠㅠ", "ㅋㅋㅠㅠ"),
        ("❤️", "love❤you"),
        ("1234 heic", "IMG_1234.HEIC"),
        ('"door code"', "the door\n code is"),
        ("„hello world“", "Hello, world!"),
        ('"-5"', "it is −5 outside"),
        ("cat OR dog food", "dog food"),
        ('cat -"hot dog"', "a hot cat and a dog"),
        ("-cat", "a dog"),
        ("", "anything"),
        ('"door code', "code for the door"),
        ("OR", "this or that"),
        ("this OR", "this or that"),
        ("--force", "use --force"),
        ("c++ 50% :)", "C++ is 50% fun :)"),
    ],
)
def test_finds(words, text):
    assert parse_words(words).matches(text)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("art", "a party"),
        ("chess game", "chess"),
        ('"chess game"', "a game of chess"),
        ('"door code"', "doors code"),
        ("cat or dog", "a cat"),
        ("cat OR dog food", "a cat"),
        ("cat -dog", "cats and Dogs"),
        ("cat –dog", "cats and dogs"),
        ('"cat OR dog"', "a cat"),
        ("c++", "a cat"),
        (":D", "a dog"),
        ("a.c", "abc"),
        ("%", "anything"),
        ('""', "anything"),
        ("かき", "かぎ"),
        ("하", "한"),
        ("ताब", "किताब"),
    ],
)
def test_does_not_find(words, text):
    assert not parse_words(words).matches(text)


def test_words_may_lie_in_different_texts_but_a_phrase_may_not():
    assert parse_words("door code").matches("the door", None, "code 4")
    assert not parse_words('"door code"').matches("the door", "code 4")
    assert not parse_words("door -code").matches("the door", "code 4")


def test_another_engine_can_read_the_parsed_query():
    words = parse_words('Café OR "Tea  Room" 火锅 -Closed')
    assert [[term.parts for term in group] for group in words.required] == [
        [("cafe",), ("tea", "room")],
        [("火锅",)],
    ]
    assert [term.needs_word_start for term in words.terms] == [True, True, False]
    assert [str(term) for term in words.excluded] == ["closed"]
    assert not parse_words(None)
    assert not parse_words(" \u200b")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(naive.queries, st.lists(naive.texts, min_size=4, max_size=6))
def test_agrees_with_a_naive_matcher(query, texts):
    words = parse_words(naive.typed(query))
    for fields in [texts, *([text] for text in texts)]:
        assert words.matches(*fields) == naive.matches(query, fields)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*'"-( \0\ud83d', " OR ", "ab"]) | st.characters()).map("".join))
def test_any_text_parses_into_terms_that_an_index_can_take(text):
    words = parse_words(text)
    for term in [*words.terms, *words.excluded]:
        assert all(part.encode() for part in term.parts)
        assert term.find(" ".join(term.parts))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text())
def test_unicode_form_makes_no_difference(text):
    assert fold(unicodedata.normalize("NFD", text)) == fold(text)


def test_a_snippet_shows_each_match_as_it_was_written():
    filler = "Große Straße… " * 400
    shown = snippet(parse_words("zebra pokemon"), f"{filler}my\nPokémon cards {filler}a Zebra {filler}")
    assert "my Pokémon cards" in shown
    assert "a Zebra" in shown
    assert shown.startswith("…")
    assert " … " in shown
    assert len(shown) < 230


def test_a_snippet_without_a_match_is_the_beginning():
    assert snippet(parse_words("zebra"), "one two three four five", length=9) == "one two three…"
    assert snippet(parse_words("zebra"), "short\ntext") == "short text"


@given(st.text(st.characters() | st.sampled_from("Ée\u0301’ßΣᎠ№\ud800ｶﾞ")))
def test_a_long_text_folds_as_a_short_one_does(text):
    padding = " " * 300
    assert fold(text + padding) == fold(text) + padding
