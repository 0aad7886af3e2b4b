"""The decision at each step, and combining several samples of it."""

from collections.abc import Sequence
from statistics import median
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from macwright.core.arguments import AnyCase

Action = Literal[
    "click",
    "double_click",
    "right_click",
    "hover",
    "drag",
    "type",
    "key",
    "scroll",
    "read",
    "wait",
    "open_app",
    "recipe",
    "done",
    "give_up",
]
POINTER_ACTIONS = ("click", "double_click", "right_click", "hover", "drag")
ACTIONS_AT_A_POINT = (*POINTER_ACTIONS, "type", "scroll")
_Fraction = Annotated[float, Field(ge=0, le=1)]
# A server that enforces the schema keeps a small model from giving an element's name as its ref.
_Ref = Annotated[str, WithJsonSchema({"type": "string", "pattern": "^[et][0-9]+$"})]
_BlankIsNone = BeforeValidator(lambda value: value or None)
_NoneIsBlank = BeforeValidator(lambda value: "" if value is None else value)
_MAX_DISTANCE_TO_AGREE = 0.05
"""As a fraction of the picture's width or height."""


class Decision(BaseModel):
    """The next action, with its points as fractions of the picture. `answer.py` reads one from a model.

    The field names are part of the trace format.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)

    reasoning: str
    """The model's `why`."""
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
    to_ref: Annotated[_Ref | None, AnyCase, _BlankIsNone] = None
    to_normalized_x: _Fraction | None = None
    to_normalized_y: _Fraction | None = None
    text: Annotated[str, _NoneIsBlank] = ""
    confidence: _Fraction
    needs_picture: bool = False

    @model_validator(mode="after")
    def _has_what_its_action_needs(self) -> Self:
        if (self.normalized_x is None) != (self.normalized_y is None):
            raise ValueError("a point needs both `normalized_x` and `normalized_y`")
        if self.action in POINTER_ACTIONS and not (self.ref or self.point or self.menu_path):
            raise ValueError(f"`{self.action}` needs a `ref` or a point")
        if self.action == "drag" and not (self.to_ref or self.to_point):
            raise ValueError("`drag` needs `to_ref`, or `to_x` and `to_y`")
        if self.action == "key" and not self.text.strip():
            raise ValueError("`key` needs the keys in `text`")
        if self.action in ("open_app", "recipe") and not self.target.strip():
            raise ValueError(f"`{self.action}` needs a `target`")
        return self

    @property
    def takes_ref(self) -> bool:
        """Whether the action uses a ref. Models fill one in for other actions too."""
        return self.action in (*ACTIONS_AT_A_POINT, "read")

    @property
    def point(self) -> tuple[float, float] | None:
        """The point to act at, from 0 to 1 across and down the picture. None if a ref is given as well."""
        if self.ref or self.action not in ACTIONS_AT_A_POINT:
            return None
        if self.box:
            left, top, right, bottom = self.box
            return (left + right) / 2, (top + bottom) / 2
        if self.normalized_x is None or self.normalized_y is None:
            return None
        return self.normalized_x, self.normalized_y

    @property
    def to_point(self) -> tuple[float, float] | None:
        """Where a drag ends, like `point`."""
        if (
            self.action != "drag"
            or self.to_ref
            or self.to_normalized_x is None
            or self.to_normalized_y is None
        ):
            return None
        return self.to_normalized_x, self.to_normalized_y

    @property
    def points(self) -> list[tuple[float, float]]:
        return [point for point in (self.point, self.to_point) if point]

    @property
    def menu_path(self) -> list[str]:
        """The names in a click such as "File > Save". Empty for any other decision."""
        if self.action != "click" or self.ref or self.point or ">" not in self.text:
            return []
        return [name.strip() for name in self.text.split(">") if name.strip()]

    def summary(self) -> str:
        words = [self.action, self.target]
        if self.text and (self.menu_path or self.action not in POINTER_ACTIONS):
            words.append(f"“{self.text}”")
        return " ".join(filter(None, words))


def consensus(samples: Sequence[Decision], requested: int) -> Decision:
    """The first sample, with each of its points moved to the median.

    Its confidence is 0 unless most of the `requested` samples are near each median.
    """
    first = samples[0]
    alike = [sample for sample in samples if sample.action == first.action]
    update: dict[str, float | None] = {"box": None}
    for prefix, point, points in (
        ("", first.point, [each.point for each in alike if each.point]),
        ("to_", first.to_point, [each.to_point for each in alike if each.to_point]),
    ):
        if point is None:
            continue
        median_x = median(x for x, _ in points)
        median_y = median(y for _, y in points)
        update |= {f"{prefix}normalized_x": median_x, f"{prefix}normalized_y": median_y}
        agreeing = sum(max(abs(x - median_x), abs(y - median_y)) <= _MAX_DISTANCE_TO_AGREE for x, y in points)
        if agreeing <= requested / 2:
            update["confidence"] = 0.0
    return first.model_copy(update=update)
