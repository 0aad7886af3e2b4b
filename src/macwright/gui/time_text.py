"""Times of day in a window's text, which change whatever anyone does."""

import re

TIME_OF_DAY = re.compile(r"(\d{1,2})\s?[:：∶]\s?(\d\d)(\s?[:：∶]\s?\d\d)?")


def strip_times(text: str) -> str:
    return TIME_OF_DAY.sub("", text)
