"""The options of a run."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from macwright.core.arguments import AnyCase


class RunOptions(BaseModel):
    """The flags of `macwright do` that steer and limit a run. docs/agent.md describes each."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    sight: Annotated[Literal["hybrid", "text", "tree"], AnyCase] = "hybrid"
    min_confidence: Annotated[float, Field(ge=0, le=1)] = 0.6
    samples: Annotated[int, Field(ge=1, le=9)] = 1
    max_steps: Annotated[int, Field(ge=1, le=1000)] = 40
    max_seconds: Annotated[float, Field(gt=0, le=86_400)] = 600
    max_tokens: Annotated[int, Field(ge=1)] = 500_000
    context_tokens: Annotated[int, Field(ge=2048)] | None = None
