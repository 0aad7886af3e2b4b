"""Times of day in a window's text, which change whatever anyone does."""

import re

CLOCK = re.compile(r"(\d{1,2})\s?[:：∶]\s?(\d\d)(\s?[:：∶]\s?\d\d)?")


def timeless(text: str) -> str:
    return CLOCK.sub("", text)
