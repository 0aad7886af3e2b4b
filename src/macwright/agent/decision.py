"""The model's answer at each step, and combining several samples of it."""

from collections.abc import Sequence
from statistics import median
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from macwright.core.arguments import AnyCase

Action = Literal[
    "click", "double_click", "type", "key", "scroll", "wait", "open_app", "recipe", "done", "give_up"
]
_Fraction = Annotated[float, Field(ge=0, le=1)]
# A server that enforces the schema keeps a small model from giving an element's name as its ref.
_Ref = Annotated[str, WithJsonSchema({"type": "string", "pattern": "^[et][0-9]+$"})]
_BlankIsNone = BeforeValidator(lambda value: value or None)
_NoneIsBlank = BeforeValidator(lambda value: "" if value is None else value)
_MAX_DISTANCE_TO_AGREE = 0.05
"""As a fraction of the picture's width or height."""


class Decision(BaseModel):
    """The next action, as one flat object. `model_input.INSTRUCTIONS` tells the model what the fields mean.

    The field names are part of the trace format.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)

    # First, so that a model has thought before it chooses.
    reasoning: Annotated[str, Field(description="In a sentence or two.")]
    action: Annotated[Action, AnyCase]
    target: Annotated[str, _NoneIsBlank] = ""
    ref: Annotated[_Ref | None, AnyCase, _BlankIsNone] = None
    normalized_x: _Fraction | None = None
    normalized_y: _Fraction | None = None
    box: Annotated[
        Annotated[list[_Fraction], Field(min_length=4, max_length=4)] | None,
        _BlankIsNone,
        Field(description="Instead of a point: left, top, right, bottom."),
    ] = None
    text: Annotated[str, _NoneIsBlank] = ""
    confidence: _Fraction
    needs_picture: bool = False

    @model_validator(mode="after")
    def _has_what_its_action_needs(self) -> Self:
        if (self.normalized_x is None) != (self.normalized_y is None):
            raise ValueError("a point needs both `normalized_x` and `normalized_y`")
        if self.action in ("click", "double_click") and not (self.ref or self.point or self.menu_path):
            raise ValueError(f"`{self.action}` needs a `ref` or a point")
        if self.action == "key" and not self.text.strip():
            raise ValueError("`key` needs the keys in `text`")
        if self.action in ("open_app", "recipe") and not self.target.strip():
            raise ValueError(f"`{self.action}` needs a `target`")
        return self

    @property
    def takes_ref_or_point(self) -> bool:
        """Whether the action uses a ref or a point. Models fill them in for other actions too."""
        return self.action in ("click", "double_click", "type", "scroll")

    @property
    def point(self) -> tuple[float, float] | None:
        """The point to act at, from 0 to 1 across and down the picture. None if a ref is given as well."""
        if self.ref or not self.takes_ref_or_point:
            return None
        if self.box:
            left, top, right, bottom = self.box
            return (left + right) / 2, (top + bottom) / 2
        if self.normalized_x is None or self.normalized_y is None:
            return None
        return self.normalized_x, self.normalized_y

    @property
    def menu_path(self) -> list[str]:
        """The names in a click such as "File > Save". Empty for any other decision."""
        if self.action != "click" or self.ref or self.point or ">" not in self.text:
            return []
        return [name.strip() for name in self.text.split(">") if name.strip()]

    def summary(self) -> str:
        words = [self.action, self.target]
        if self.text and (self.menu_path or self.action not in ("click", "double_click")):
            words.append(f"“{self.text}”")
        return " ".join(filter(None, words))


def consensus(samples: Sequence[Decision], requested: int) -> Decision:
    """The first sample, moved to the median point.

    Its confidence is 0 unless most of the `requested` samples are near that point.
    """
    first = samples[0]
    points = [sample.point for sample in samples if sample.action == first.action and sample.point]
    median_x = median(x for x, _ in points)
    median_y = median(y for _, y in points)
    agreeing = sum(max(abs(x - median_x), abs(y - median_y)) <= _MAX_DISTANCE_TO_AGREE for x, y in points)
    confidence = first.confidence if agreeing > requested / 2 else 0.0
    return first.model_copy(
        update={"normalized_x": median_x, "normalized_y": median_y, "box": None, "confidence": confidence}
    )
