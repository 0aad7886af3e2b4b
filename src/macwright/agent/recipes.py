"""The recipes that a run is offered, and running one."""

import json

from macwright.agent.approved_apps import ApprovedApps
from macwright.agent.user_prompts import UserPrompts
from macwright.core.errors import ToolError
from macwright.core.results import Json

_OFFERED = 5


class Recipes:
    def __init__(self, desk: ApprovedApps, person: UserPrompts, task: str, *, can_run: bool) -> None:
        self._desk = desk
        self._person = person
        self.offered = self._search(task) if can_run else []
        """Found by the person's own words, so no text on a screen had a say in them."""

    def run(self, wanted: str, inputs: str) -> Json:
        """If `wanted` is no recipe's id, search for it instead."""
        offered = next((each for each in self.offered if each["id"] == wanted), None)
        if (found := offered or self._find(wanted)) is None:
            return {"found": [describe(each) for each in self._search(wanted)]}
        given = _parse(inputs)
        # The call path asks about an outward one itself, with its whole preview.
        if found["effect"] != "outward" and not self._needs_no_leave(found):
            lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in given.items()]
            self._person.require_yes("\n".join([f"Run the recipe “{found['title']}”?", *lines]))
        result = self._desk.data("execute_script", kb_script_id=found["id"], input_data=given, confirm=True)
        return {"outcome": "confirmed", **result}  # One that only reads has no outcome.

    def _needs_no_leave(self, recipe: Json) -> bool:
        """Once the person has chosen apps, only those apps' recipes, whose ids begin with the app's name."""
        is_within = not self._desk.apps or self._desk.is_approved(recipe["id"].partition("_")[0])
        return is_within and recipe in self.offered and not recipe.get("free_form")

    def _find(self, wanted: str) -> Json | None:
        try:
            found = self._desk.data("get_scripting_tips", kb_script_id=wanted).get("recipes", [])
        except ToolError as error:
            if error.code not in ("not_found", "invalid_argument"):
                raise
            return None
        return next(iter(found), None)

    def _search(self, words: str) -> list[Json]:
        found = self._desk.data("get_scripting_tips", search_term=words[:500], limit=_OFFERED)
        return list(found["recipes"])


def describe(recipe: Json) -> str:
    return f"{recipe['id']}({recipe.get('inputs', '')}): {recipe.get('description', recipe['title'])}"


def _parse(inputs: str) -> Json:
    try:
        given = json.loads(inputs.strip() or "{}")
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        cause = "A recipe's inputs are not a JSON object. Nothing was run."
        raise ToolError("invalid_argument", cause, 'Put them in `text`, as in {"level": 30}.')
    return given
