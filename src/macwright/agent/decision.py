"""The one flat object that a model answers with."""

from collections.abc import Sequence
from statistics import median
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from macwright.core.arguments import AnyCase

Action = Literal[
    "click", "double_click", "type", "key", "scroll", "wait", "open_app", "recipe", "done", "give_up"
]
_Share = Annotated[float, Field(ge=0, le=1)]
# A server that enforces the schema keeps a small model from giving an element's name as its ref.
_Ref = Annotated[str, WithJsonSchema({"type": "string", "pattern": "^[et][0-9]+$"})]
_BlankIsNone = BeforeValidator(lambda value: value or None)
_NoneIsBlank = BeforeValidator(lambda value: "" if value is None else value)
_AGREEING_SHARE = 0.05


class Decision(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)

    # First, so that a model has thought before it chooses.
    reasoning: Annotated[str, Field(description="In a sentence or two.")]
    action: Annotated[Action, AnyCase]
    target: Annotated[str, _NoneIsBlank] = ""
    ref: Annotated[_Ref | None, AnyCase, _BlankIsNone] = None
    normalized_x: _Share | None = None
    normalized_y: _Share | None = None
    box: Annotated[
        Annotated[list[_Share], Field(min_length=4, max_length=4)] | None,
        _BlankIsNone,
        Field(description="Instead of a point: left, top, right, bottom."),
    ] = None
    text: Annotated[str, _NoneIsBlank] = ""
    confidence: _Share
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
    def is_aimed(self) -> bool:
        """Models fill in a ref or a point even for actions that have no use for one."""
        return self.action in ("click", "double_click", "type", "scroll")

    @property
    def point(self) -> tuple[float, float] | None:
        """Normalised. A ref beats it."""
        if self.ref or not self.is_aimed:
            return None
        if self.box:
            left, top, right, bottom = self.box
            return (left + right) / 2, (top + bottom) / 2
        x, y = self.normalized_x, self.normalized_y
        return None if x is None or y is None else (x, y)

    @property
    def menu_path(self) -> list[str]:
        if self.action != "click" or self.ref or self.point or ">" not in self.text:
            return []
        return [name.strip() for name in self.text.split(">") if name.strip()]

    def summary(self) -> str:
        shows_text = self.text and (self.menu_path or self.action not in ("click", "double_click"))
        return " ".join(filter(None, (self.action, self.target, f"“{self.text}”" if shows_text else "")))


def consensus(samples: Sequence[Decision], asked: int) -> Decision:
    """The first sample, moved to the median point. Unless most agree with that, it has no confidence."""
    first = samples[0]
    points = [point for each in samples if each.action == first.action and (point := each.point)]
    x, y = (median(axis) for axis in zip(*points, strict=True))
    agreeing = sum(max(abs(x - across), abs(y - down)) <= _AGREEING_SHARE for across, down in points)
    confidence = first.confidence if agreeing > asked / 2 else 0.0
    return first.model_copy(
        update={"normalized_x": x, "normalized_y": y, "box": None, "confidence": confidence}
    )
