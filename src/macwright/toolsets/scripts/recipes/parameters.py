"""A recipe's typed parameters. Inputs are checked here, before anything runs."""

import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from macwright.core.argument_repair import decode_text, repair, without_added
from macwright.core.errors import ToolError, suggest
from macwright.core.files import expand_home
from macwright.core.times import Tense, TimeReader

_NUMERIC_TYPES = ("integer", "number")
_JAVASCRIPT_INTEGER_LIMIT = 2**53
_EMAIL = re.compile(r"[^\s@<>(),;:\"\\]+@[^\s@<>(),;:\"\\]+\.[^\s@<>(),;:\"\\]+")
_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")


@dataclass(frozen=True)
class Parameter:
    """One input that a recipe declares."""

    name: str
    type: str = "text"
    is_list: bool = False
    description: str = ""
    optional: bool = False
    default: str | None = None
    """As it is written in the file."""
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    is_sent: bool = False
    """It is the path of a file that leaves this computer, so the script gets a copy of what was approved."""
    tense: Tense = Tense.UNKNOWN
    """For a date: whether `friday` is the last one or the next."""

    @property
    def is_required(self) -> bool:
        return not self.optional and self.default is None

    def __str__(self) -> str:
        """The parameter as a signature shows it, such as `level?: 0..100` or `limit: integer = 10`."""
        kind = "|".join(self.choices) or self.type
        if self.type in _NUMERIC_TYPES and self.minimum is not None and self.maximum is not None:
            kind = f"{self.minimum:g}..{self.maximum:g}"
        if self.is_list:
            kind += "[]"
        if self.default:
            return f"{self.name}: {kind} = {self.default}"
        if self.is_required:
            return f"{self.name}: {kind}"
        return f"{self.name}?: {kind}"

    def from_text(self, text: str) -> object:
        """Read a value that was written as text, in a recipe's file or on a command line."""
        if self.type in _WRITTEN_AS_JSON or (self.is_list and text.startswith("[")):
            return decode_text(text)
        return text

    def accepts(self, value: object, home: Path) -> bool:
        try:
            self.check(value, home)
        except ValueError:
            return False
        return True

    def check(self, value: object, home: Path, start: object = None) -> Any:
        """Return the value as the script gets it, or raise ValueError with what was expected.

        `start` is the date that this one ends, if any: an end of `5pm` is the first 5pm after it.
        """
        if not self.is_list:
            return self._check_one(value, home, start)
        if isinstance(value, str) and isinstance(decoded := decode_text(value), list):
            value = decoded
        elif isinstance(value, str) and self.type == "email":
            value = [address for address in re.split("[,;]", value) if address.strip()]
        items = value if isinstance(value, list) else [value]
        if not items and self.is_required:
            raise ValueError("a list with something in it")
        return [self._check_one(item, home) for item in items]

    def _check_one(self, value: object, home: Path, start: object = None) -> Any:
        if self.type == "text" and isinstance(value, int | float) and not isinstance(value, bool):
            value = str(value)  # As a tool takes it: some clients send the text "2026" as a number.
        checked = TYPES[self.type](value)
        if self.type == "date":
            checked = _date(checked, self.tense, start)
        if self.choices:
            by_lower = {choice.lower(): choice for choice in self.choices}
            chosen = str(checked).strip().lower()
            if chosen not in by_lower:
                raise ValueError(f"one of {', '.join(self.choices)}")
            return by_lower[chosen]
        if self.type == "path":
            return os.path.normpath(expand_home(checked, home))
        if self.type == "text" and not checked and self.is_required and self.minimum != 0:
            raise ValueError("text that is not empty")
        if self.type in _NUMERIC_TYPES:
            if self.minimum is not None and checked < self.minimum:
                raise ValueError(f"at least {self.minimum:g}")
            if self.maximum is not None and checked > self.maximum:
                raise ValueError(f"at most {self.maximum:g}")
        return checked


def check_inputs(
    recipe_id: str,
    parameters: Sequence[Parameter],
    given: Mapping[str, Any],
    pairs: Sequence[str],
    home: Path,
) -> dict[str, Any]:
    """Every parameter's value, from `input_data` and from `arguments` that are written name=value."""
    known = {parameter.name: parameter for parameter in parameters}
    values = without_added(given, known)
    usage = f"{recipe_id} takes {', '.join(map(str, parameters)) or 'no inputs'}."

    def refuse(cause: str, remedy: str = usage) -> ToolError:
        return ToolError("invalid_argument", f"{cause} Nothing was run.", remedy)

    for pair in pairs:
        name, is_pair, text = pair.partition("=")
        if not is_pair or name in values:
            raise refuse(f"The argument {pair!r:.80} is not a new name=value.")
        values[name] = known[name].from_text(text) if name in known else text
    if unknown := values.keys() - known.keys():
        name = min(unknown)
        raise refuse(f"{recipe_id} has no input `{name[:100]}`.", suggest(name, known) if known else usage)
    required = [name for name, parameter in known.items() if parameter.is_required]
    values = repair(values, lambda name, value: known[name].accepts(value, home), required)
    checked: dict[str, Any] = {}
    for name, parameter in known.items():
        value = values.get(name)
        if value is None and parameter.default is not None:
            value = parameter.from_text(parameter.default)
        if value is None and parameter.is_required:
            raise refuse(f"The input `{name}` is required.")
        start = checked.get("start_date") if name == "end_date" else None
        try:
            checked[name] = None if value is None else parameter.check(value, home, start)
        except ValueError as expected:
            raise refuse(f"The input `{name}` is {value!r:.80}, but must be {expected}.") from None
    return checked


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("text")
    if "\0" in value:
        raise ValueError("text without a NUL character")
    return value


def _number(value: object) -> float:
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float)
        or not abs(value) < _JAVASCRIPT_INTEGER_LIMIT
    ):
        raise ValueError("a number")
    return value


def _integer(value: object) -> int:
    if _number(value) % 1:
        raise ValueError("a whole number")
    return math.floor(_number(value))


def _boolean(value: object) -> bool:
    try:
        return TypeAdapter(bool).validate_python(value)
    except ValidationError:
        raise ValueError("true or false") from None


def _date(text: str, tense: Tense, start: object) -> datetime:
    near = start if isinstance(start, datetime) and tense in (Tense.PLANNED, Tense.UPCOMING) else None
    try:
        return TimeReader(tense, near=near).read(text).moment
    except ValueError as problem:
        raise ValueError(f"a date ({problem})") from None


def _path(value: object) -> str:
    if not re.match("/|~/|~$", _text(value)):
        raise ValueError("a full path, starting with / or ~/")
    return _text(value)


def _file_name(value: object) -> str:
    if _text(value).strip() in ("", ".", "..") or "/" in _text(value):
        raise ValueError("a file's name, without a slash")
    return _text(value)


def _url(value: object) -> str:
    url = _text(value).strip()
    if _HOST.match(url):
        url = f"https://{url}"
    # Other schemes can run code: javascript: does, and an app's own may.
    if not re.fullmatch(r"https?://[^\s/].*", url, re.IGNORECASE):
        raise ValueError("a web address, starting with http:// or https://")
    return url


def _email(value: object) -> str:
    address = _text(value).strip()
    if not _EMAIL.fullmatch(address) or not address.isprintable():
        raise ValueError("a plain email address, such as ann@example.com")
    return address


def _object(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("an object")
    return value


def _table(value: object) -> list[list[Any]]:
    if not isinstance(value, list) or not value or not all(isinstance(row, list) and row for row in value):
        raise ValueError("a list of rows, each a list of cells")
    if any(isinstance(cell, list | dict) for row in value for cell in row):
        raise ValueError("rows whose cells are text, numbers or booleans")
    return value


TYPES: dict[str, Callable[[object], Any]] = {
    "text": _text,
    "integer": _integer,
    "number": _number,
    "boolean": _boolean,
    "date": _text,
    "path": _path,
    "file name": _file_name,
    "url": _url,
    "email": _email,
    "object": _object,
    "table": _table,
}
_WRITTEN_AS_JSON = ("integer", "number", "boolean", "object", "table")
