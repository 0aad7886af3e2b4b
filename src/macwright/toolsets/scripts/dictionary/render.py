"""Describing a dictionary's terms concisely, spelt as AppleScript or JXA spells them."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum, auto
from typing import NotRequired, TypeVar

from typing_extensions import TypedDict

from macwright.core.results import omit_empty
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
_MAX_DESCRIPTION_CHARS = 200


class DictionaryClass(TypedDict):
    """A class that matches the search. If only its properties match, just those are listed."""

    name: str
    """Its name."""
    plural: NotRequired[str | None]
    """Its name as an element of another class."""
    description: NotRequired[str]
    """What the app says about it."""
    synonyms: NotRequired[list[str]]
    """Its other names."""
    inherits: NotRequired[list[str]]
    """Its ancestors, nearest first."""
    contained_by: NotRequired[list[str]]
    """The classes that have it as an element."""
    properties: NotRequired[list[str]]
    """Its properties, inherited ones too, each with its type and description."""
    elements: NotRequired[list[str]]
    """The classes that it contains."""
    responds_to: NotRequired[list[str]]
    """The commands that it handles."""


class DictionaryCommand(TypedDict):
    """A command that matches the search."""

    usage: str
    """How to call it, with the types of its parameters and result."""
    description: NotRequired[str]
    """What the app says about it."""
    synonyms: NotRequired[list[str]]
    """Its other names."""
    parameters: NotRequired[list[str]]
    """Each parameter that has a description."""


class DictionaryTerms(TypedDict):
    """Some or all of a dictionary's terms."""

    classes: NotRequired[list[str] | list[DictionaryClass]]
    commands: NotRequired[list[str] | list[DictionaryCommand]]
    enumerations: NotRequired[list[str]]


class DictionaryRenderer:
    """Describes one dictionary in the spelling of one language."""

    def __init__(self, dictionary: Dictionary, *, jxa: bool) -> None:
        self._dictionary = dictionary
        self._jxa = jxa
        self._spell: Callable[[str], str] = jxa_name if jxa else str

    def overview(self) -> DictionaryTerms:
        """Every term, without descriptions or inherited members."""
        dictionary = self._dictionary
        terms = DictionaryTerms(
            classes=[self._class_line(each) for each in _visible(dictionary.classes.values())],
            commands=_unique(map(self._signature, _visible(dictionary.commands))),
            enumerations=[self._enumeration(each) for each in _visible(dictionary.enumerations.values())],
        )
        return omit_empty(terms)

    def search(self, query: str) -> DictionaryTerms:
        """The terms that match, best first and in full, with the enumerations that they use."""
        dictionary = self._dictionary
        matcher = _TermMatcher(query)
        members: list[Property | CommandParameter] = []

        classes = []
        for class_ in matcher.best(dictionary.classes.values(), lambda each: each.properties.values()):
            if matcher.rank(class_) <= _Rank.IN_NAME:
                lineage = dictionary.lineage(class_.name)
                properties = _all_properties(lineage)
            else:
                lineage = []
                properties = matcher.best(class_.properties.values())
            classes.append(self._class(class_, properties, lineage))
            members += properties

        commands = []
        for command in matcher.best(dictionary.commands, lambda each: each.parameters):
            commands.append(self._command(command))
            members += command.parameters

        used_types = {name.removeprefix("list of ") for member in members for name in member.types}
        enumerations = matcher.best(dictionary.enumerations.values(), lambda each: each.enumerators)
        enumerations += [each for name, each in dictionary.enumerations.items() if name in used_types]
        lines = _unique(map(self._enumeration, enumerations))
        return omit_empty(DictionaryTerms(classes=classes, commands=commands, enumerations=lines))

    def _class_line(self, class_: Class) -> str:
        line = self._type(class_.name)
        if class_.inherits:
            line += f" < {self._type(class_.inherits)}"
        members = []
        if properties := ", ".join(self._spell(each.name) for each in _visible(class_.properties.values())):
            members.append(properties)
        if elements := ", ".join(map(self._plural, class_.elements)):
            members.append(f"has {elements}")
        if members:
            line += f": {' | '.join(members)}"
        return line

    def _class(self, class_: Class, properties: list[Property], lineage: list[Class]) -> DictionaryClass:
        """Describe a class. `lineage` is empty if it is not to be shown in full."""
        classes = _visible(self._dictionary.classes.values())
        return omit_empty(
            DictionaryClass(
                name=self._type(class_.name),
                plural=self._plural(class_.name) if lineage and not class_.is_record else None,
                description=class_.description,
                synonyms=list(class_.synonyms),
                inherits=[self._type(parent.name) for parent in lineage[1:]],
                contained_by=[self._type(each.name) for each in classes if class_.name in each.elements],
                properties=[self._member(each) for each in properties],
                elements=_unique(self._plural(name) for each in lineage for name in each.elements),
                responds_to=_unique(self._spell(name) for each in lineage for name in each.responds_to),
            )
        )

    def _command(self, command: ScriptingCommand) -> DictionaryCommand:
        described = [parameter for parameter in _visible(command.parameters) if parameter.description]
        return omit_empty(
            DictionaryCommand(
                usage=self._signature(command),
                description=command.description,
                synonyms=list(command.synonyms),
                parameters=[self._member(parameter) for parameter in described],
            )
        )

    def _signature(self, command: ScriptingCommand) -> str:
        parameters = _visible(command.parameters)
        direct = [self._parameter(each) for each in parameters if not each.name]
        named = [self._parameter(each) for each in parameters if each.name]
        if self._jxa:
            arguments = list(direct)
            if named:
                arguments.append("{" + ", ".join(named) + "}")
            signature = f"{jxa_name(command.name)}({', '.join(arguments)})"
        else:
            signature = " ".join([command.name, *(f"<{each}>" for each in direct), *named])
        if command.result:
            signature += f" -> {self._types(command.result)}"
        return signature

    def _parameter(self, parameter: CommandParameter) -> str:
        """A parameter as it appears in its command's signature."""
        text = self._types(parameter.types)
        if parameter.name and self._jxa:
            mark = "?" if parameter.optional else ""
            return f"{jxa_name(parameter.name)}{mark}: {text}"
        if parameter.name:
            text = f"{parameter.name} <{text}>"
        return f"[{text}]" if parameter.optional else text

    def _member(self, member: Property | CommandParameter) -> str:
        remarks = [self._types(member.types)]
        if isinstance(member, Property) and not member.writable:
            remarks.append("read-only")
        remarks += [f"or {self._spell(name)}" for name in member.synonyms]
        line = f"{self._spell(member.name) or 'direct'} ({', '.join(remarks)})"
        if member.description:
            line += f": {one_line(member.description, _MAX_DESCRIPTION_CHARS)}"
        return line

    def _enumeration(self, enumeration: Enumeration) -> str:
        names = [each.name for each in _visible(enumeration.enumerators)]
        if self._jxa:
            names = [f'"{name}"' for name in names]
        return f"{enumeration.name}: {' | '.join(names)}"

    def _plural(self, name: str) -> str:
        return self._spell(self._dictionary.plural(name))

    def _type(self, name: str) -> str:
        if name.startswith("list of "):
            return f"list of {self._type(name.removeprefix('list of '))}"
        if self._jxa and name in self._dictionary.classes:
            return jxa_class_name(name)
        return name

    def _types(self, types: Types) -> str:
        return " | ".join(map(self._type, types))


class _Rank(IntEnum):
    """How well a term matches a search, best first."""

    EXACT = auto()
    IN_NAME = auto()
    IN_MEMBER = auto()
    IN_DESCRIPTION = auto()
    NONE = auto()


class _TermMatcher:
    """Ranks terms against a query. It ignores case and spaces in names, so either spelling matches."""

    def __init__(self, query: str) -> None:
        self._words = query.casefold().split()
        self._as_name = without_case_or_spaces(query)

    def rank(self, term: Term, members: Iterable[Term] = ()) -> _Rank:
        names = [term.name, *term.synonyms]
        if isinstance(term, Class):
            names.append(term.plural)
        names = [without_case_or_spaces(name) for name in names]
        if self._as_name in names:
            return _Rank.EXACT
        if term.hidden:
            return _Rank.NONE
        if self._has_every_word("|".join(names)):
            return _Rank.IN_NAME
        best_member = min(map(self.rank, members), default=_Rank.NONE)
        if best_member <= _Rank.IN_NAME:
            return _Rank.IN_MEMBER
        if self._has_every_word(f"{term.name} {term.description}"):
            return _Rank.IN_DESCRIPTION
        return best_member

    def best(
        self, terms: Iterable[AnyTerm], members: Callable[[AnyTerm], Iterable[Term]] = lambda _term: ()
    ) -> list[AnyTerm]:
        """The terms that match, best first."""
        ranked = [(self.rank(term, members(term)), term) for term in terms]
        ranked.sort(key=lambda pair: pair[0])
        return [term for rank, term in ranked if rank < _Rank.NONE]

    def _has_every_word(self, text: str) -> bool:
        return all(word in text.casefold() for word in self._words)


def _all_properties(lineage: Sequence[Class]) -> list[Property]:
    """A class's visible properties with those that it inherits. Its own replace an ancestor's."""
    by_name: dict[str, Property] = {}
    for class_ in reversed(lineage):
        by_name.update(class_.properties)
    return _visible(by_name.values())


def _visible(terms: Iterable[AnyTerm]) -> list[AnyTerm]:
    return [term for term in terms if not term.hidden]


def _unique(lines: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(lines))
