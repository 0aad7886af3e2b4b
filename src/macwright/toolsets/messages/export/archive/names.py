"""File names for an archive, made from names that other people chose."""

import re
import unicodedata
from pathlib import PurePosixPath
from urllib.parse import quote

_MAX_STEM_BYTES = 120
_MAX_SUFFIX_BYTES = 30
# What macOS, exFAT or Windows refuses, and what makes a name read as another.
_UNSAFE = re.compile('[\x00-\x1f\x7f-\x9f/\\\\:*?"<>|\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_RUNS_IN_A_BROWSER = re.compile(
    r"\.(?:[sxm]?html?|shtm|ehtml|xhtm?|mht|svgz?|xml|xslt?|rdf|rss|atom|webarchive)", re.I
)


def file_name(given: str) -> str:
    """A visible name that any disk takes. A web page gets `.txt`, so that a click runs nothing."""
    name = _UNSAFE.sub("_", unicodedata.normalize("NFC", given)).strip(". ") or "attachment"
    suffix = PurePosixPath(name).suffix
    name = _cut(name.removesuffix(suffix), _MAX_STEM_BYTES) + _cut(suffix, _MAX_SUFFIX_BYTES)
    name = name.rstrip(". ")
    if _DEVICE.match(name):
        name = f"_{name}"
    if _RUNS_IN_A_BROWSER.fullmatch(PurePosixPath(name).suffix):
        name += ".txt"
    return name


def page_name(chat_name: str, chat_id: int, year: int | None = None) -> str:
    """Such as `Maya-Chen-12.html`, or `Maya-Chen-12.2026.html`. The id keeps namesakes apart."""
    name = unicodedata.normalize("NFC", chat_name)
    words = "".join(each if unicodedata.category(each)[0] in "LNM" else " " for each in name).split()
    stem = _cut("-".join(words), _MAX_STEM_BYTES // 2) or "chat"
    return f"{stem}-{chat_id}.{year}.html" if year else f"{stem}-{chat_id}.html"


def url_of(*parts: str) -> str:
    """The relative address of a path in the archive."""
    return quote("/".join(parts))


def _cut(text: str, max_bytes: int) -> str:
    return text.encode()[:max_bytes].decode(errors="ignore")
