"""From text to the terms that search compares."""

import re
import threading
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

import snowballstemmer

_FILLERS = """
a an the my me i im ive id you your it its is are am be was were been to of for and or with that this these
those there please can could would will should just some so as at by do does did s t m ll re ve d we us our he
she him her his they them their want need like now hey then than if also really very
"""
_EMPTY = frozenset(_FILLERS.split())
# What a request's own details are, which matters where their words do not.
_DETAILS = [
    (re.compile(pattern, re.IGNORECASE), f" {meaning} ")
    for pattern, meaning in (
        (r"\bright now\b", ""),
        (r"\bwi-fi\b", "wifi"),
        (r"\be-mail", "email"),
        (r"\bto[- ]dos?\b(?= (?:list|item)|$)|\bto-dos?\b", "todo"),
        (r"\b[\w.+-]{1,64}@[\w-]+\.[\w.]+", "email"),
        (r"https?://\S+|\b[\w.-]{1,64}\.(?:com|org|net|io|dev|edu|gov|co\.uk)\b\S*", "website"),
        (r"(?:[~/][\w./~-]{0,200}|\b[\w-]{1,64})\.(?:txt|md|log|json|csv)\b", "text file"),
        (r"(?:[~/][\w./~-]{0,200}|\b[\w-]{1,64})\.(?:pdf|docx?|xlsx?|png|jpe?g|mov|mp4|dmg)\b", "file"),
        (r"(?<!\w)~?/[\w./-]+", "folder"),
        (r"\b\d{1,2}(?::\d\d)? ?[ap]m\b|\b\d{1,2}:\d\d\b|\bnoon\b", "oclock"),
        (r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b", "weekday"),
        (r"(?-i:\b[A-Z]\d{1,3}\b)", "cell"),
        (r"\d ?%", "percent"),
    )
]
# The stemmer would make these the same as a commoner word.
_KEPT = frozenset(("settings", "playing", "running", "copied", "selected", "selection", "hidden"))
_stemmer, _stemming = snowballstemmer.stemmer("english"), threading.Lock()


def words(text: str) -> list[str]:
    """Lower case, without accents, camel case or words that say nothing."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])(?<!Java)(?<!Apple)(?<!Text)(?<!Power)(?<!Air)", " ", text)
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced.casefold()))
    return [word for word in re.findall(r"[^\W_]+", plain) if word not in _EMPTY]


def request_words(text: str) -> list[str]:
    for pattern, meaning in _DETAILS:
        text = pattern.sub(meaning, text)
    return words(text)


def opening(text: str) -> str:
    """The first word, after any politeness."""
    found = re.match(r"(?:\W|please\b|hey\b|(?:can|could|would) you\b)*+([a-z]*)", text.lower())
    return found[1] if found else ""


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    with _stemming:  # It keeps the word in hand as its own state.
        return word if word in _KEPT else str(_stemmer.stemWord(word))


@cache
def phrasings() -> dict[str, list[str]]:
    """By recipe id. They are kept out of the recipes' own files, which people read."""
    rows = (line.partition("\t") for line in _data("phrasings.tsv"))
    return {recipe_id: phrases.split(" | ") for recipe_id, _, phrases in rows}


def _data(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@cache
def synonyms() -> dict[str, set[str]]:
    """Each word in the list, with the stems of those that can stand for it."""
    found: dict[str, set[str]] = defaultdict(set)
    for group in map(str.split, _data("synonyms.txt")):
        for word in group:
            found[word].update(stem(other) for other in group if other != word)
    return dict(found)
