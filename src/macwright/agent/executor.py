"""Turning a decision into a tool call within the approved apps. Runs and replays act only through here."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from macwright.agent import guards, roles
from macwright.agent.approved_apps import ApprovedApps, window_arguments
from macwright.agent.decision import Decision
from macwright.agent.observation import ActionTarget, AgentObservation, ApprovedWindow
from macwright.agent.reading import Reader
from macwright.agent.recipes import Recipes, describe_recipe
from macwright.agent.redaction import (
    UNKNOWN_PASSWORD,
    Redactor,
    contains_placeholder,
    is_password_placeholder,
)
from macwright.agent.tool_caller import ToolCaller
from macwright.agent.trace import StepStatus
from macwright.agent.user_prompts import UserPrompts
from macwright.core.errors import ToolError
from macwright.core.results import Outcome
from macwright.core.tool import Tool
from macwright.gui.results import DesktopActionResult
from macwright.toolsets.desktop.tools import (
    desktop_click,
    desktop_drag,
    desktop_hover,
    desktop_key,
    desktop_menu,
    desktop_scroll,
    desktop_type,
    desktop_wait,
)

_WAIT_SECONDS = 20
_PAUSE_SECONDS = 1


class ActionReport(NamedTuple):
    """What came of an action, as its step will record it."""

    status: StepStatus
    result: Mapping[str, object]


class _InputCall(NamedTuple):
    """A tool that sends input, with its arguments apart from the target."""

    tool: Tool[Any, DesktopActionResult]
    arguments: dict[str, object]


def resolve_target(decision: Decision, observation: AgentObservation) -> ActionTarget:
    """The element or the screen point that a decision names, with its destination if it is a drag."""
    target = _resolve(decision.ref if decision.takes_ref else None, decision.point, observation)
    if decision.action != "drag":
        return target
    return target._replace(destination=_resolve(decision.to_ref, decision.to_point, observation))


def _resolve(
    ref: str | None, point: tuple[float, float] | None, observation: AgentObservation
) -> ActionTarget:
    if ref:
        # Only refs of this observation: an older one may be in an app that is not approved.
        for element in observation.elements:
            if element.ref == ref:
                return ActionTarget(element)
        raise ToolError("stale_ref", f"`{ref}` is not in the outline.", "Use a ref that is.")
    if point and observation.shows:
        inside = observation.shows.padded(-0.5)  # So that 1.0 is the last point within, not the first beyond.
        return ActionTarget(point=inside.at(*point))
    return ActionTarget()


class ActionExecutor:
    """Carries out decisions that pass the guards, and fills in passwords."""

    def __init__(
        self,
        tools: ToolCaller,
        apps: ApprovedApps,
        recipes: Recipes,
        prompts: UserPrompts,
        redactor: Redactor,
        read_chars: int,
    ) -> None:
        self._reader = Reader(tools, read_chars)
        self._tools = tools
        self._apps = apps
        self._recipes = recipes
        self._prompts = prompts
        self._redactor = redactor
        self._field_by_password: dict[str, str] = {}
        """The field for which the user gave each password. It is typed into no other."""

    def redact_password(
        self, decision: Decision, observation: AgentObservation, target: ActionTarget
    ) -> Decision:
        """The decision with a placeholder for any text that is meant for a password field."""
        if decision.action == "key" and guards.spells_a_password(decision.text, observation):
            return decision.model_copy(update={"text": UNKNOWN_PASSWORD})  # `perform` will refuse it.
        if decision.action != "type" or not guards.is_for_password_field(decision, observation, target):
            return decision
        placeholder = decision.text.strip() or UNKNOWN_PASSWORD
        if not is_password_placeholder(placeholder):
            placeholder = self._redactor.add_password(decision.text)
        return decision.model_copy(update={"text": placeholder})

    def perform(
        self, decision: Decision, observation: AgentObservation, target: ActionTarget
    ) -> ActionReport:
        if decision.action == "open_app":
            opened = self._apps.open(decision.target.strip(), decision.text)
            return _report(opened["outcome"], opened)
        if decision.action == "recipe":
            return self._run_recipe(decision.target.strip(), decision.text)
        window = observation.window
        if window is None:
            raise ToolError("not_found", "No approved app has a window.", "Use `open_app`.")
        if decision.action == "wait":
            return self._wait(decision.text, window, target)
        if decision.action == "read":
            where = self._checked_target_arguments(window, target)
            return _report("confirmed", self._reader.read(where, decision.text))
        guards.check_menu_item(target)
        tool, arguments = self._input_call(decision, observation, window, target)
        # Only now, because the user may have taken a while to give a password.
        result = self._tools.data(tool, **self._checked_target_arguments(window, target), **arguments)
        return _report(result["outcome"], self._apps.redact_unapproved(result))

    def _run_recipe(self, id_or_words: str, inputs: str) -> ActionReport:
        recipe = self._recipes.find(id_or_words)
        if recipe is None:
            found = self._recipes.search(id_or_words)
            return ActionReport("held", {"found": [describe_recipe(each) for each in found]})
        result = self._recipes.run(recipe, inputs)
        return _report(result.get("outcome", "confirmed"), result)  # One that only reads has no outcome.

    def _wait(self, text: str, window: ApprovedWindow, target: ActionTarget) -> ActionReport:
        if not text:
            time.sleep(_PAUSE_SECONDS)
        where = self._checked_target_arguments(window, target)
        result = self._tools.data(desktop_wait, **where, text=text or None, timeout=_WAIT_SECONDS)
        return _report("confirmed", result)

    def _checked_target_arguments(self, window: ApprovedWindow, target: ActionTarget) -> Mapping[str, object]:
        """The arguments that name the target, provided that its window is still as it was observed."""
        if target.element:
            return {"ref": target.element.ref}  # The tool checks a ref itself.
        current = self._apps.find_window(window["id"])
        if current is None:
            raise ToolError("not_found", "The window has closed. Nothing was done.", "Look again.")
        if target.point is None:
            return window_arguments(window)
        if current["frame"] != window["frame"]:
            cause = "The window moved since the picture. Nothing was done."
            raise ToolError("stale_ref", cause, "Try again.")
        return {**window_arguments(window), "point": list(target.point)}

    def _input_call(
        self, decision: Decision, observation: AgentObservation, window: ApprovedWindow, target: ActionTarget
    ) -> _InputCall:
        match decision.action:
            case "click" if decision.menu_path:
                guards.check_menu(decision.menu_path)
                return _InputCall(desktop_menu, {"path": decision.menu_path})
            case "click":
                return _InputCall(desktop_click, {"count": 1})
            case "double_click":
                return _InputCall(desktop_click, {"count": 2})
            case "right_click":
                return _InputCall(desktop_click, {"button": "right"})
            case "hover":
                return _InputCall(desktop_hover, {})
            case "drag" if target.destination:
                return _InputCall(
                    desktop_drag, self._drop_arguments(window, target.destination, decision.text)
                )
            case "type":
                text = self._text_to_type(decision, observation, window, target)
                field = guards.receiving_element(observation, target)
                is_one_line = field is not None and field.role in roles.ONE_LINE_INPUTS
                return _InputCall(
                    desktop_type, {"text": text, "replace": is_one_line and not target.is_empty}
                )
            case "key":
                guards.check_keys(decision.text, observation)
                return _InputCall(desktop_key, {"keys": decision.text})
            case "scroll":
                return _InputCall(desktop_scroll, {"direction": decision.text.strip() or "down"})
            case _:  # Only a trace that was edited can lead here.
                cause = f"`{decision.action}` is not an action in a window."
                raise ToolError("invalid_argument", cause, "Use another action.")

    def _drop_arguments(
        self, window: ApprovedWindow, destination: ActionTarget, text: str
    ) -> dict[str, object]:
        if destination.element:
            place = text.strip().lower()
            return {
                "to_ref": destination.element.ref,
                "drop": place if place in ("before", "after") else "on",
            }
        if destination.point is None:
            raise ToolError("invalid_argument", "The drag has nowhere to end.", "Give `to_ref`.")
        self._checked_target_arguments(window, destination)
        # The tool drops on whichever window is at the point, and that may be another app's.
        self._apps.require_uncovered(window, destination.point)
        return {"to_point": list(destination.point)}

    def _text_to_type(
        self, decision: Decision, observation: AgentObservation, window: ApprovedWindow, target: ActionTarget
    ) -> str:
        if not is_password_placeholder(decision.text):
            if contains_placeholder(decision.text):
                cause = "The text holds the placeholder for a secret, which would be typed as it is."
                raise ToolError("denied", cause, "Leave it out.")
            return decision.text
        if not guards.is_for_password_field(decision, observation, target):
            raise ToolError("denied", "A password goes only into a password field.", "Give that field's ref.")
        element = guards.receiving_element(observation, target)
        label = element.name if element and element.name else "Password"
        return self._password_for(decision.text, f"“{label}” in {window['app']}, {window['title']}")

    def _password_for(self, placeholder: str, field: str) -> str:
        """The password behind a placeholder, or else one that the user now gives for this field."""
        known = self._redactor.password_for(placeholder)
        if known and self._field_by_password.get(known, field) == field:
            return known
        password = self._prompts.require_password(f"Type what should go into {field}:")
        self._field_by_password[password] = field
        self._redactor.add_password(password)
        return password


def _report(outcome: Outcome, result: Mapping[str, object]) -> ActionReport:
    # The prompt marks every result as untrusted already. The `outline` of a window that opened may be of an
    # app that is not approved. If it is not, the next observation shows it.
    fields = {
        name: value for name, value in result.items() if name not in ("outcome", "untrusted", "outline")
    }
    return ActionReport("held" if outcome == "previewed" else outcome, fields)
