"""How a tool is declared: one typed function with its effect. Everything else derives from that."""

import hashlib
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, TypedDict, Unpack

from pydantic import Field

from macwright.core.arguments import Arguments
from macwright.core.results import Returned

_CONFIRM = Annotated[
    bool,
    Field(description="False only previews. Pass true once the user has asked for exactly this."),
]


class Effect(StrEnum):
    READ = "read"
    ACT = "act"
    """Changes this computer."""
    OUTWARD = "outward"
    """Reaches other people, or cannot be undone."""


@dataclass(frozen=True)
class Plan:
    """What a call would do. A tool that returns one has done nothing yet, and may be asked to plan again."""

    effect: Effect
    perform: Callable[[], Returned]
    question: str
    """What to ask the person: it shows everything that they would be approving."""
    preview: dict[str, Any]
    recipients: tuple[str, ...] = ()
    free_form: bool = False
    lock: str | None = None
    """For a tool that needs one only for some calls."""
    extra_digest_input: str = ""
    """Whatever else an approval depends on, such as a recipe's script."""

    @property
    def digest(self) -> str:
        """Binds an approval to this plan and no other."""
        facts = [self.effect, self.question, self.preview, self.recipients, self.extra_digest_input]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Returned | Plan]
    """Takes its toolset's service, the `Call`, and then the tool's arguments."""
    title: str
    effect: Effect
    """The highest effect that a call can have."""
    may_only_read: bool = False
    """Some of its plans only read, so it stays on offer under `--read-only`."""
    free_form: bool = False
    """It can do whatever the user can, so no recipient list can contain it."""
    untrusted: bool = False
    """Its results hold other people's text."""
    compat: bool = False
    """It keeps another server's contract: that server's confirmation rules and result shape, uncut."""
    loggable: tuple[str, ...] = ()
    """Text arguments that the journal may record in full."""
    lock: str | None = None
    lane: str = ""
    """Tools in a lane share workers of their own, so that long waits cannot crowd out the others."""
    timeout: float = 55.0

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        paragraphs = inspect.cleandoc(self.function.__doc__ or "").split("\n\n")
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

    @cached_property
    def arguments(self) -> Arguments:
        _service, _call, *parameters = inspect.signature(self.function).parameters.values()
        fields = {p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters}
        if self.needs_confirm:
            fields["confirm"] = (_CONFIRM, False)
        return Arguments(self.name, fields)

    @cached_property
    def plans(self) -> bool:
        return inspect.signature(self.function).return_annotation is Plan

    @property
    def needs_confirm(self) -> bool:
        return self.effect is Effect.OUTWARD and not self.compat

    def describe(self) -> dict[str, Any]:
        """The tool as MCP lists it."""
        reads, outward = self.effect is Effect.READ, self.effect is Effect.OUTWARD
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.arguments.schema(),
            "annotations": {
                "readOnlyHint": reads,
                "destructiveHint": outward or self.free_form,
                "idempotentHint": reads,
                "openWorldHint": outward or self.free_form or self.untrusted,
            },
        }


class _Options(TypedDict, total=False):
    may_only_read: bool
    free_form: bool
    untrusted: bool
    compat: bool
    loggable: tuple[str, ...]
    lock: str
    lane: str
    timeout: float


def tool(
    title: str, effect: Effect, **options: Unpack[_Options]
) -> Callable[[Callable[..., Returned | Plan]], Tool]:
    def declare(function: Callable[..., Returned | Plan]) -> Tool:
        declared = Tool(function, title, effect, **options)
        if (effect is Effect.OUTWARD or declared.may_only_read) and not declared.plans:
            raise TypeError(f"{declared.name} must return a Plan, for policy to judge before it acts.")
        return declared

    return declare
