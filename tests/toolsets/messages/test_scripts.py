"""No AppleScript runs here, so the scripts' vocabulary is held against Apple's dictionary for Messages."""

import re
from xml.etree import ElementTree

import pytest

from macwright.toolsets.messages.messages_app import NAMES, SEND
from tests.support import outside_data

APPLESCRIPT = """on run end set to of if then else is not tell application first whose every return rest as
    repeat with from count item text delimiters linefeed tab missing value running alias POSIX file
    AppleScript s and true argv slot"""


@pytest.mark.parametrize("script", [SEND, NAMES], ids=["send", "names"])
def test_every_word_is_applescripts_a_variable_or_in_the_dictionary(script):
    dictionary = ElementTree.parse(outside_data("sdef/Messages.sdef"))
    terms = {element.get("name") for element in dictionary.iter() if element.get("code")}
    code = re.sub(r'"[^"]*"', "", script)
    for term in sorted(terms - {None}, key=len, reverse=True):
        code = re.sub(rf"\b{re.escape(term)}\b", "", code)
    assigned = {
        name for names in re.findall(r"set (\{.*?\}|\w+) to", script) for name in re.findall(r"\w+", names)
    }
    assert set(re.findall(r"[A-Za-z]+", code)) - assigned - set(APPLESCRIPT.split()) == set()
    assert not {name.lower() for name in assigned} & terms
