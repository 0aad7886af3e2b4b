"""Reading sdef XML. Nothing is fetched: an include is read only from this disk."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element, ParseError, fromstring

from macwright.core.errors import ToolError
from macwright.core.files import FileTooLargeError, read_bounded
from macwright.toolsets.scripts.dictionary.terms import (
    Class,
    CommandParameter,
    Dictionary,
    Enumeration,
    Property,
    ScriptingCommand,
    Term,
    Types,
)

MAX_BYTES = 20_000_000
MAX_INCLUDES = 64


def read_sdef(path: Path, content: bytes | None = None) -> Dictionary:
    """Read a dictionary. `content` is used in place of the file if macOS converted older terminology."""
    reader = _SdefReader(path)
    for element in reader.definitions(_parse(path, content), path):
        reader.add(element)
    return reader.finish()


def _parse(path: Path, content: bytes | None = None) -> Element:
    remedy = "Give an app's name, or the path of an app or an .sdef file."
    try:
        if content is None:
            content = read_bounded(path, MAX_BYTES).lstrip()
        root = fromstring(content)
    except FileTooLargeError:
        raise ToolError("too_large", f"{path} is over 20 MB, which no dictionary is.", remedy) from None
    except (ParseError, ValueError, LookupError) as error:
        raise ToolError("file_error", f"{path} is not a readable dictionary: {error}.", remedy) from None
    if root.tag != "dictionary":
        raise ToolError("file_error", f"{path} is XML, but not a scripting dictionary.", remedy)
    return root


class _SdefReader:
    """Builds one dictionary from an sdef file and the files that it includes."""

    def __init__(self, path: Path) -> None:
        self._dictionary = Dictionary()
        self._included = {path.resolve()}
        self._name_of_id: dict[str, str] = {}
        self._extensions: list[Element] = []

    def definitions(self, root: Element, path: Path) -> Iterator[Element]:
        """The elements of every suite, with each include replaced by what it includes."""
        for outer in root:
            elements = list(outer) if outer.tag == "suite" else [outer]
            for element in elements:
                if outer.get("hidden") == "yes":
                    element.set("hidden", "yes")
                if element.tag.endswith("}include"):
                    yield from self._include(element, path)
                else:
                    yield element

    def _include(self, include: Element, parent: Path) -> Iterator[Element]:
        href = include.get("href", "")
        named = parent.parent / unquote(urlsplit(href).path)
        # Where the system's file is absent, as it is off a Mac, a copy beside the dictionary is used.
        path = next(filter(Path.is_file, (named, parent.with_name(named.name or "-"))), None)
        if path is None or len(self._included) > MAX_INCLUDES:
            self._dictionary.missing_includes.append(href)
        elif path.resolve() not in self._included:
            self._included.add(path.resolve())
            _, _, exclusion = include.get("xpointer", "").partition("not(")
            left_out = re.findall(r"@name\s*=\s*['\"](.*?)['\"]", exclusion)
            yield from (
                each for each in self.definitions(_parse(path), path) if each.get("name") not in left_out
            )

    def add(self, element: Element) -> None:
        dictionary = self._dictionary
        name = element.get("name", "")
        if element.tag == "class-extension":
            self._extensions.append(element)
        elif not name:
            return
        elif element.tag == "command":
            dictionary.commands.append(_command(element))
        elif element.tag == "enumeration":
            found = dictionary.enumerations.setdefault(name, Enumeration(**_term_fields(element)))
            found.enumerators += [
                Term(**_term_fields(each)) for each in element.iterfind("enumerator[@name]")
            ]
        elif element.tag in ("class", "record-type"):
            self._name_of_id[element.get("id", name)] = name
            fresh = Class(**_term_fields(element), plural=f"{name}s", is_record=element.tag == "record-type")
            _extend_class(dictionary.classes.setdefault(name, fresh), element)

    def finish(self) -> Dictionary:
        """Apply the class extensions, and turn references by id into names."""
        classes = self._dictionary.classes
        for extension in self._extensions:
            name = extension.get("extends", "")
            if name := self._name_of_id.get(name, name):
                _extend_class(classes.setdefault(name, Class(name, plural=f"{name}s")), extension)
        for found in classes.values():
            parent = self._name_of_id.get(found.inherits or "", found.inherits)
            found.inherits = None if parent == found.name else parent
            found.elements = list(dict.fromkeys(self._name_of_id.get(name, name) for name in found.elements))
        return self._dictionary


def _extend_class(found: Class, element: Element) -> None:
    """Merge a definition or an extension into a class."""
    term = _term_fields(element)
    found.description = found.description or term["description"]
    found.synonyms = tuple(dict.fromkeys((*found.synonyms, *term["synonyms"])))
    found.hidden &= term["hidden"]
    found.plural = element.get("plural", found.plural)
    if element.get("inherits", found.name) != found.name:
        found.inherits = element.get("inherits")
    for child in element:
        if child.tag in ("property", "contents"):
            fields: dict[str, Any] = _term_fields(child) | {"name": child.get("name", "contents")}
            if element.tag == "class-extension" and term["hidden"]:
                fields["hidden"] = True
            new = Property(**fields, types=_types(child), writable=child.get("access") != "r")
            if new.name not in found.properties or not new.hidden:
                found.properties[new.name] = new
        elif child.tag == "element" and child.get("type"):
            found.elements.append(child.get("type", ""))
        elif child.tag == "responds-to":
            command = child.get("command") or child.get("name")
            if command and command not in found.responds_to:
                found.responds_to.append(command)


def _command(element: Element) -> ScriptingCommand:
    parameters = [
        CommandParameter(**_term_fields(child), types=_types(child), optional=child.get("optional") == "yes")
        for child in (*element.iterfind("direct-parameter"), *element.iterfind("parameter[@name]"))
    ]
    result = element.find("result")
    return ScriptingCommand(
        **_term_fields(element), parameters=parameters, result=() if result is None else _types(result)
    )


def _term_fields(element: Element) -> dict[str, Any]:
    """The fields that every kind of `Term` has."""
    return {
        "name": element.get("name", ""),
        "description": " ".join(element.get("description", "").split()),
        "synonyms": tuple(synonym.get("name") for synonym in element.iterfind("synonym[@name]")),
        "hidden": element.get("hidden") == "yes",
    }


def _types(element: Element) -> Types:
    found = []
    for choice in element.findall("type") or [element]:
        # A list's members may be given as types of their own.
        names = [each.get("type", "") for each in choice.iter() if each is choice or each.tag == "type"]
        found += [f"list of {name}" if choice.get("list") == "yes" else name for name in names if name]
    return tuple(dict.fromkeys(found)) or ("any",)
