"""A slow, plain reading of what `words` means, for a small alphabet. It shares no code with macwright."""

from hypothesis import strategies as st

SAME_AS = dict(zip("AáÁBｂSØ’—\u00a0", "aaabbso'- ", strict=True)) | {"ß": "ss", "\u0301": "", "\u200b": ""}
LETTERS = "abso1"
BETWEEN_WORDS = " \n,'-"

texts = st.text([*"aaabbbso1    \n,'-+_猫犬😀", *SAME_AS], max_size=14)
_endings = st.sampled_from(["", "", "", "a", "b", "S", "猫", "’s", "'a", "—b", "-a"])
_words = st.tuples(st.sampled_from("abAáBｂßØ1猫犬😀+"), _endings).map("".join)
_long_words = st.text("abÁ", min_size=1, max_size=2)
terms = st.lists(_words, min_size=1, max_size=1) | st.lists(_long_words, min_size=2, max_size=2)
queries = st.tuples(
    st.lists(st.lists(terms, min_size=1, max_size=2), max_size=2), st.lists(terms, max_size=1)
)
"""Groups of alternatives, and exclusions. A term is a list of words."""


def typed(query):
    def term(words):
        return words[0] if len(words) == 1 else f"“{' '.join(words)}”"

    groups, exclusions = query
    wanted = [" OR ".join(map(term, group)) for group in groups]
    return " ".join(wanted + ["-" + term(words) for words in exclusions])


def matches(query, fields):
    def found(words):
        return any(_occurs([_plain(word) for word in words], _plain(field)) for field in fields)

    groups, exclusions = query
    return all(any(map(found, group)) for group in groups) and not any(map(found, exclusions))


def _plain(text):
    return "".join(SAME_AS.get(character, character) for character in text)


def _occurs(words, text):
    for start in range(len(text)):
        is_inside_word = start > 0 and text[start - 1] in LETTERS and text[start] in LETTERS
        if not is_inside_word and _begins_with(words, text[start:]):
            return True
    return False


def _begins_with(words, text):
    if not text.startswith(words[0]):
        return False
    rest = text[len(words[0]) :]
    next_word = rest.lstrip(BETWEEN_WORDS)
    return len(words) == 1 or (next_word != rest and _begins_with(words[1:], next_word))
