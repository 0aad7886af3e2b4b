"""Reading a phone number as people type or paste it."""

import re
import unicodedata

_NUMBER = re.compile(r"\+?[\d\s()./\-\u2010-\u2015]*\d[\s)]*")
# Contacts wraps numbers in these, and they come along when one is copied.
DIRECTION_MARKS = re.compile(r"[\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def normalise_number(text: str) -> str | None:
    """The digits, with their plus sign if they have one. None if the text is not a phone number."""
    text = DIRECTION_MARKS.sub("", unicodedata.normalize("NFKC", text)).strip().removeprefix("tel:")
    if "+" in text[:2]:
        text = text.replace("(+", "+").replace("(0)", "")
    if not _NUMBER.fullmatch(text):
        return None
    digits = "".join(str(int(digit)) for digit in text if digit.isdecimal())
    return f"+{digits}" if text.startswith("+") else digits
