"""What the archived fields of Foundation's classes mean."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urljoin

from macwright.appdata.errors import DecodeError

T = TypeVar("T")


@dataclass(frozen=True)
class AttributeRun:
    utf16_length: int
    attributes: dict[Any, Any]


@dataclass(frozen=True)
class AttributedString:
    text: str
    runs: list[AttributeRun]


@dataclass(frozen=True)
class Opaque:
    """An object of a class that has no Python counterpart here."""

    class_name: str
    values: list[Any]


def to_python(lineage: tuple[str, ...], values: list[Any]) -> Any:
    for name in lineage:
        if convert := _CONVERTERS.get(name):
            try:
                return convert(values)
            except (AttributeError, LookupError, StopIteration, TypeError, ValueError):
                raise DecodeError(f"an {name} has the wrong fields") from None
    return Opaque(lineage[0] if lineage else "", values)


def _dictionary(values: list[Any]) -> dict[Any, Any]:
    pairs = zip(values[1::2], values[2::2], strict=True)
    return {key: value for key, value in pairs if isinstance(key, str | bytes | int | float)}


def _url(values: list[Any]) -> str:
    is_relative, *parts = values
    return urljoin(_typed(parts[0], str), _typed(parts[1], str)) if is_relative else _typed(parts[0], str)


def _attributed_string(values: list[Any]) -> AttributedString:
    fields = iter(values)
    text = _typed(next(fields), str)
    dictionaries: dict[int, dict[Any, Any]] = {}
    runs = []
    for number in fields:
        length = _typed(next(fields), int)
        if _typed(number, int) not in dictionaries:
            dictionaries[number] = _typed(next(fields), dict)
        runs.append(AttributeRun(length, dictionaries[number]))
    return AttributedString(text, runs)


def _typed(value: object, kind: type[T]) -> T:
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
