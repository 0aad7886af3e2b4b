"""From a decision to a tool call, within the approved apps. A run and its replay act only through here."""

import time

from macwright.agent.decision import Decision
from macwright.agent.desk import Desk
from macwright.agent.person import Person
from macwright.agent.recipes import Recipes
from macwright.agent.secrets import ASK_FOR_IT, Secrets, is_token
from macwright.agent.sight import Aim, Element, Sight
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
_BEYOND_THE_APP = [
    set(chord.split("+"))
    for chord in ("cmd+tab", "alt+tab", "cmd+space", "cmd+shift+q", "ctrl+cmd+q", "cmd+alt+escape", "ctrl+f2")
]


def aim_of(decision: Decision, sight: Sight) -> Aim:
    if decision.ref and decision.is_aimed:
        # Only refs of this look: an older one may be in an app that is not approved.
        for element in sight.elements:
            if element.ref == decision.ref:
                return Aim(element)
        raise ToolError("stale_ref", f"`{decision.ref}` is not in the outline.", "Use a ref that is.")
    if decision.point and sight.shows:
        return Aim(point=sight.shows.padded(-0.5).at(*decision.point))
    return Aim()


class Hands:
    def __init__(self, desk: Desk, recipes: Recipes, person: Person, secrets: Secrets) -> None:
        self._desk = desk
        self._recipes = recipes
        self._person = person
        self._secrets = secrets
        self._given: dict[str, str] = {}

    def without_password(self, decision: Decision, sight: Sight, aim: Aim) -> Decision:
        """What is meant for a password field is swapped for a token before it is recorded."""
        if decision.action != "type" or is_token(decision.text) or not _is_for_password(decision, sight, aim):
            return decision
        token = self._secrets.keep(decision.text) if decision.text else ASK_FOR_IT
        return decision.model_copy(update={"text": token})

    def perform(self, decision: Decision, sight: Sight, aim: Aim) -> Json:
        if decision.action == "open_app":
            return self._desk.open(decision.target.strip(), decision.text)
        if decision.action == "recipe":
            return self._recipes.run(decision.target.strip(), decision.text)
        if not sight.window:
            raise ToolError("not_found", "No approved app has a window.", "Use `open_app`.")
        tool, arguments = self._call_for(decision, sight, aim)
        if aim.point and sight.window["frame"] not in (each["frame"] for each in self._desk.windows()):
            raise ToolError(
                "stale_ref", "The window moved since the picture. Nothing was done.", "Try again."
            )
        where: Json = {"ref": aim.element.ref} if aim.element else {"window": str(sight.window["id"])}
        where |= {"point": list(aim.point)} if aim.point else {}
        return {"outcome": "confirmed", **self._desk.data(tool, **where, **arguments)}

    def _call_for(self, decision: Decision, sight: Sight, aim: Aim) -> tuple[str, Json]:
        text = decision.text
        match decision.action:
            case "click" if decision.menu_path:
                return "desktop_menu", {"path": decision.menu_path}
            case "click" | "double_click":
                return "desktop_click", {"count": 1 if decision.action == "click" else 2}
            case "type":
                field = _field(sight, aim)
                is_one_line = field is not None and field.role in ("field", "password", "spin_button")
                text = self._password(decision, sight, aim) if is_token(text) else text
                return "desktop_type", {"text": text, "replace": is_one_line and aim != Aim()}
            case "key":
                self._check_keys(text, sight)
                return "desktop_key", {"keys": text}
            case "scroll":
                return "desktop_scroll", {"direction": text.strip() or "down"}
            case _:
                time.sleep(0 if text else _PAUSE_SECONDS)
                return "desktop_wait", {"text": text or None, "timeout": _WAIT_SECONDS}

    def _password(self, decision: Decision, sight: Sight, aim: Aim) -> str:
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

    def _check_keys(self, keys: str, sight: Sight) -> None:
        chords = [{_SYNONYMS.get(key, key) for key in chord.split("+")} for chord in keys.lower().split()]
        if any(chord >= beyond for chord in chords for beyond in _BEYOND_THE_APP):
            raise ToolError("denied", "That shortcut reaches beyond the app.", "Use `open_app`.")
        focused = sight.focused()
        if focused and focused.role == "password" and any(len(chord) == 1 for chord in keys.split()):
            raise ToolError("denied", "The focus is in a password field.", "Use `type`.")


def _field(sight: Sight, aim: Aim) -> Element | None:
    return aim.element or (sight.at(aim.point) if aim.point else sight.focused())


def _is_for_password(decision: Decision, sight: Sight, aim: Aim) -> bool:
    field = _field(sight, aim)
    if field and field.role and field.role not in ("page", "group", "image"):
        return field.role == "password"
    # A label leads to its field, and pixels do not say what kind that is, so the words have to.
    words = f"{decision.target} {field.name if field else ''}".casefold()
    return (bool(sight.why_poor) or aim.element is not None) and any(
        word in words for word in ("password", "passphrase", "passcode")
    )
