"""A recipe's `path_access`: which paths it uses, and how."""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from macwright.core.errors import suggest
from macwright.core.file_use import Access, FileUse
from macwright.core.files import expand_home
from macwright.toolsets.scripts.recipes.derived_paths import DERIVED_PATHS
from macwright.toolsets.scripts.recipes.parameters import Parameter

_CALL = re.compile(r"(\w+)\((.*)\)")
_FIXED_PATH_STARTS = ("/", "~/")


@dataclass(frozen=True)
class PathRule:
    """One line of `path_access`."""

    access: Access
    operands: tuple[str, ...]
    """Each is a parameter's name or a fixed path."""
    function: str | None = None
    """Names one of `DERIVED_PATHS`. Without it there is one operand, which is the path."""

    @classmethod
    def parse(cls, expression: str, access: str, parameters: Sequence[Parameter]) -> "PathRule":
        """Raise ValueError with what is wrong."""
        if access not in tuple(Access):
            raise ValueError(f"gives `{expression}` the access `{access}`. {suggest(access, Access)}")
        function = None
        operands: tuple[str, ...] = (expression,)
        if call := _CALL.fullmatch(expression):
            function = call[1]
            operands = tuple(operand.strip() for operand in call[2].split(","))
            if function not in DERIVED_PATHS:
                raise ValueError(f"has no function `{function}`. {suggest(function, DERIVED_PATHS)}")
            expected = inspect.signature(DERIVED_PATHS[function]).parameters
            if len(operands) != len(expected):
                raise ValueError(f"must call it as `{function}({', '.join(expected)})`.")
        names = [parameter.name for parameter in parameters]
        for operand in operands:
            if operand not in names and not operand.startswith(_FIXED_PATH_STARTS):
                raise ValueError(f"names `{operand}`, which is not a parameter. {suggest(operand, names)}")
        return cls(Access(access), operands, function)

    def uses(self, inputs: Mapping[str, Any], home: Path) -> Iterator[FileUse]:
        values = [inputs[each] if each in inputs else str(expand_home(each, home)) for each in self.operands]
        if self.function:
            paths = DERIVED_PATHS[self.function](*values)
        else:
            # Text without a slash is a name, such as an app's.
            paths = (expand_home(text, home) for text in texts_in(values) if "/" in text)
        return (FileUse(self.access, path.absolute()) for path in paths)


def texts_in(value: object) -> Iterator[str]:
    """Every text in an input, however it is nested."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from texts_in(item)
