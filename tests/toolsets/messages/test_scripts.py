"""The tests run no AppleScript, so the scripts' words are checked against Apple's Messages dictionary."""

import re
from xml.etree import ElementTree

import pytest

from macwright.toolsets.messages.messages_app import NAMES, SEND
from tests.support import outside_data

APPLESCRIPT_WORDS = """on run end set to of if then else is not tell application first whose every return rest
    as repeat with from count item text delimiters linefeed tab missing value running alias POSIX file
    AppleScript s and true argv slot"""


@pytest.mark.parametrize("script", [SEND, NAMES], ids=["send", "names"])
def test_every_word_is_applescripts_a_variable_or_in_the_dictionary(script):
    dictionary = ElementTree.parse(outside_data("sdef/Messages.sdef"))
    terms = {element.get("name") for element in dictionary.iter() if element.get("code")}
    code = re.sub(r'"[^"]*"', "", script)
    for term in sorted(terms - {None}, key=len, reverse=True):
        code = re.sub(rf"\b{re.escape(term)}\b", "", code)
    assigned = set()
    for targets in re.findall(r"set (\{.*?\}|\w+) to", script):
        assigned.update(re.findall(r"\w+", targets))
    assert set(re.findall(r"[A-Za-z]+", code)) - assigned - set(APPLESCRIPT_WORDS.split()) == set()
    assert not {name.lower() for name in assigned} & terms
