import json
import plistlib

import pytest

from tests.support import outside_data

BASE = """<dictionary><suite name="Base">
  <class name="item" id="base.item"><property name="name" type="text"/></class>
  <command name="save"/><command name="count"/>
</suite></dictionary>"""
GARDEN = """<?xml version="1.0"?><!DOCTYPE dictionary SYSTEM "file://localhost/System/Library/DTDs/sdef.dtd">
<dictionary xmlns:xi="http://www.w3.org/2003/XInclude">
<xi:include href="file://localhost{base}"
  xpointer="xpointer(/dictionary/suite/node()[not(self::command and @name = 'save')])"/>
<xi:include href="file:///absent/Other.sdef"/><xi:include href="Own.sdef"/>
<suite name="Garden">
  <class-extension extends="base.item"><property name="URL" type="text" access="r"/></class-extension>
  <class name="cactus" plural="cacti" inherits="base.item"><synonym name="succulent"/>
    <property name="soil kind" type="soil"/><property name="secret" type="text" hidden="yes"/></class>
  <class name="application"><element type="cactus"/></class>
  <enumeration name="soil"><enumerator name="dry sand"/></enumeration>
  <command name="water plants"><direct-parameter><type type="cactus" list="yes"/></direct-parameter>
    <parameter name="with litres" type="real" optional="yes"/><result type="boolean"/></command>
</suite></dictionary>"""


@pytest.fixture
def garden(home):
    resources = home / "Applications/Tools/My Garden.app/Contents/Resources"
    resources.mkdir(parents=True)
    (home / "Base Suite.sdef").write_text(BASE)
    (resources / "Own.sdef").write_text(GARDEN.format(base=f"{home}/Base%20Suite.sdef"))
    (resources / "Another.sdef").write_text("<dictionary/>")
    info = {"OSAScriptingDefinition": "Own", "CFBundleIdentifier": "com.example.garden"}
    (resources.parent / "Info.plist").write_bytes(plistlib.dumps(info))


@pytest.mark.parametrize(
    "app",
    ["My Garden", "my garden.app", "garden", "com.example.Garden", "~/Applications/Tools/My Garden.app"],
)
def test_an_app_is_found_and_its_includes_and_extensions_are_merged(garden, client, app):
    assert client.call("get_app_dictionary", app=app) == {
        "app": "My Garden",
        "language": "applescript",
        "classes": ["item: name, URL", "cactus < item: soil kind", "application: has cacti"],
        "commands": ["count", "water plants <list of cactus> [with litres <real>] -> boolean"],
        "enumerations": ["soil: dry sand"],
        "missing_includes": ["file:///absent/Other.sdef"],
    }


@pytest.mark.parametrize("search", ["cactus", "Cacti", "succulent"])
def test_a_class_comes_with_what_it_inherits_in_jxa_spelling(garden, client, search):
    result = client.call("get_app_dictionary", app="garden", search=search, language="javascript")
    assert result["classes"] == [
        {
            "name": "Cactus",
            "plural": "cacti",
            "synonyms": ["succulent"],
            "inherits": ["Item"],
            "contained_by": ["Application"],
            "properties": ["name (text)", "url (text, read-only)", "soilKind (soil)"],
        }
    ]
    assert result["enumerations"] == ['soil: "dry sand"']


@pytest.mark.parametrize("search", ["water plants", "waterPlants", "litres"])
def test_a_command_is_found_in_either_spelling_or_by_a_parameter(garden, client, search):
    (command,) = client.call("get_app_dictionary", app="garden", search=search, language="javascript")[
        "commands"
    ]
    assert command["usage"] == "waterPlants(list of Cactus, {withLitres?: real}) -> boolean"


def test_what_has_no_dictionary_is_explained(garden, client, home):
    (home / "Applications/Plain.app").mkdir()
    (home / "cut.sdef").write_text(BASE[:40])
    calls = [
        {"app": "My Gardn"},
        {"app": "Plain"},
        {"app": "~/cut.sdef"},
        {"app": "garden", "search": "tractor"},
    ]
    errors = [client.error("get_app_dictionary", **call) for call in calls]
    assert [error["code"] for error in errors] == ["not_found", "unsupported", "file_error", "not_found"]
    assert "Did you mean My Garden?" in errors[0]["remedy"]


@pytest.mark.parametrize("language", ["applescript", "javascript"])
def test_every_real_dictionary_is_read_and_fits_uncut(client, language):
    paths = list(outside_data("sdef").glob("*.sdef"))
    assert len(paths) == 28
    for path in paths:
        result = client.call("get_app_dictionary", app=str(path), language=language)
        assert ("commands" in result, "truncated" in result) == (True, False), path


@pytest.mark.parametrize(
    ("app", "search", "words"),
    [
        ("Messages", "buddy", '"name": "Participant"'),
        ("Safari", "window", "currentTab (Tab)"),
        ("Safari", "window", "miniaturized (boolean)"),
        ("Safari", "do javascript", "doJavaScript(text, {in?: Document | Tab}) -> any"),
        ("Contacts", "person", "modificationDate (date, read-only)"),
        ("Music", "airplay device", '"plural": "airplayDevices"'),
        ("System Events", "POSIX path", "posixPath (text, read-only)"),
    ],
)
def test_real_terms(client, app, search, words):
    path = outside_data(f"sdef/{app}.sdef")
    assert words in json.dumps(
        client.call("get_app_dictionary", app=str(path), search=search, language="javascript")
    )


def test_the_newer_of_two_keynotes_is_the_one_read(client, home):
    for name in ("Keynote", "Keynote Creator Studio"):
        resources = home / f"Applications/{name}.app/Contents/Resources"
        resources.mkdir(parents=True)
        (resources / "Keynote.sdef").write_text(
            '<dictionary><suite><class name="slide"/></suite></dictionary>'
        )
    assert client.call("get_app_dictionary", app="Keynote")["app"] == "Keynote Creator Studio"
