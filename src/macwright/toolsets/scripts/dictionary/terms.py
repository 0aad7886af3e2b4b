"""The terms of one app's dictionary, with every include and extension merged in."""

from dataclasses import dataclass, field

Types = tuple[str, ...]
"""The types that a value may have. A list is written `list of text`."""


@dataclass
class Term:
    """Anything that a dictionary names."""

    name: str
    description: str = ""
    synonyms: tuple[str, ...] = ()
    hidden: bool = False


@dataclass
class Property(Term):
    """A property of a class."""

    types: Types = ()
    writable: bool = True


@dataclass
class CommandParameter(Term):
    """A parameter of a command. The direct parameter has no name."""

    types: Types = ()
    optional: bool = False


@dataclass
class ScriptingCommand(Term):
    """A command that the app handles."""

    parameters: list[CommandParameter] = field(default_factory=list)
    result: Types = ()


@dataclass
class Class(Term):
    """A class of the app's objects, or a record type."""

    plural: str = ""
    inherits: str | None = None
    is_record: bool = False
    properties: dict[str, Property] = field(default_factory=dict)
    elements: list[str] = field(default_factory=list)
    responds_to: list[str] = field(default_factory=list)


@dataclass
class Enumeration(Term):
    """A type with a fixed set of named values."""

    enumerators: list[Term] = field(default_factory=list)


@dataclass
class Dictionary:
    """All the terms of one app."""

    classes: dict[str, Class] = field(default_factory=dict)
    commands: list[ScriptingCommand] = field(default_factory=list)
    """One name can be defined more than once."""
    enumerations: dict[str, Enumeration] = field(default_factory=dict)
    missing_includes: list[str] = field(default_factory=list)

    def lineage(self, name: str) -> list[Class]:
        """A class and its ancestors."""
        found: dict[str, Class] = {}
        while name in self.classes and name not in found:
            found[name] = self.classes[name]
            name = found[name].inherits or ""
        return list(found.values())

    def plural(self, name: str) -> str:
        return self.classes[name].plural if name in self.classes else f"{name}s"


def jxa_name(term: str) -> str:
    """A term as JXA spells it: `do JavaScript` is doJavaScript, `URL` url, and `POSIX path` posixPath."""
    first, *rest = term.replace("-", " ").split() or [""]
    first = first.lower() if rest or first.isupper() else first[:1].lower() + first[1:]
    return first + "".join(word[0].upper() + word[1:] for word in rest)


def jxa_class_name(term: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in term.replace("-", " ").split())
