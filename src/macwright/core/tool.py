"""How a tool is declared: one typed function with its effect. Everything else derives from that."""

import hashlib
import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from types import SimpleNamespace
from typing import (
    Annotated,
    Any,
    Concatenate,
    Generic,
    Protocol,
    TypedDict,
    Unpack,
    cast,
    get_origin,
    get_type_hints,
    overload,
)

from pydantic import Field
from typing_extensions import TypeVar

from macwright.core.arguments import Arguments
from macwright.core.context import CallContext
from macwright.core.file_use import FileUse, FileUses
from macwright.core.results import UNTRUSTED_NOTICE, Data, DataT, Result

ServiceT = TypeVar("ServiceT", contravariant=True, default=Any)
PreviewT = TypeVar("PreviewT", bound=Mapping[str, object], covariant=True, default=Any)
_Service = TypeVar("_Service")
_Data = TypeVar("_Data", bound=Data)

_CONFIRM = Annotated[
    bool,
    Field(description="False only previews. Pass true once the user has asked for exactly this."),
]


class Effect(StrEnum):
    """How much a call can change, which decides what policy and the journal do with it."""

    READ = "read"
    ACT = "act"
    """Changes this computer."""
    OUTWARD = "outward"
    """Reaches other people, or cannot be undone."""


@dataclass(frozen=True)
class Plan(Generic[DataT, PreviewT]):
    """What a call would do. A tool that returns one has done nothing yet, and may be asked to plan again."""

    effect: Effect
    perform: Callable[[], DataT | Result[DataT]]
    question: str
    """What to ask the user: it shows everything that they would be approving."""
    preview: PreviewT
    recipients: tuple[str, ...] = ()
    free_form: bool = False
    files: FileUses | None = None
    """Every path that it would use and that the caller has a say in."""
    lock: str | None = None
    """For a tool that needs a lock only for some calls."""
    extra_digest_input: str = ""
    """Whatever else an approval depends on, such as a recipe's script and the hashes of its files."""

    @property
    def digest(self) -> str:
        """A hash that binds an approval to this plan and no other."""
        facts = [self.effect, self.question, self.preview, self.recipients, self.extra_digest_input]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


def plan_with_files(effect: Effect, perform: Callable[[], _Data], files: Sequence[FileUse]) -> Plan[_Data]:
    """The plan of a call that needs no approval, and has only its files for policy to judge."""
    return Plan(effect, perform, question="", preview={}, files=lambda: files)


@dataclass(frozen=True)
class Tool(Generic[ServiceT, DataT]):
    """A function that an agent can call, with what policy and the registry need to know about it."""

    function: Callable[Concatenate[ServiceT, CallContext, ...], DataT | Result[DataT] | Plan[DataT]]
    """Takes its toolset's service, the `CallContext`, and then the tool's arguments."""
    title: str
    effect: Effect
    """The highest effect that a call can have."""
    may_only_read: bool = False
    """Some of its plans only read, so it stays listed under `--read-only`."""
    free_form: bool = False
    """It can do whatever the user can, so the setting `recipients` cannot restrict it."""
    untrusted: bool = False
    """Its results hold other people's text."""
    untrusted_notice: str = UNTRUSTED_NOTICE
    """What such a result says about that."""
    compat: bool = False
    """It keeps another server's contract: that server's confirmation rules and result shape, uncut."""
    loggable: tuple[str, ...] = ()
    """Text arguments that the journal may record in full."""
    lock: str | None = None
    """The name of a lock, shared by all macwright processes, to hold while it runs."""
    worker_pool: str = ""
    """Names a separate pool of workers, so that tools which wait long cannot hold up the others."""
    timeout: float = 55.0
    """The most that a call may take. Over MCP it may get less: see `server/time_limits.py`."""
    timeout_setting: str | None = None
    """Names a setting by which the user can make it wait longer than a client usually does."""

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
        types = self._types(*(parameter.name for parameter in parameters))
        fields = {p.name: (types[p.name], ... if p.default is p.empty else p.default) for p in parameters}
        if self.needs_confirm:
            fields["confirm"] = (_CONFIRM, False)
        return Arguments(self.name, fields)

    @cached_property
    def return_type(self) -> Any:
        return self._types("return")["return"]

    @property
    def returns_plan(self) -> bool:
        return (get_origin(self.return_type) or self.return_type) is Plan

    @property
    def needs_confirm(self) -> bool:
        return self.effect is Effect.OUTWARD and not self.compat

    def describe(self) -> dict[str, Any]:
        """The tool as MCP lists it."""
        reads = self.effect is Effect.READ
        is_destructive = self.effect is Effect.OUTWARD or self.free_form
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.arguments.schema(),
            "annotations": {
                "readOnlyHint": reads,
                "destructiveHint": is_destructive,
                "idempotentHint": reads,
                "openWorldHint": is_destructive or self.untrusted,
            },
        }

    def _types(self, *names: str) -> dict[str, Any]:
        """These annotations as types. The others are left alone: they may name imports made only for mypy."""
        annotations = {name: self.function.__annotations__.get(name, Any) for name in names}
        holder = SimpleNamespace(__annotations__=annotations)
        return get_type_hints(holder, inspect.unwrap(self.function).__globals__, include_extras=True)


class _Options(TypedDict, total=False):
    may_only_read: bool
    free_form: bool
    untrusted: bool
    untrusted_notice: str
    compat: bool
    loggable: tuple[str, ...]
    lock: str
    worker_pool: str
    timeout: float
    timeout_setting: str


class ToolDecorator(Protocol):
    """What `tool(...)` returns. The overloads let mypy follow a tool's data type to whoever calls it."""

    @overload
    def __call__(
        self, function: Callable[Concatenate[_Service, CallContext, ...], Plan[_Data]], /
    ) -> Tool[_Service, _Data]: ...

    @overload
    def __call__(
        self, function: Callable[Concatenate[_Service, CallContext, ...], Result[_Data]], /
    ) -> Tool[_Service, _Data]: ...

    @overload
    def __call__(
        self, function: Callable[Concatenate[_Service, CallContext, ...], _Data], /
    ) -> Tool[_Service, _Data]: ...


def tool(title: str, effect: Effect, **options: Unpack[_Options]) -> ToolDecorator:
    """Declare a function as a tool. It returns a TypedDict `T`, a `Result[T]`, or a `Plan[T, Preview]`."""

    def declare(function: Callable[..., Any]) -> Tool:
        declared: Tool = Tool(function, title, effect, **options)
        if (effect is Effect.OUTWARD or declared.may_only_read) and not declared.returns_plan:
            raise TypeError(f"{declared.name} must return a Plan, for policy to judge before it acts.")
        return declared

    return cast(ToolDecorator, declare)
