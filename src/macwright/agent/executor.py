"""From a decision to a tool call, within the approved apps. A run and its replay act only through here."""

import time

from macwright.agent.approved_apps import ApprovedApps, address
from macwright.agent.decision import Decision
from macwright.agent.observation import ActionTarget, AgentObservation, Element
from macwright.agent.recipes import Recipes
from macwright.agent.redaction import ASK_FOR_IT, Redactor, has_token, is_token
from macwright.agent.user_prompts import UserPrompts
from macwright.core.errors import ToolError
from macwright.core.results import Json

_WAIT_SECONDS, _PAUSE_SECONDS = 20, 1
_SYNONYMS = {
    "command": "cmd",
    "meta": "cmd",
    "control": "ctrl",
    "option": "alt",
    "opt": "alt",
    "esc": "escape",
}
_EDITING = {
    "enter",
    "return",
    "tab",
    "escape",
    "backspace",
    "delete",
    "home",
    "end",
    "left",
    "right",
    "up",
    "down",
}
_BEYOND_THE_APP = [
    set(chord.split("+"))
    for chords in (
        ("cmd+tab", "alt+tab", "cmd+space", "ctrl+up", "ctrl+down"),  # To another app.
        (
            "ctrl+f2",
            "ctrl+f3",
            "ctrl+f4",
            "ctrl+f8",
        ),  # To the Apple menu, the Dock, any window, the status menus.
        ("cmd+shift+q", "ctrl+cmd+q", "cmd+alt+escape", "ctrl+alt+delete", "ctrl+alt+backspace"),
        ("cmd+shift+3", "cmd+shift+4", "cmd+shift+5"),  # Pictures of the whole screen.
    )
    for chord in chords
]


def target_of(decision: Decision, sight: AgentObservation) -> ActionTarget:
    if decision.ref and decision.is_aimed:
        # Only refs of this look: an older one may be in an app that is not approved.
        for element in sight.elements:
            if element.ref == decision.ref:
                return ActionTarget(element)
        raise ToolError("stale_ref", f"`{decision.ref}` is not in the outline.", "Use a ref that is.")
    if decision.point and sight.shows:
        return ActionTarget(point=sight.shows.padded(-0.5).at(*decision.point))
    return ActionTarget()


class ActionExecutor:
    def __init__(self, desk: ApprovedApps, recipes: Recipes, person: UserPrompts, secrets: Redactor) -> None:
        self._desk = desk
        self._recipes = recipes
        self._person = person
        self._secrets = secrets
        self._given: dict[str, str] = {}

    def without_password(self, decision: Decision, sight: AgentObservation, aim: ActionTarget) -> Decision:
        """What is meant for a password field is swapped for a token before it is recorded."""
        if decision.action == "key" and _spells_a_password(decision.text, sight):
            return decision.model_copy(update={"text": ASK_FOR_IT})  # It will be refused.
        if decision.action != "type" or not _is_for_password(decision, sight, aim):
            return decision
        if is_token(token := decision.text.strip()):
            return decision.model_copy(update={"text": token})
        token = self._secrets.keep(decision.text) if token else ASK_FOR_IT
        return decision.model_copy(update={"text": token})

    def perform(self, decision: Decision, sight: AgentObservation, aim: ActionTarget) -> Json:
        if decision.action == "open_app":
            return self._desk.open(decision.target.strip(), decision.text)
        if decision.action == "recipe":
            return self._recipes.run(decision.target.strip(), decision.text)
        if not sight.window:
            raise ToolError("not_found", "No approved app has a window.", "Use `open_app`.")
        tool, arguments = self._call_for(decision, sight, aim)
        now = sight.window if aim.element else self._desk.current(sight.window)  # A ref is checked anyway.
        if now is None:
            raise ToolError("not_found", "The window has closed. Nothing was done.", "Look again.")
        if aim.point and now["frame"] != sight.window["frame"]:
            raise ToolError(
                "stale_ref", "The window moved since the picture. Nothing was done.", "Try again."
            )
        where: Json = {"ref": aim.element.ref} if aim.element else address(sight.window)
        where |= {"point": list(aim.point)} if aim.point else {}
        result = self._desk.data(tool, **where, **arguments)
        return {"outcome": "confirmed", **self._desk.without_strangers(result)}

    def _call_for(self, decision: Decision, sight: AgentObservation, aim: ActionTarget) -> tuple[str, Json]:
        text = decision.text
        match decision.action:
            case "click" if decision.menu_path:
                _check_menu(decision.menu_path)
                return "desktop_menu", {"path": decision.menu_path}
            case "click" | "double_click":
                return "desktop_click", {"count": 1 if decision.action == "click" else 2}
            case "type":
                field = _field(sight, aim)
                is_one_line = field is not None and field.role in ("field", "password", "spin_button")
                if is_token(text):
                    text = self._password(decision, sight, aim)
                elif has_token(text):
                    cause = "The text holds the stand-in for a secret, which would be typed as it is."
                    raise ToolError("denied", cause, "Leave it out.")
                return "desktop_type", {"text": text, "replace": is_one_line and aim != ActionTarget()}
            case "key":
                _check_keys(text, sight)
                return "desktop_key", {"keys": text}
            case "scroll":
                return "desktop_scroll", {"direction": text.strip() or "down"}
            case _:
                time.sleep(0 if text else _PAUSE_SECONDS)
                return "desktop_wait", {"text": text or None, "timeout": _WAIT_SECONDS}

    def _password(self, decision: Decision, sight: AgentObservation, aim: ActionTarget) -> str:
        if not _is_for_password(decision, sight, aim):
            raise ToolError("denied", "A password goes only into a password field.", "Give that field's ref.")
        field, window = _field(sight, aim), sight.window
        name = (field and field.name) or "Password"
        place = f"“{name}” in {window['app']}, {window['title']}"
        if (known := self._secrets.reveal(decision.text)) and self._given.get(known, place) == place:
            return known
        # One that the person gave is for that field alone.
        password = self._person.require_password(f"Type what should go into {place}:")
        self._given[password] = place
        self._secrets.keep(password)
        return password


def _chords(keys: str) -> list[set[str]]:
    """In one spelling, of the several that `desktop_key` takes."""
    written = keys.lower().replace("_", "").split()
    return [{_SYNONYMS.get(key, key.removeprefix("arrow")) for key in chord.split("+")} for chord in written]


def _check_keys(keys: str, sight: AgentObservation) -> None:
    if any(chord >= beyond for chord in _chords(keys) for beyond in _BEYOND_THE_APP):
        raise ToolError("denied", "That shortcut reaches beyond the app.", "Use `open_app`.")
    if _spells_a_password(keys, sight):
        raise ToolError("denied", "The focus is in a password field.", "Use `type`.")


def _spells_a_password(keys: str, sight: AgentObservation) -> bool:
    focused = sight.focused()
    plain_keys = (chord - {"shift", "alt"} for chord in _chords(keys) if not chord & {"cmd", "ctrl"})
    return focused is not None and focused.role == "password" and any(key - _EDITING for key in plain_keys)


def _check_menu(path: list[str]) -> None:
    """A Mac puts these two into every app's menu bar."""
    names = [name.casefold().rstrip(".…") for name in path]
    if names[0] == "apple" or names[1:2] == ["services"]:
        raise ToolError("denied", "That menu reaches beyond the app.", "Use `open_app`.")


def _field(sight: AgentObservation, aim: ActionTarget) -> Element | None:
    return aim.element or (sight.at(aim.point) if aim.point else sight.focused())


def _is_for_password(decision: Decision, sight: AgentObservation, aim: ActionTarget) -> bool:
    field = _field(sight, aim)
    if field and field.role and field.role not in ("page", "group", "image"):
        return field.role == "password"
    # A label leads to its field, and pixels do not say what kind that is, so the words have to.
    label = field.name if field and (sight.why_poor or aim.element) else ""
    words = f"{label} {decision.target if sight.why_poor else ''}".casefold()
    return any(word in words for word in ("password", "passphrase", "passcode"))
