"""Finding times of day in a window's text. They change by themselves, so comparisons leave them out."""

import re

TIME_OF_DAY = re.compile(r"(\d{1,2})\s?[:：∶]\s?(?P<minutes>\d\d)(?P<seconds>\s?[:：∶]\s?\d\d)?")


def strip_times(text: str) -> str:
    return TIME_OF_DAY.sub("", text)
