"""Turning text into the terms that search compares."""

import re
import threading
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

import snowballstemmer

POLITE_OPENING = r"(?:\W|please\b|hey\b|(?:can|could|would) you\b)*+"

_STOP_WORD_TEXT = """
a an the my me i im ive id you your it its is are am be was were been to of for and or with that this these
those there please can could would will should just some so as at by do does did s t m ll re ve d we us our he
she him her his they them their want need like now hey then than if also really very
"""
_STOP_WORDS = frozenset(_STOP_WORD_TEXT.split())
# These unify spellings, and replace a value such as an address or a time with the word for its kind.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), f" {meaning} ")
    for pattern, meaning in (
        (r"\bright now\b", ""),
        (r"\bwi-fi\b", "wifi"),
        (r"\be-mail", "email"),
        # "Text" is a message only in some positions.
        (r"\b(?:text messages?|text(?:s|ed|ing)|sms)\b", "imessage"),
        (r"(?<=\b(?:by|my) )text\b(?! (?:file|doc|edit))|\btext(?= (?:me|him|her|them|back)\b)", "imessage"),
        (r"(?<=\ba )text\b(?! (?:file|doc|edit|box|field|input|prompt|to speech))", "imessage"),
        (r"(?:(?<=\b(?:his|her|via) )|(?<=\blast )|(?<=\blatest ))text\b", "imessage"),
        (r"(?-i:\b[A-Z][a-z]{1,20}['’]s) text\b", "imessage"),
        (r"(?<=reply to )(?:that|this|the) text\b", "imessage"),
        (r"(?<=find )(?:that|the) text(?= (?:from|where|with)\b)", "imessage"),
        (r"(?-i:(?<= )Messages\b)", "imessage"),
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
_UNSTEMMED = frozenset(("settings", "playing", "running", "copied", "selected", "selection", "hidden"))
_stemmer = snowballstemmer.stemmer("english")
_stemmer_lock = threading.Lock()


def words(text: str) -> list[str]:
    """The text's words in lower case, without accents or stop words. Camel case is split."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])(?<!Java)(?<!Apple)(?<!Text)(?<!Power)(?<!Air)", " ", text)
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced.casefold()))
    return [word for word in re.findall(r"[^\W_]+", unaccented) if word not in _STOP_WORDS]


def query_words(text: str) -> list[str]:
    """The words of a query, or of text that is worded like one."""
    for pattern, meaning in _REWRITES:
        text = pattern.sub(meaning, text)
    return words(text)


def opening_word(text: str) -> str:
    """The first word, after any such as "please" or "could you"."""
    found = re.match(POLITE_OPENING + "([a-z]*)", text.lower())
    return found[1] if found else ""


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    with _stemmer_lock:  # The stemmer keeps the current word in its own state.
        return word if word in _UNSTEMMED else str(_stemmer.stemWord(word))


@cache
def phrasings() -> dict[str, list[str]]:
    """More example requests for each recipe id. They would clutter the recipes' own files."""
    rows = (line.partition("\t") for line in data_lines("phrasings.tsv"))
    return {recipe_id: phrases.split(" | ") for recipe_id, _, phrases in rows}


def data_lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@cache
def synonyms() -> dict[str, set[str]]:
    """Each word in the list, with the stems of its synonyms."""
    found: dict[str, set[str]] = defaultdict(set)
    for group in map(str.split, data_lines("synonyms.txt")):
        for word in group:
            found[word].update(stem(other) for other in group if other != word)
    return dict(found)
