"""A tool's arguments: one model that gives both the flat schema and the validation."""

import json
import re
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, create_model

from macwright.core.argument_repair import InsteadOf, is_filler, is_filler_text, repair, without_added
from macwright.core.errors import ToolError, suggest
from macwright.core.input_schema import publishable

Model = TypeVar("Model", bound=BaseModel)
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
ZeroIsLeftOut = BeforeValidator(lambda value: None if value in (0, "0") else value)
"""For an optional id that starts at 1."""
_IDENTIFIER = re.compile(r"(^|_)(cursor|ref|id|path|file)$")
"""Arguments that hold a value from a result, or a path. Neither is ever "" or "null"."""
_CONFIG = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class Arguments:
    """The parameters of one tool, as a pydantic model."""

    def __init__(self, tool_name: str, fields: dict[str, Any]) -> None:
        self._tool_name = tool_name
        self._model: type[BaseModel] = create_model(tool_name, __config__=_CONFIG, **fields)

    @property
    def names(self) -> list[str]:
        return list(self._model.model_fields)

    def schema(self) -> dict[str, Any]:
        full = self._model.model_json_schema()
        return publishable(full, full.get("$defs", {}))

    def validate(self, given: Mapping[str, Any]) -> dict[str, Any]:
        known = self._model.model_fields
        values = without_added(given, known)
        _require_valid_unicode(values)
        for name in values:
            if name not in known:
                cause = f"{self._tool_name} has no argument `{name[:100]}`."
                raise ToolError("invalid_argument", cause, suggest(name, known))
        try:
            valid = validated(self._model, self._without_valid_fillers(values))
        except ToolError:
            required = [name for name, field in known.items() if field.is_required()]
            repaired = repair(values, self._is_valid, required)
            valid = validated(self._model, self._without_valid_fillers(repaired))
        return {name: getattr(valid, name) for name in known}

    def _is_valid(self, name: str, value: Any) -> bool:
        try:
            self._model.model_validate({name: value})
        except ValidationError as error:
            return all(problem["loc"][0] != name for problem in error.errors(include_url=False))
        return True

    def _without_valid_fillers(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Drop the fillers that have the right type, but that their tool could only refuse."""
        fields = self._model.model_fields
        values = {
            name: value
            for name, value in given.items()
            if fields[name].is_required() or not (_IDENTIFIER.search(name) and is_filler_text(value))
        }
        for name, field in fields.items():
            for other in (mark.other for mark in field.metadata if isinstance(mark, InsteadOf)):
                present = [each for each in (name, other) if values.get(each) is not None]
                fillers = [each for each in present if is_filler(values[each])]
                if len(present) == 2 and len(fillers) == 1:
                    del values[fillers[0]]
        return values


def validated(model: type[Model], given: Mapping[str, Any]) -> Model:
    """The values as a model, or an `invalid_argument` error that names the wrong ones."""
    try:
        # Some callers fill in every argument, with null for the ones that they mean to leave out.
        return model(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        raise ToolError("invalid_argument", describe_problems(error), "Correct it and try again.") from None


def _require_valid_unicode(given: Mapping[str, Any]) -> None:
    try:
        json.dumps(given, ensure_ascii=False, default=str).encode()
    except (UnicodeEncodeError, RecursionError):
        cause = "An argument is not valid Unicode text, or is nested too deeply."
        raise ToolError("invalid_argument", cause, "Pass text as UTF-8.") from None


def describe_problems(error: ValidationError) -> str:
    problems = []
    for problem in error.errors(include_url=False)[:5]:
        name = next(iter(problem["loc"]), None)
        reason = problem["msg"].removeprefix("Value error, ")
        if name is None:
            problems.append(f"{reason[0].upper()}{reason[1:]}.")
        elif problem["type"] == "missing":
            problems.append(f"`{name}` is required.")
        else:
            problems.append(f"`{name}` is {problem['input']!r:.80}: {reason[0].lower()}{reason[1:]}.")
    return " ".join(problems)
