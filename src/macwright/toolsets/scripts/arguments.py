"""The arguments that the native tools share with the compat profile, and the script that they choose."""

from typing import Annotated, Any

from pydantic import Field

from macwright.core.arguments import AnyCase
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.toolsets.scripts.recipes.recipe import Language
from macwright.toolsets.scripts.running.built_in import require_within
from macwright.toolsets.scripts.running.runner import OutputMode
from macwright.toolsets.scripts.running.script import Script, from_file, from_recipe
from macwright.toolsets.scripts.service import Scripts

MAX_SECONDS = 3600
DEFAULT_SECONDS = 60
CALL_TIMEOUT = MAX_SECONDS + 300
"""The limit for a whole call, which may wait for a lock before its script starts."""

RecipeId = Annotated[str | None, Field(max_length=500, description="A recipe's id, from get_scripting_tips.")]
InputData = Annotated[dict[str, Any] | None, Field(description="The recipe's inputs, by name.")]
ScriptContent = Annotated[str | None, Field(description="Instead of a recipe: a script's source.")]
ScriptPath = Annotated[str | None, Field(max_length=4096, description="Instead of a recipe: a script file.")]
ScriptLanguage = Annotated[Language | None, AnyCase, Field(description="By default applescript.")]
Argv = Annotated[list[str] | None, Field(description="A script's argv. For a recipe, name=value pairs.")]
TimeoutSeconds = Annotated[
    int, Field(ge=0, le=MAX_SECONDS, description="Left out or 0: 60, but about 50 over MCP.")
]
OutputFormatMode = Annotated[
    OutputMode, AnyCase, Field(description="structured_error prints AppleScript values as source.")
]
SearchTerm = Annotated[str | None, Field(max_length=2000, description="What is wanted, in plain words.")]
Category = Annotated[str | None, Field(max_length=200, description="Such as safari, mail or files.")]


def choose_script(
    scripts: Scripts,
    call: CallContext,
    recipe_id: str | None,
    content: str | None,
    path: str | None,
    language: Language | None,
    arguments: list[str] | None,
    input_data: dict[str, Any] | None,
) -> Script:
    """The script to run, from the one of `recipe_id`, `content` and `path` that was given."""
    sources = [source for source in (recipe_id, content, path) if source and source.strip()]
    if len(sources) != 1:
        remedy = "Give exactly one of `kb_script_id`, `script_content` and `script_path`."
        raise ToolError("invalid_argument", "There must be one script to run.", remedy)
    if recipe_id and recipe_id.strip():
        recipe = scripts.library(fresh=True).recipe(recipe_id.strip())
        script = from_recipe(recipe, input_data or {}, arguments or (), scripts.home, scripts.private_folders)
        if recipe.is_built_in:
            require_within(script.inputs, scripts.environment.readable_root)
        from macwright.toolsets.scripts.running.note_checks import check_note  # Spares a search its cost.

        return check_note(script, scripts.environment, call)
    if input_data:
        remedy = "Pass a script's inputs in `arguments`, and read them from argv."
        raise ToolError("invalid_argument", "`input_data` is only for recipes.", remedy)
    if path and path.strip():
        return from_file(path, language, arguments or (), scripts.home)
    return Script(language or "applescript", content or "", arguments or ())
