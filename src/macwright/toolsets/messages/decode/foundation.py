"""Converts the archived fields of Foundation's classes, such as NSString, to Python values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urljoin

from macwright.appdata.errors import DecodeError

T = TypeVar("T")


@dataclass(frozen=True)
class AttributeRun:
    """A stretch of an attributed string that has one set of attributes."""

    utf16_length: int
    attributes: dict[Any, Any]


@dataclass(frozen=True)
class AttributedString:
    """An NSAttributedString: text, and the runs that cover it in order."""

    text: str
    runs: list[AttributeRun]


@dataclass(frozen=True)
class Opaque:
    """An object of a class that has no Python counterpart here."""

    class_name: str
    values: list[Any]


def to_python(lineage: tuple[str, ...], values: list[Any]) -> Any:
    """Convert an object by the first class that is known here. `lineage` is its class and its ancestors."""
    for name in lineage:
        if convert := _CONVERTERS.get(name):
            try:
                return convert(values)
            except (AttributeError, LookupError, StopIteration, TypeError, ValueError):
                raise DecodeError(f"an {name} has the wrong fields") from None
    return Opaque(lineage[0] if lineage else "", values)


def _dictionary(values: list[Any]) -> dict[Any, Any]:
    # The count comes first, then keys and values in turn.
    pairs = zip(values[1::2], values[2::2], strict=True)
    return {key: value for key, value in pairs if isinstance(key, str | bytes | int | float)}


def _url(values: list[Any]) -> str:
    is_relative, *parts = values
    if is_relative:
        return urljoin(_require_type(parts[0], str), _require_type(parts[1], str))
    return _require_type(parts[0], str)


def _attributed_string(values: list[Any]) -> AttributedString:
    fields = iter(values)
    text = _require_type(next(fields), str)
    dictionaries: dict[int, dict[Any, Any]] = {}
    runs = []
    # Each run has a dictionary's number and a length. The dictionary follows only the first time.
    for number in fields:
        length = _require_type(next(fields), int)
        if _require_type(number, int) not in dictionaries:
            dictionaries[number] = _require_type(next(fields), dict)
        runs.append(AttributeRun(length, dictionaries[number]))
    return AttributedString(text, runs)


def _require_type(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError
    return value


_CONVERTERS: dict[str, Callable[[list[Any]], Any]] = {
    "NSString": lambda values: values[0].decode(errors="replace"),
    "NSNumber": lambda values: values[1],
    "NSData": lambda values: values[1] if values[0] else b"",
    "NSArray": lambda values: values[1:],
    "NSSet": lambda values: values[1:],
    "NSNull": lambda _values: None,
    "NSDictionary": _dictionary,
    "NSURL": _url,
    "NSAttributedString": _attributed_string,
}
