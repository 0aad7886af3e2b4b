"""A dictionary in few words, spelt as a script must spell it."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from macwright.core.results import Json, omit_empty
from macwright.core.text import one_line, without_case_or_spaces
from macwright.toolsets.scripts.dictionary.terms import (
    Class,
    CommandParameter,
    Dictionary,
    Enumeration,
    Property,
    ScriptingCommand,
    Term,
    Types,
    jxa_class_name,
    jxa_name,
)

AnyTerm = TypeVar("AnyTerm", bound=Term)


class DictionaryRenderer:
    def __init__(self, dictionary: Dictionary, *, jxa: bool) -> None:
        self._dictionary = dictionary
        self._jxa = jxa
        self._spell: Callable[[str], str] = jxa_name if jxa else str

    def overview(self) -> Json:
        """Every term, without descriptions or inherited members."""
        dictionary = self._dictionary
        return {
            "classes": [self._class_line(found) for found in _shown(dictionary.classes.values())],
            "commands": list(dict.fromkeys(map(self._signature, _shown(dictionary.commands)))),
            "enumerations": [self._enumeration(found) for found in _shown(dictionary.enumerations.values())],
        }

    def search(self, typed: str) -> Json:
        """The terms that match, best first and in full, with the enumerations that they use."""
        dictionary, match = self._dictionary, _Match(typed)
        classes = []
        for found in match.best(dictionary.classes.values(), lambda each: each.properties.values()):
            lineage = dictionary.lineage(found.name)
            inherited = {
                name: each for parent in reversed(lineage) for name, each in parent.properties.items()
            }
            is_whole = match.rank(found) <= _Match.IN_NAME
            properties = _shown(inherited.values()) if is_whole else match.best(found.properties.values())
            classes.append((found, properties, lineage if is_whole else []))
        commands = match.best(dictionary.commands, lambda each: each.parameters)
        typed_members: list[Property | CommandParameter] = [
            each for _, properties, _ in classes for each in properties
        ]
        typed_members += [each for command in commands for each in command.parameters]
        used = {name.removeprefix("list of ") for member in typed_members for name in member.types}
        enumerations = match.best(dictionary.enumerations.values(), lambda each: each.enumerators)
        enumerations += [each for name, each in dictionary.enumerations.items() if name in used]
        return {
            "classes": [self._class(*facts) for facts in classes],
            "commands": [self._command(command) for command in commands],
            "enumerations": list(dict.fromkeys(map(self._enumeration, enumerations))),
        }

    def _class_line(self, found: Class) -> str:
        parent = f" < {self._type(found.inherits)}" if found.inherits else ""
        properties = ", ".join(self._spell(each.name) for each in _shown(found.properties.values()))
        elements = ", ".join(self._plural(name) for name in found.elements)
        members = " | ".join(filter(None, (properties, elements and f"has {elements}")))
        return f"{self._type(found.name)}{parent}: {members}".removesuffix(": ")

    def _class(self, found: Class, properties: list[Property], lineage: list[Class]) -> Json:
        classes = self._dictionary.classes.values()
        return omit_empty(
            {
                "name": self._type(found.name),
                "plural": None if found.is_record or not lineage else self._plural(found.name),
                "description": found.description,
                "synonyms": list(found.synonyms),
                "inherits": [self._type(parent.name) for parent in lineage[1:]],
                "contained_by": [
                    self._type(each.name) for each in _shown(classes) if found.name in each.elements
                ],
                "properties": [
                    self._member(each, "" if each.writable else ", read-only") for each in properties
                ],
                "elements": list(
                    dict.fromkeys(self._plural(name) for each in lineage for name in each.elements)
                ),
                "responds_to": list(
                    dict.fromkeys(self._spell(name) for each in lineage for name in each.responds_to)
                ),
            }
        )

    def _command(self, command: ScriptingCommand) -> Json:
        return omit_empty(
            {
                "usage": self._signature(command),
                "description": command.description,
                "synonyms": list(command.synonyms),
                "parameters": [
                    self._member(each, "") for each in _shown(command.parameters) if each.description
                ],
            }
        )

    def _signature(self, command: ScriptingCommand) -> str:
        direct, named = [], []
        for each in _shown(command.parameters):
            types = self._types(each.types)
            if not each.name:
                direct.append(f"[{types}]" if each.optional else types)
            elif self._jxa:
                named.append(f"{jxa_name(each.name)}{'?' * each.optional}: {types}")
            else:
                named.append(f"[{each.name} <{types}>]" if each.optional else f"{each.name} <{types}>")
        result = f" -> {self._types(command.result)}" if command.result else ""
        if self._jxa:
            arguments = direct + (["{" + ", ".join(named) + "}"] if named else [])
            return f"{jxa_name(command.name)}({', '.join(arguments)}){result}"
        return " ".join([command.name, *(f"<{each}>" for each in direct), *named]) + result

    def _member(self, member: Property | CommandParameter, remark: str) -> str:
        synonyms = "".join(f", or {self._spell(name)}" for name in member.synonyms)
        line = f"{self._spell(member.name) or 'direct'} ({self._types(member.types)}{remark}{synonyms})"
        return f"{line}: {one_line(member.description, 200)}" if member.description else line

    def _enumeration(self, found: Enumeration) -> str:
        names = (f'"{each.name}"' if self._jxa else each.name for each in _shown(found.enumerators))
        return f"{found.name}: {' | '.join(names)}"

    def _plural(self, name: str) -> str:
        return self._spell(self._dictionary.plural(name))

    def _type(self, name: str) -> str:
        if name.startswith("list of "):
            return f"list of {self._type(name.removeprefix('list of '))}"
        return jxa_class_name(name) if self._jxa and name in self._dictionary.classes else name

    def _types(self, types: Types) -> str:
        return " | ".join(map(self._type, types))


class _Match:
    EXACT, IN_NAME, IN_MEMBER, IN_DESCRIPTION, NONE = range(5)

    def __init__(self, typed: str) -> None:
        self._words = typed.casefold().split()

    def _names(self, name: str) -> bool:
        """In either spelling."""
        return "".join(self._words) == without_case_or_spaces(name)

    def rank(self, term: Term, members: Iterable[Term] = ()) -> int:
        names = (term.name, *term.synonyms, *([term.plural] if isinstance(term, Class) else []))
        if any(map(self._names, names)):
            return self.EXACT
        if term.hidden:
            return self.NONE
        if self._is_in("".join("|".join(names).split())):
            return self.IN_NAME
        best = min(map(self.rank, members), default=self.NONE)
        if best <= self.IN_NAME:
            return self.IN_MEMBER
        return self.IN_DESCRIPTION if self._is_in(f"{term.name} {term.description}") else best

    def best(
        self, terms: Iterable[AnyTerm], members: Callable[[AnyTerm], Iterable[Term]] = lambda _term: ()
    ) -> list[AnyTerm]:
        ranked = sorted(((self.rank(term, members(term)), term) for term in terms), key=lambda pair: pair[0])
        return [term for rank, term in ranked if rank < self.NONE]

    def _is_in(self, text: str) -> bool:
        return all(word in text.casefold() for word in self._words)


def _shown(terms: Iterable[AnyTerm]) -> list[AnyTerm]:
    return [term for term in terms if not term.hidden]
