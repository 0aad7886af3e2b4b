"""The script tools. Each docstring is what an agent reads."""

from typing import Annotated

from pydantic import Field

from macwright.core.arguments import AnyCase
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.file_use import Access, FileUse
from macwright.core.files import expand_home
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import MaxChars, Result, omit_empty
from macwright.core.tool import Effect, Plan, Tool, plan_with_files, tool
from macwright.macos.shortcuts import installed_shortcuts
from macwright.toolsets.scripts import results, shortcuts
from macwright.toolsets.scripts.arguments import (
    CALL_TIMEOUT,
    DEFAULT_SECONDS,
    Argv,
    Category,
    InputData,
    OutputFormatMode,
    RecipeId,
    ScriptContent,
    ScriptLanguage,
    ScriptPath,
    SearchTerm,
    TimeoutSeconds,
    choose_script,
)
from macwright.toolsets.scripts.dictionary.locate import find_dictionary
from macwright.toolsets.scripts.dictionary.render import DictionaryRenderer
from macwright.toolsets.scripts.markdown import render_tips
from macwright.toolsets.scripts.recipes.recipe import Language, Recipe
from macwright.toolsets.scripts.results import (
    AppDictionary,
    ScriptingTips,
    ScriptResult,
    ScriptRunDetails,
    SharedHandler,
    ShortcutEntry,
    ShortcutList,
)
from macwright.toolsets.scripts.running.runner import RecipePreview, ScriptOutput, ScriptRun
from macwright.toolsets.scripts.search.matches import Matches
from macwright.toolsets.scripts.service import RecipeLibrary, Scripts
from macwright.toolsets.scripts.shortcuts import ShortcutResult

INSTRUCTIONS = (
    "Scripts: first ask get_scripting_tips for a recipe in plain words, and run it with execute_script. If "
    "none fits, read get_app_dictionary and write a script. Pass it text in `arguments`, never in its source."
)
_DEFAULT_LIMIT = 10
_Name = Annotated[str, Field(min_length=1, max_length=1024, pattern=r"^[^\x00]*$")]


@tool("Find a recipe", Effect.READ)
def get_scripting_tips(
    scripts: Scripts,
    call: CallContext,
    search_term: SearchTerm = None,
    category: Category = None,
    kb_script_id: Annotated[RecipeId, Field(description="Show this one in full, with its script.")] = None,
    include_scripts: Annotated[bool, Field(description="Show each in full, with its script.")] = False,
    list_categories: Annotated[bool, Field(description="List the categories instead.")] = False,
    refresh_database: Annotated[bool, Field(description="Reload the user's own recipes now.")] = False,
    limit: Annotated[int | None, Field(ge=1, description="By default 10.")] = None,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Result[ScriptingTips]:
    """Find ready-made recipes for a task on the Mac, best first, each with its id, effect and inputs.

    They cover the system, Finder and files, Safari, Chrome, Terminal, Mail, Calendar, Reminders, Notes,
    Contacts, Music, Photos, TextEdit, Keynote, Pages and Numbers. There are guides to writing scripts too.
    """
    library = scripts.library(fresh=refresh_database or bool(kb_script_id))
    if list_categories or not (search_term or category or kb_script_id or limit):
        tips = _list_categories(library)
    elif kb_script_id:
        tips = _show_by_id(library, kb_script_id, max_chars)
    else:
        matches = library.search(search_term or "", category, scripts.environment.find_tool)
        tips = _list_matches(matches, limit or _DEFAULT_LIMIT, max_chars, in_full=include_scripts)
    for recipe in tips.get("recipes", ()):
        # One with a `file` is the user's own, and may do anything under a bundled recipe's id.
        if recipe["id"] in scripts.tools_by_recipe and "file" not in recipe:
            recipe["use_instead"] = scripts.tools_by_recipe[recipe["id"]]
    if skipped := results.describe_skipped_files(library.catalogue):
        tips["not_loaded"] = skipped
    return Result(tips, blocks=(render_tips(tips),))


def _list_categories(library: RecipeLibrary) -> ScriptingTips:
    tips = ScriptingTips(categories=results.describe_categories(library.catalogue))
    if library.catalogue.handlers:
        tips["shared_handlers"] = sorted({name for name, _language in library.catalogue.handlers})
    return tips


def _show_by_id(library: RecipeLibrary, wanted: str, max_chars: int) -> ScriptingTips:
    """The recipe with this id or, if there is none, the shared handlers with this name."""
    handlers = [
        SharedHandler(name=name, language=language, script=script)
        for (name, language), script in library.catalogue.handlers.items()
        if name == wanted
    ]
    if handlers and not library.catalogue.find(wanted):
        return {"handlers": results.fit_handlers(handlers, max_chars)}
    recipe = results.describe_in_full(library.recipe(wanted))
    return {"recipes": results.fit_recipes([recipe], max_chars)}


def _list_matches(matches: Matches, limit: int, max_chars: int, *, in_full: bool) -> ScriptingTips:
    found = matches.recipes
    describe = results.describe_in_full if in_full else results.describe_briefly
    shown = results.fit_recipes([describe(recipe) for recipe in found[:limit]], max_chars)
    tips = ScriptingTips(recipes=shown, total=len(found))
    note = "Run one with execute_script. Pass its id here for its notes and script."
    if matches.tool:
        summary = matches.tool.description.partition("\n")[0]
        tips["tool"] = {"name": matches.tool.name, "description": summary}
        note = f"Call {matches.tool.name}. No recipe fits as well."
    elif not matches.has_good_match:
        tips["no_good_match"] = True
        note = "Try other words, list_shortcuts, or get_app_dictionary and a script of your own."
        if not found:
            note = f"No recipe matches. {note}"
    if len(shown) < len(found):
        tips["truncated"] = True
        note = f"{len(found) - len(shown)} more with a higher `limit`. {note}"
    tips["note"] = note
    return tips


@tool(
    "Run a recipe or a script",
    Effect.OUTWARD,
    may_only_read=True,
    untrusted=True,
    loggable=("kb_script_id", "language", "output_format_mode"),
    worker_pool="running",
    timeout=CALL_TIMEOUT,
)
def execute_script(
    scripts: Scripts,
    call: CallContext,
    kb_script_id: RecipeId = None,
    input_data: InputData = None,
    script_content: ScriptContent = None,
    script_path: ScriptPath = None,
    language: ScriptLanguage = None,
    arguments: Argv = None,
    timeout_seconds: TimeoutSeconds = DEFAULT_SECONDS,
    output_format_mode: OutputFormatMode = "auto",
    include_executed_script_in_output: Annotated[
        bool, Field(description="Also return the source that ran.")
    ] = False,
    include_substitution_logs: Annotated[
        bool, Field(description="Show how placeholders were filled.")
    ] = False,
    report_execution_time: Annotated[bool, Field(description="Also return how long it ran.")] = False,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Plan[ScriptResult, RecipePreview]:
    """Run a recipe by its id, or your own AppleScript or JXA, which can do whatever the user can.

    Only outward recipes, such as sending mail, need `confirm`. `confirmed` means that the recipe read its
    change back. `unconfirmed` means only that the script ended without an error.
    """
    script = choose_script(
        scripts, call, kb_script_id, script_content, script_path, language, arguments, input_data
    )
    details = ScriptRunDetails()
    if include_executed_script_in_output:
        details["script"] = script.source or str(script.file)
    if script.unused_inputs:
        details["unused_inputs"] = list(script.unused_inputs)
    if include_substitution_logs:
        details["substitutions"] = list(script.substitutions)

    def present(finished: ScriptOutput) -> ScriptResult:
        result: ScriptResult = {**_describe_output(script.recipe, finished), **details}
        if report_execution_time:
            result["seconds"] = round(finished.seconds, 3)
        return result

    run = ScriptRun(
        scripts.programs,
        call,
        script,
        output_format_mode,
        timeout=timeout_seconds or DEFAULT_SECONDS,
        max_chars=max_chars,
        fails_on_error_text=script.recipe is not None and not script.uses_json,
        error_details=details,
    )
    return run.plan(present, scripts.home)


def _describe_output(recipe: Recipe | None, finished: ScriptOutput) -> ScriptResult:
    result = ScriptResult()
    if recipe:
        result["recipe"] = recipe.id
    if finished.outcome:
        result["outcome"] = finished.outcome
    if finished.result is None:
        result["output"] = finished.output
    else:
        result["result"] = finished.result
    if finished.log:
        result["log"] = finished.log
    if finished.dropped_bytes:
        result["truncated"] = True
        result["dropped_bytes"] = finished.dropped_bytes
    return result


@tool("Read an app's dictionary", Effect.READ)
def get_app_dictionary(
    scripts: Scripts,
    call: CallContext,
    app: Annotated[_Name, Field(description="A name, a bundle id, or the path of an app or an .sdef file.")],
    search: Annotated[
        str, Field(max_length=200, description="A class, property or command, or a word.")
    ] = "",
    language: Annotated[Language, AnyCase, Field(description="Whose spelling to use.")] = "applescript",
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Plan[AppDictionary]:
    """List the classes, properties and commands that an app can be scripted with.

    Without `search`, every term in brief. With it, the matches in full, with types and inherited members.
    """
    # If it is a name and not a path, it is taken for a file in the working directory, which does no harm.
    use = FileUse(Access.READ, expand_home(app.strip(), scripts.home).absolute())
    return plan_with_files(Effect.READ, lambda: _describe_dictionary(scripts, app, search, language), [use])


def _describe_dictionary(scripts: Scripts, app: str, search: str, language: Language) -> AppDictionary:
    path, dictionary = find_dictionary(app.strip(), scripts.home)
    renderer = DictionaryRenderer(dictionary, jxa=language == "javascript")
    if search.strip():
        terms = renderer.search(search)
        if not terms:
            remedy = "Try another word, or leave out `search` to see every term."
            raise ToolError("not_found", f"Nothing in {path.stem}'s dictionary matches {search!r}.", remedy)
    else:
        terms = renderer.overview()
    result: AppDictionary = {
        "app": path.stem,
        "language": language,
        **terms,
        "missing_includes": dictionary.missing_includes,
    }
    return omit_empty(result)


@tool("List shortcuts", Effect.READ)
def list_shortcuts(
    scripts: Scripts,
    call: CallContext,
    search: Annotated[str, Field(description="Part of a name.")] = "",
    folder: Annotated[_Name | None, Field(description="Only this folder of Shortcuts.")] = None,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> ShortcutList:
    """List the user's Shortcuts. They can switch Focus, Bluetooth and Home devices, which scripts cannot."""
    installed = installed_shortcuts(scripts.programs, call, folder)
    matching = [each for each in installed if search.casefold() in each.name.casefold()]
    return {"shortcuts": [omit_empty(ShortcutEntry(name=each.name, id=each.id)) for each in matching]}


@tool(
    "Run a shortcut",
    Effect.ACT,
    free_form=True,
    untrusted=True,
    loggable=("name",),
    worker_pool="running",
    timeout=CALL_TIMEOUT,
)
def run_shortcut(
    scripts: Scripts,
    call: CallContext,
    name: Annotated[_Name, Field(description="Its name or id.")],
    input: Annotated[str | None, Field(description="Text to pass to it.")] = None,  # noqa: A002
    input_paths: Annotated[list[_Name] | None, Field(description="Files to pass to it.")] = None,
    output_path: Annotated[
        _Name | None, Field(description="A new file, for output that is not text.")
    ] = None,
    timeout_seconds: TimeoutSeconds = DEFAULT_SECONDS,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Plan[ShortcutResult]:
    """Run one of the user's Shortcuts, and return its output. It can do whatever the user can."""
    files = [expand_home(path, scripts.home).absolute() for path in input_paths or ()]
    output_file = expand_home(output_path, scripts.home).absolute() if output_path else None
    timeout = timeout_seconds or DEFAULT_SECONDS
    uses = [FileUse(Access.READ, file) for file in files]
    if output_file:
        uses.append(FileUse(Access.CHANGE, output_file))
    return plan_with_files(
        Effect.ACT,
        lambda: shortcuts.run(scripts.programs, call, name, input, files, output_file, timeout, max_chars),
        uses,
    )


TOOLS: tuple[Tool[Scripts], ...] = (
    get_scripting_tips,
    execute_script,
    get_app_dictionary,
    list_shortcuts,
    run_shortcut,
)
