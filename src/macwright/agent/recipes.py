"""The recipes that a run is offered, and running one."""

import json

from macwright.agent.approved_apps import ApprovedApps
from macwright.agent.tool_caller import ToolCaller
from macwright.agent.user_prompts import UserPrompts
from macwright.core.errors import ToolError
from macwright.core.results import Json
from macwright.toolsets.scripts.results import RecipeEntry, ScriptResult
from macwright.toolsets.scripts.tools import execute_script, get_scripting_tips

_SEARCH_LIMIT = 5
_MAX_QUERY_CHARS = 500


class Recipes:
    """Finds and runs recipes for one task, asking the user before any that the task does not call for."""

    def __init__(
        self, tools: ToolCaller, apps: ApprovedApps, prompts: UserPrompts, task: str, *, can_run: bool
    ) -> None:
        self._tools = tools
        self._apps = apps
        self._prompts = prompts
        self.offered = self.search(task) if can_run else []
        """Found by the user's own words, so no text on a screen had a say in them."""

    def search(self, words: str) -> list[RecipeEntry]:
        tips = self._tools.data(get_scripting_tips, search_term=words[:_MAX_QUERY_CHARS], limit=_SEARCH_LIMIT)
        return tips["recipes"]

    def find(self, recipe_id: str) -> RecipeEntry | None:
        for recipe in self.offered:
            if recipe["id"] == recipe_id:
                return recipe
        try:
            tips = self._tools.data(get_scripting_tips, kb_script_id=recipe_id)
        except ToolError as error:
            if error.code not in ("not_found", "invalid_argument"):
                raise
            return None
        return next(iter(tips.get("recipes", [])), None)

    def run(self, recipe: RecipeEntry, inputs_json: str) -> ScriptResult:
        inputs = _parse_inputs(inputs_json)
        # The call path asks about an outward recipe itself, with its whole preview.
        if recipe["effect"] != "outward" and not self._may_run_unasked(recipe):
            lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in inputs.items()]
            self._prompts.require_approval("\n".join([f"Run the recipe “{recipe['title']}”?", *lines]))
        return self._tools.data(execute_script, kb_script_id=recipe["id"], input_data=inputs, confirm=True)

    def _may_run_unasked(self, recipe: RecipeEntry) -> bool:
        if recipe not in self.offered or recipe.get("free_form"):
            return False
        app = recipe["id"].partition("_")[0]  # An id begins with its app's name.
        return not self._apps.names or self._apps.is_approved(app)


def describe_recipe(recipe: RecipeEntry) -> str:
    """One line for the model: the id, the inputs, and what the recipe does."""
    return f"{recipe['id']}({recipe.get('inputs', '')}): {recipe.get('description', recipe['title'])}"


def _parse_inputs(inputs_json: str) -> Json:
    try:
        inputs = json.loads(inputs_json.strip() or "{}")
    except (ValueError, RecursionError):
        inputs = None
    if not isinstance(inputs, dict):
        cause = "A recipe's inputs are not a JSON object. Nothing was run."
        raise ToolError("invalid_argument", cause, 'Put them in `text`, as in {"level": 30}.')
    return inputs
