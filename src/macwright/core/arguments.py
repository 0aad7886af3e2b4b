"""A tool's arguments: one model that gives both the flat schema and the validation."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, create_model

from macwright.core.errors import ToolError, suggest

Model = TypeVar("Model", bound=BaseModel)
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_CONFIG = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class Arguments:
    """The parameters of one tool, as a pydantic model."""

    def __init__(self, tool_name: str, fields: dict[str, Any]) -> None:
        self._tool_name = tool_name
        self._model: type[BaseModel] = create_model(tool_name, __config__=_CONFIG, **fields)

    def schema(self) -> dict[str, Any]:
        full = self._model.model_json_schema()
        if "$defs" in full:
            raise TypeError(f"{self._tool_name} has a nested argument type; some clients reject $ref.")
        schema: dict[str, Any] = {
            "type": "object",
            "properties": {name: _flatten(field) for name, field in full["properties"].items()},
        }
        if "required" in full:
            schema["required"] = full["required"]
        return {**schema, "additionalProperties": False}

    def validate(self, given: Mapping[str, Any]) -> dict[str, Any]:
        known = self._model.model_fields
        _require_valid_unicode(given)
        for name in given:
            if name not in known:
                cause = f"{self._tool_name} has no argument `{name[:100]}`."
                raise ToolError("invalid_argument", cause, suggest(name, known))
        valid = validated(self._model, given)
        return {name: getattr(valid, name) for name in known}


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


def _flatten(field: dict[str, Any]) -> dict[str, Any]:
    """Drop titles, and show `X | None` as a plain optional X."""
    flat = {key: value for key, value in field.items() if key != "title" and value is not None}
    choices = [choice for choice in flat.get("anyOf", ()) if choice != {"type": "null"}]
    if len(choices) == 1:
        del flat["anyOf"]
        return {**choices[0], **flat}
    return flat
