"""Keyed archives that are built to make a reader run away."""

import plistlib

import pytest

from macwright.appdata.errors import DecodeError
from macwright.appdata.plists import load_keyed_archive


def archive_of(*objects):
    """A keyed archive whose root is the first object. References count from 1."""
    archive = {"$top": {"root": plistlib.UID(1)}, "$objects": ["$null", *objects]}
    return plistlib.dumps(archive, fmt=plistlib.FMT_BINARY)


def test_nesting_past_the_limit_is_refused():
    chain = [{"next": plistlib.UID(number + 2)} for number in range(1000)]
    with pytest.raises(DecodeError, match="64 deep"):
        load_keyed_archive(archive_of(*chain, "end"))


def test_an_archive_that_contains_itself_ends():
    archive = archive_of({"self": plistlib.UID(1), "title": "loop"})
    assert load_keyed_archive(archive) == {"self": None, "title": "loop"}
