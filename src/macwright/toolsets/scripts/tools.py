"""The script tools. Each docstring is what an agent reads."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from macwright.core.arguments import AnyCase
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.files import expand_home
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import Json, MaxChars, Result, omit_empty
from macwright.core.tool import Effect, Plan, Tool, tool
from macwright.macos.shortcuts import installed_shortcuts
from macwright.toolsets.scripts import arguments as given
from macwright.toolsets.scripts import results, shortcuts
from macwright.toolsets.scripts.dictionary.locate import find_dictionary
from macwright.toolsets.scripts.dictionary.render import DictionaryRenderer
from macwright.toolsets.scripts.recipes.recipe import Language
from macwright.toolsets.scripts.running.runner import ScriptOutput, ScriptRun
from macwright.toolsets.scripts.service import RecipeLibrary, Scripts

INSTRUCTIONS = (
    "Scripts: first ask get_scripting_tips for a recipe in plain words, and run it with execute_script. If "
    "none fits, read get_app_dictionary and write a script. Pass it text in `arguments`, never in its source."
)
_Name = Annotated[str, Field(min_length=1, max_length=1024, pattern=r"^[^\x00]*$")]


@tool("Find a recipe", Effect.READ)
def get_scripting_tips(
    scripts: Scripts,
    call: CallContext,
    search_term: given.Words = None,
    category: given.Category = None,
    kb_script_id: Annotated[
        given.RecipeId, Field(description="Show this one in full, with its script.")
    ] = None,
    include_scripts: bool = False,
    list_categories: bool = False,
    refresh_database: Annotated[bool, Field(description="Look at the user's own files now.")] = False,
    limit: Annotated[int | None, Field(ge=1, description="By default 10.")] = None,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Result:
    """Find ready-made recipes for a task on the Mac, best first, each with its id, effect and inputs.

    They cover the system, Finder and files, Safari, Chrome, Terminal, Mail, Calendar, Reminders, Notes,
    Contacts, Music, Photos, TextEdit, Keynote, Pages and Numbers. There are guides to writing scripts too.
    """
    shelf = scripts.shelf(fresh=refresh_database or bool(kb_script_id))
    result: Json
    if list_categories or not (search_term or category or kb_script_id or limit):
        handlers = sorted({name for name, _ in shelf.catalogue.handlers})
        result = {
            "categories": results.categories(shelf.catalogue),
            **omit_empty({"shared_handlers": handlers}),
        }
    elif kb_script_id:
        result = _one(shelf, kb_script_id, max_chars)
    else:
        found = shelf.search(search_term or "", category)
        describe = results.in_full if include_scripts else results.brief
        shown = results.fitting([describe(recipe) for recipe in found[: limit or 10]], max_chars)
        note = "Run one with execute_script. Pass its id here for its notes and script."
        result = {"recipes": shown, "total": len(found), **omit_empty({"truncated": len(shown) < len(found)})}
        note = (
            f"{len(found) - len(shown)} more with a higher `limit`. {note}" if "truncated" in result else note
        )
        result["note"] = note if found else "No recipe matches. Try other words, or get_app_dictionary."
    result |= omit_empty({"not_loaded": results.problems(shelf.catalogue)})
    return Result(result, blocks=(results.as_markdown(result),))


def _one(shelf: RecipeLibrary, wanted: str, max_chars: int) -> Json:
    handlers = [
        {"name": name, "language": language, "script": script}
        for (name, language), script in shelf.catalogue.handlers.items()
        if name == wanted and not shelf.catalogue.find(wanted)
    ]
    if handlers:
        return {"handlers": results.fitting(handlers, max_chars)}
    return {"recipes": results.fitting([results.in_full(shelf.recipe(wanted))], max_chars)}


@tool(
    "Run a recipe or a script",
    Effect.OUTWARD,
    may_only_read=True,
    untrusted=True,
    loggable=("kb_script_id", "language", "output_format_mode"),
    worker_pool="running",
    timeout=given.MAX_SECONDS + 300,
)
def execute_script(
    scripts: Scripts,
    call: CallContext,
    kb_script_id: given.RecipeId = None,
    input_data: given.InputData = None,
    script_content: given.Content = None,
    script_path: given.ScriptPath = None,
    language: given.ScriptLanguage = None,
    arguments: given.Argv = None,
    timeout_seconds: given.Seconds = given.DEFAULT_SECONDS,
    output_format_mode: given.Mode = "auto",
    include_executed_script_in_output: bool = False,
    include_substitution_logs: bool = False,
    report_execution_time: bool = False,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Plan:
    """Run a recipe by its id, or your own AppleScript or JXA, which can do whatever the user can.

    Only outward recipes, such as sending mail, need `confirm`. `confirmed` means that the recipe read its
    change back. `unconfirmed` means only that the script ended without an error.
    """
    script = given.choose_script(
        scripts, kb_script_id, script_content, script_path, language, arguments, input_data
    )
    details: Json = {"script": script.source or str(script.file)} if include_executed_script_in_output else {}
    details |= omit_empty({"unused_inputs": list(script.unused_inputs)})
    details |= {"substitutions": list(script.substitutions)} if include_substitution_logs else {}

    def present(finished: ScriptOutput) -> Json:
        return {
            **omit_empty({"recipe": script.recipe and script.recipe.id, "outcome": finished.outcome}),
            **({"output": finished.output} if finished.result is None else {"result": finished.result}),
            **omit_empty(
                {
                    "log": finished.log,
                    "truncated": bool(finished.dropped_bytes),
                    "dropped_bytes": finished.dropped_bytes or None,
                }
            ),
            **details,
            **({"seconds": round(finished.seconds, 3)} if report_execution_time else {}),
        }

    is_tip = script.recipe is not None and not script.speaks_json
    timeout = timeout_seconds or given.DEFAULT_SECONDS
    return ScriptRun(
        scripts.programs, call, script, output_format_mode, timeout, max_chars, is_tip, details
    ).plan(present)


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
) -> Json:
    """List the classes, properties and commands that an app can be scripted with.

    Without `search`, every term in brief. With it, the matches in full, with types and inherited members.
    """
    path, dictionary = find_dictionary(app.strip(), scripts.home)
    view = DictionaryRenderer(dictionary, jxa=language == "javascript")
    terms = omit_empty(dict(**(view.search(search) if search.strip() else view.overview())))
    if not terms and search.strip():
        remedy = "Try another word, or leave out `search` to see every term."
        raise ToolError("not_found", f"Nothing in {path.stem}'s dictionary matches {search!r}.", remedy)
    return {
        "app": path.stem,
        "language": language,
        **terms,
        **omit_empty({"missing_includes": dictionary.missing_includes}),
    }


@tool("List shortcuts", Effect.READ)
def list_shortcuts(
    scripts: Scripts,
    call: CallContext,
    search: Annotated[str, Field(description="Part of a name.")] = "",
    folder: _Name | None = None,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Json:
    """List the user's Shortcuts. They can switch Focus, Bluetooth and Home devices, which scripts cannot."""
    installed = installed_shortcuts(scripts.programs, call, folder)
    return {
        "shortcuts": [
            omit_empty(dict(**each._asdict()))
            for each in installed
            if search.casefold() in each.name.casefold()
        ]
    }


@tool(
    "Run a shortcut",
    Effect.ACT,
    free_form=True,
    untrusted=True,
    loggable=("name",),
    worker_pool="running",
    timeout=given.MAX_SECONDS + 300,
)
def run_shortcut(
    scripts: Scripts,
    call: CallContext,
    name: Annotated[_Name, Field(description="Its name or id.")],
    input: Annotated[str | None, Field(description="Text to hand it.")] = None,  # noqa: A002
    input_paths: Annotated[list[_Name] | None, Field(description="Files to hand it.")] = None,
    output_path: Annotated[
        _Name | None, Field(description="A new file, for output that is not text.")
    ] = None,
    timeout_seconds: given.Seconds = given.DEFAULT_SECONDS,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Json:
    """Run one of the user's Shortcuts, and return its output. It can do whatever the user can."""

    def to_path(given: str) -> Path:
        return expand_home(given, scripts.home).absolute()

    files, output = (
        [to_path(path) for path in input_paths or ()],
        to_path(output_path) if output_path else None,
    )
    timeout = timeout_seconds or given.DEFAULT_SECONDS
    return shortcuts.run(scripts.programs, call, name, input, files, output, timeout, max_chars)


TOOLS: tuple[Tool, ...] = (
    get_scripting_tips,
    execute_script,
    get_app_dictionary,
    list_shortcuts,
    run_shortcut,
)
