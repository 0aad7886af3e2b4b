"""Turning the caller's `steps` into calls with valid arguments, before any of them runs."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from macwright.core.argument_repair import is_filler
from macwright.core.context import CallContext
from macwright.core.errors import ToolError, suggest
from macwright.core.results import Json
from macwright.core.tool import Plan, Tool
from macwright.gui.desktop import Desktop
from macwright.toolsets.desktop.argument_checks import check_step

_PREFIX = "desktop_"


class Step(NamedTuple):
    """One call of a desktop tool, with valid arguments."""

    tool: Tool[Desktop]
    arguments: Json

    @property
    def name(self) -> str:
        return _short_name(self.tool)

    @property
    def opens_window(self) -> bool:
        return self.arguments.get("action") in ("open", "launch")


class StepSchema:
    """An annotation that gives a step its schema. That takes every tool's, so it waits until it is listed."""

    def __init__(self, tools: Sequence[Tool[Desktop]]) -> None:
        self._tools = tools

    def __get_pydantic_json_schema__(self, _core_schema: object, _handler: object) -> Json:
        """It names every argument, since some models can write no field that it lacks."""
        properties: Json = {"tool": {"type": "string", "enum": [_short_name(tool) for tool in self._tools]}}
        for tool in self._tools:
            for name, schema in tool.arguments.schema()["properties"].items():
                properties.setdefault(name, {key: schema[key] for key in ("type", "items") if key in schema})
        return {"type": "object", "properties": properties, "required": ["tool"]}


def parse_steps(
    desktop: Desktop, tools: Sequence[Tool[Desktop]], given: Sequence[Mapping[str, Any]], call: CallContext
) -> list[Step]:
    """The steps, or an error that names the first wrong one."""
    steps = []
    for number, fields in enumerate(given, start=1):
        try:
            step = _parse_step(tools, fields)
            check_step(desktop, step.tool.name, step.arguments)
            _check_plan(desktop, step, call)
        except ToolError as error:
            cause = f"Step {number}: {error.cause} No step was run."
            raise ToolError(error.code, cause, error.remedy, **error.details) from None
        steps.append(step)
    return steps


def _parse_step(tools: Sequence[Tool[Desktop]], fields: Mapping[str, Any]) -> Step:
    by_name = {_short_name(tool): tool for tool in tools}
    name = str(fields.get("tool") or "").strip().lower().removeprefix(_PREFIX)
    if name not in by_name:
        cause = f"`tool` cannot be {name[:100]!r}." if name else "`tool` is required."
        raise ToolError("invalid_argument", cause, suggest(name, by_name))
    tool = by_name[name]
    # A client that fills in every field of the schema also fills in those of the other tools.
    arguments = {
        key: value
        for key, value in fields.items()
        if key != "tool" and not (is_filler(value) and _is_only_for_other_tools(key, tool, tools))
    }
    return Step(tool, tool.arguments.validate(arguments))


def _is_only_for_other_tools(name: str, tool: Tool[Desktop], tools: Sequence[Tool[Desktop]]) -> bool:
    return name not in tool.arguments.names and any(name in each.arguments.names for each in tools)


def _check_plan(desktop: Desktop, step: Step, call: CallContext) -> None:
    """Planning checks the arguments, and does nothing. Policy judges the files again when the step runs."""
    if step.tool.returns_plan:
        plan = step.tool.function(desktop, call, **step.arguments)
        if isinstance(plan, Plan) and plan.files:
            call.check_files(plan.files)


def _short_name(tool: Tool[Desktop]) -> str:
    return tool.name.removeprefix(_PREFIX)
