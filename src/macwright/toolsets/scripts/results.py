"""The results of the script tools, and the functions that describe recipes for them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Final, Literal, NotRequired

from typing_extensions import TypedDict

from macwright.core.results import Outcome, compact_json, omit_empty
from macwright.core.text import one_line
from macwright.toolsets.scripts.dictionary.render import DictionaryClass, DictionaryCommand
from macwright.toolsets.scripts.recipes.catalogue import Catalogue
from macwright.toolsets.scripts.recipes.jxa_bundle import whole_script
from macwright.toolsets.scripts.recipes.recipe import Language, Recipe

_PROBLEMS_SHOWN = 5
_SUMMARY_CHARS = 200
_RESERVED_CHARS = 1_500
"""Room for the rest of a result, such as its note."""
_MARKUP_CHARS = 30
"""What Markdown may add to each entry."""
_TEXT_FIELDS: Final = ("id", "title", "description", "inputs", "category", "file", "notes", "script")
"""When an entry is too large, each of these is cut to an equal share of the room."""


class RecipeEntry(TypedDict):
    """A recipe. The fields from `about_inputs` to `script` come only when it is shown in full."""

    id: str
    """Pass it to `execute_script` as `kb_script_id`."""
    title: str
    """What it does, in a few words."""
    effect: Literal["read", "act", "outward"]
    """Whether it only reads, changes this Mac, or reaches other people or cannot be undone."""
    free_form: NotRequired[bool]
    """It can do whatever the user can."""
    use_instead: NotRequired[str]
    """A listed tool that does the same job better."""
    description: NotRequired[str]
    """What it does."""
    inputs: NotRequired[str]
    """Its inputs, with their types and defaults."""
    about_inputs: NotRequired[dict[str, str]]
    """The description of each input that has one."""
    category: NotRequired[str]
    """The folders that it is in, such as `browsers/safari`."""
    aliases: NotRequired[list[str]]
    """Other ids that it answers to."""
    file: NotRequired[str | None]
    """Its path, if it is one of the user's own."""
    notes: NotRequired[str]
    """What else its author says about it."""
    language: NotRequired[Language]
    """The language of its script."""
    script: NotRequired[str]
    """Its whole source, with the helpers that it calls. A built-in recipe has none."""
    truncated: NotRequired[bool]
    """Its longest texts were cut to fit `max_chars`."""


class RecipeCategory(TypedDict):
    """A top-level folder of recipes."""

    id: str
    """Pass it as `category`."""
    count: int
    """How many recipes it holds."""
    description: NotRequired[str | None]
    """What they are for."""
    parts: NotRequired[list[str]]
    """Its subfolders, which `category` also takes."""


class SharedHandler(TypedDict):
    """A piece of script from the user's knowledge base, to read and copy. It is never added to a script."""

    name: str
    """Its file's name, without the extension."""
    language: Language
    """The language of its script."""
    script: str
    """Its source."""
    truncated: NotRequired[bool]
    """It was cut to fit `max_chars`."""


class SuggestedTool(TypedDict):
    """A tool that is on, and does what was asked."""

    name: str
    """Call it directly, not through `execute_script`."""
    description: str
    """What it does."""


class ScriptingTips(TypedDict):
    """Recipes, categories or shared handlers, whichever were asked for."""

    recipes: NotRequired[list[RecipeEntry]]
    """The recipes that were found, best first."""
    tool: NotRequired[SuggestedTool]
    """A tool that fits the search better than any recipe."""
    no_good_match: NotRequired[bool]
    """No recipe or tool fits the search well. Any `recipes` are only the nearest."""
    total: NotRequired[int]
    """How many match, including those that are not shown."""
    truncated: NotRequired[bool]
    """More match than are shown."""
    note: NotRequired[str]
    """What to do next."""
    categories: NotRequired[list[RecipeCategory]]
    """Every category, with `list_categories` or when nothing else is asked for."""
    shared_handlers: NotRequired[list[str]]
    """The names of the user's shared handlers. They come with the categories."""
    handlers: NotRequired[list[SharedHandler]]
    """The shared handlers that `kb_script_id` names."""
    not_loaded: NotRequired[list[str]]
    """The user's files that could not be loaded, each with the reason."""


class ScriptRunDetails(TypedDict):
    """The fields of `ScriptResult` that describe the script, which an error carries too."""

    script: NotRequired[str]
    unused_inputs: NotRequired[list[str]]
    substitutions: NotRequired[list[str]]


class ScriptResult(TypedDict):
    """What a recipe or a script returned."""

    recipe: NotRequired[str]
    """The recipe's id, if a recipe ran."""
    outcome: NotRequired[Outcome]
    """`confirmed` if the recipe read its change back. A recipe that only reads has none."""
    result: NotRequired[Any]
    """What a recipe returned, as JSON."""
    output: NotRequired[str]
    """What the script printed, if there is no `result`."""
    log: NotRequired[str]
    """The end of what it wrote to stderr."""
    truncated: NotRequired[bool]
    """Some of the output was left out."""
    dropped_bytes: NotRequired[int]
    """How much output was discarded while it ran."""
    script: NotRequired[str]
    """The source that ran, or a compiled file's path, with `include_executed_script_in_output`."""
    unused_inputs: NotRequired[list[str]]
    """The inputs that a tip has no placeholder for."""
    substitutions: NotRequired[list[str]]
    """What each placeholder was replaced with, with `include_substitution_logs`."""
    seconds: NotRequired[float]
    """How long it ran, with `report_execution_time`."""


class AppDictionary(TypedDict):
    """The terms that an app can be scripted with."""

    app: str
    """The app's name."""
    language: Language
    """The language whose spelling is used."""
    classes: NotRequired[list[str] | list[DictionaryClass]]
    """One line for each class or, with `search`, the matching classes in full."""
    commands: NotRequired[list[str] | list[DictionaryCommand]]
    """One line for each command or, with `search`, the matching commands in full."""
    enumerations: NotRequired[list[str]]
    """Each enumeration with its values."""
    missing_includes: NotRequired[list[str]]
    """Files that the dictionary includes but that could not be read, so their terms are missing."""


class ShortcutEntry(TypedDict):
    """One of the user's Shortcuts."""

    name: str
    """Its name in the Shortcuts app."""
    id: NotRequired[str | None]
    """Its identifier, which tells apart shortcuts with the same name."""


class ShortcutList(TypedDict):
    """The user's Shortcuts."""

    shortcuts: list[ShortcutEntry]
    """Those that match `search` and `folder`."""


def describe_briefly(recipe: Recipe) -> RecipeEntry:
    return omit_empty(
        RecipeEntry(
            id=recipe.id,
            title=recipe.title,
            effect=recipe.effect.value,
            free_form=recipe.is_free_form,
            description=one_line(recipe.description, _SUMMARY_CHARS),
            inputs=_signature(recipe) or one_line(recipe.arguments_prompt, _SUMMARY_CHARS),
        )
    )


def describe_in_full(recipe: Recipe) -> RecipeEntry:
    parameters = recipe.parameters or ()
    entry = omit_empty(
        RecipeEntry(
            id=recipe.id,
            title=recipe.title,
            effect=recipe.effect.value,
            free_form=recipe.is_free_form,
            description=recipe.description,
            inputs=recipe.arguments_prompt or _signature(recipe),
            about_inputs={each.name: each.description for each in parameters if each.description},
            category="/".join(recipe.folders),
            aliases=list(recipe.aliases),
            file=str(recipe.path) if recipe.is_local else None,
            notes="\n\n".join(filter(None, (recipe.notes, recipe.caution))),
            language=recipe.language,
            script=whole_script(recipe),
        )
    )
    if recipe.is_built_in:
        del entry["language"]
    return entry


def _signature(recipe: Recipe) -> str:
    return ", ".join(map(str, recipe.parameters or ()))


def describe_categories(catalogue: Catalogue) -> list[RecipeCategory]:
    paths = [recipe.folders for recipe in catalogue.recipes.values()]
    categories = []
    for name, count in sorted(Counter(folders[0] for folders in paths).items()):
        subfolders = {folders[1] for folders in paths if folders[0] == name and len(folders) > 1}
        category = RecipeCategory(
            id=name, count=count, description=catalogue.descriptions.get(name), parts=sorted(subfolders)
        )
        categories.append(omit_empty(category))
    return categories


def describe_skipped_files(catalogue: Catalogue) -> list[str]:
    lines = [f"{problem.path}: {problem.message}" for problem in catalogue.problems if problem.is_skipped]
    shown = lines[:_PROBLEMS_SHOWN]
    if len(lines) > len(shown):
        shown.append(f"{len(lines) - len(shown)} more: `macwright recipes validate` lists them.")
    return shown


def fit_recipes(recipes: list[RecipeEntry], max_chars: int) -> list[RecipeEntry]:
    """The leading recipes that fit. If even the first is too large, it is cut and marked."""
    count = _count_whole(recipes, max_chars)
    if count or not recipes:
        return recipes[:count]
    first = recipes[0].copy()
    for key in _TEXT_FIELDS:
        text = first.get(key)
        if isinstance(text, str):
            first[key] = _cut(text, max_chars)
    first["truncated"] = True
    return [first]


def fit_handlers(handlers: list[SharedHandler], max_chars: int) -> list[SharedHandler]:
    """The leading handlers that fit. If even the first is too large, it is cut and marked."""
    count = _count_whole(handlers, max_chars)
    if count or not handlers:
        return handlers[:count]
    first = handlers[0]
    return [{**first, "script": _cut(first["script"], max_chars), "truncated": True}]


def _count_whole(entries: Sequence[object], max_chars: int) -> int:
    """How many leading entries fit without being cut."""
    room = max_chars - _RESERVED_CHARS
    for count, entry in enumerate(entries):
        room -= len(compact_json(entry)) + _MARKUP_CHARS
        if room < 0:
            return count
    return len(entries)


def _cut(text: str, max_chars: int) -> str:
    limit = max_chars // len(_TEXT_FIELDS)
    if len(text) <= limit:
        return text
    return f"{text[:limit]}… [cut: raise `max_chars`]"
