"""Hidden text within a rendered body, and text that must not act as Markdown."""

import re

_START = "\x02"
_END = "\x03"
_HIDDEN_RUN = re.compile(f"{_START}[^{_END}]*{_END}(?:\\s*{_START}[^{_END}]*{_END})*")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Newsletters pad their preview with these. A joiner is kept between letters and emoji, where it is spelling.
_PADDING = re.compile("[\u00ad\u034f\u200b\u2060\ufeff\ufffc]|(?<!\\S)[\u200c\u200d]+")
# Unicode's tag characters spell ASCII invisibly. Their one honest use follows a black flag.
_TAG_CHARACTERS = re.compile("(\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f)|[\U000e0000-\U000e007f]+")
_UNCLEAN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\xa0\xad\u034f\u200b-\u200d\u2060\ufeff\ufffc\U000e0000-\U000e007f]"
)
"""Any character that the three above may act on. One set is much quicker to look for."""
# A picture, a link with other words than its address, an HTML tag, or one of our own marks.
_ACTS_AS_MARKUP = re.compile(r"(?<=!)\[|\](?=\()|<(?=/?[a-zA-Z][a-zA-Z0-9]*[\s/>])|\[(?=hidden:)")


def clean(text: str) -> str:
    """Drop control characters and padding, and mark what is spelt in invisible characters as hidden."""
    if not _UNCLEAN.search(text):
        return text
    text = _CONTROL.sub("", text)
    return _TAG_CHARACTERS.sub(_reveal_tags, _PADDING.sub("", text.replace("\xa0", " ")))


def escape(text: str) -> str:
    """Escape only what would make a Markdown viewer load or disguise something."""
    return _ACTS_AS_MARKUP.sub(r"\\\g<0>", text)


def hide(text: str) -> str:
    """Enclose text in marks, which `show_marks` or `split_hidden` later reads."""
    words = " ".join(text.replace(_START, " ").replace(_END, " ").split())
    return f"{_START}{words}{_END}" if words else text


def show_marks(text: str) -> str:
    return _HIDDEN_RUN.sub(lambda run: label_hidden(_words_in(run[0])), text)


def label_hidden(words: str) -> str:
    # With no bracket of its own, the text cannot seem to end early.
    return f"[hidden: {words.replace('[', '(').replace(']', ')')}]"


def split_hidden(text: str) -> tuple[str, str]:
    """The text that is shown, and the text that is hidden."""
    if _START not in text:
        return text, ""
    return _HIDDEN_RUN.sub(" ", text), " ".join(map(_words_in, _HIDDEN_RUN.findall(text)))


def _words_in(run: str) -> str:
    return " ".join(run.replace(_START, " ").replace(_END, " ").split())


def _reveal_tags(found: re.Match[str]) -> str:
    if found[1]:
        return found[1]
    spelt = "".join(chr(ord(character) - 0xE0000) for character in found[0])
    return hide(_CONTROL.sub("", spelt))
