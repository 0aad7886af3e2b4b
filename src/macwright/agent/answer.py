"""The object that a model answers with, and reading it as a `Decision`.

The two differ in their points, which a model gives in its own units, and in the name of the explanation.
"""

import json
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from macwright.agent.decision import ACTIONS_AT_A_POINT, Decision
from macwright.core.arguments import describe_problems
from macwright.core.errors import ToolError
from macwright.core.results import Json

_FIELDS_ASKED_FOR = (
    *("why", "action", "target", "ref", "x", "y"),
    *("to_ref", "to_x", "to_y", "text", "confidence", "needs_picture"),
)


class _AnswerFields(BaseModel):
    """The fields that an answer has and a `Decision` does not."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    # Anthropic lists a request for the model's reasoning as a cause of refusals.
    why: Annotated[str, Field(description="One short sentence for the user: what this action is for.")] = ""
    x: float | None = None
    y: float | None = None
    to_x: float | None = None
    to_y: float | None = None


def answer_schema() -> Json:
    known = Decision.model_json_schema()["properties"] | _AnswerFields.model_json_schema()["properties"]
    del known["why"]["default"]
    properties = {name: known[name] for name in _FIELDS_ASKED_FOR}
    return {"type": "object", "properties": properties, "required": ["why", "action", "confidence"]}


def parse_answer(answer: str, extent: tuple[int, int] | None) -> Decision:
    """`extent` is the picture's size in the model's units, or None if there is no picture.

    An answer may use the fields of `Decision` itself, such as `reasoning` and `normalized_x`.
    """
    fields = _decode(answer)
    try:
        given = _AnswerFields.model_validate(fields)
        fields["reasoning"] = given.why or fields.get("reasoning") or ""
        # Models fill in a point that their action does not use, so only one that is needed is checked.
        action = str(fields.get("action")).strip().lower()
        if action in ACTIONS_AT_A_POINT and not fields.get("ref"):
            fields |= _as_fractions(given.x, given.y, extent, prefix="")
        if action == "drag" and not fields.get("to_ref"):
            fields |= _as_fractions(given.to_x, given.to_y, extent, prefix="to_")
        return Decision.model_validate(fields)
    except ValidationError as error:
        raise bad_answer(describe_problems(error)) from None


def bad_answer(problem: str) -> ToolError:
    return ToolError("invalid_argument", f"{problem} Nothing was done.", "Answer with one valid object.")


def no_picture_error() -> ToolError:
    return ToolError("unsupported", "There is no picture to point at.", "Use a ref, or keys.")


def _decode(answer: str) -> dict[str, Any]:
    try:
        # Models wrap the object in prose, or in a code fence.
        fields, _ = json.JSONDecoder().raw_decode(answer, answer.index("{"))
        json.dumps(fields, ensure_ascii=False).encode()  # Refuses half of a surrogate pair.
    except (ValueError, RecursionError):
        # The answer is not quoted: it may hold a password, which is not yet known as one.
        raise bad_answer("The answer was not a JSON object.") from None
    return dict(fields)


def _as_fractions(
    x: float | None, y: float | None, extent: tuple[int, int] | None, *, prefix: str
) -> dict[str, float]:
    if x is None and y is None:
        return {}
    if x is None or y is None:
        raise bad_answer(f"A point needs both `{prefix}x` and `{prefix}y`.")
    if extent is None:
        raise no_picture_error()
    width, height = extent
    if not (0 <= x <= width and 0 <= y <= height):
        raise bad_answer(f"The point {x:g}, {y:g} is outside the picture, which ends at {width}, {height}.")
    if max(x, y) <= 1:  # Nobody aims at the corner's one pixel, so these are fractions already.
        width = height = 1
    return {f"{prefix}normalized_x": x / width, f"{prefix}normalized_y": y / height}
