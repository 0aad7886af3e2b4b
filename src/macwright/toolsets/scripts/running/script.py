"""The script that a call is to run, made from inline source, a file or a recipe."""

import json
import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from macwright.core.errors import ToolError
from macwright.core.file_use import Access
from macwright.core.files import FileTooLargeError, expand_home, read_bounded
from macwright.core.text import decode_saved_text
from macwright.core.times import show_time
from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.jxa_bundle import whole_script
from macwright.toolsets.scripts.recipes.parameters import check_inputs
from macwright.toolsets.scripts.recipes.placeholders import Substitution
from macwright.toolsets.scripts.recipes.recipe import Language, Recipe

MAX_SOURCE_BYTES = 4_000_000
MAX_INPUT_BYTES = 900_000
MAX_INPUT_DEPTH = 32

_ARGUMENT_OVERHEAD_BYTES = 9
"""The system counts a pointer and a closing NUL for each argument."""
_COMPILED_SIGNATURES = (b"Fasd", b"JsOsaDAS")
_BUNDLE_SUFFIXES = (".scptd", ".app")
_SYSTEM_EVENTS = re.compile("system ?events", re.IGNORECASE)
_UI_SCRIPTING = re.compile(r"keystroke|key ?code|\bprocess(es)?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Script:
    """A script with its arguments, checked and ready for osascript."""

    language: Language
    source: str
    """Empty for a compiled file."""
    arguments: Sequence[str] = ()
    file: Path | None = None
    """A file is run by its path, so that `path to me` works."""
    recipe: Recipe | None = None
    inputs: Mapping[str, Any] = field(default_factory=dict)
    """A recipe's inputs, in the form in which the user is shown them."""
    substitutions: Sequence[str] = ()
    unused_inputs: Sequence[str] = ()
    caution: str = ""
    """What the user should know before they approve this run."""
    may_lose_content: bool = False
    """Whatever its recipe declares, this run may destroy something, so it needs the user's approval."""

    def __post_init__(self) -> None:
        if any("\0" in text for text in (self.source, *self.arguments)):
            raise ToolError("invalid_argument", "The script or an input holds a NUL character.", "Remove it.")
        input_bytes = sum(len(argument.encode()) + _ARGUMENT_OVERHEAD_BYTES for argument in self.arguments)
        if input_bytes > MAX_INPUT_BYTES:
            raise ToolError(
                "too_large", "The inputs are over 900 KB.", "Put them in a file, and pass its path."
            )
        if len(self.source.encode()) > MAX_SOURCE_BYTES:
            raise _too_large_error()

    @property
    def uses_json(self) -> bool:
        """Whether it takes and returns JSON, as a recipe with typed parameters does."""
        return self.recipe is not None and self.recipe.parameters is not None

    @property
    def drives_ui(self) -> bool:
        """Whether it needs the desktop lock. A recipe declares that, and for other scripts it is a guess."""
        if self.recipe and self.recipe.declared_effect:
            return self.recipe.drives_ui
        return bool(_SYSTEM_EVENTS.search(self.source) and _UI_SCRIPTING.search(self.source))


def from_file(given: str, language: Language | None, arguments: Sequence[str], home: Path) -> Script:
    path = expand_home(given, home).absolute()
    if "\0" in given or not (path.is_file() or _is_bundle(path)):
        raise ToolError("not_found", f"There is no script file {given!r}.", "Give its full path.")
    if language is None:
        language = "javascript" if path.suffix.lower() in (".js", ".jxa") else "applescript"
    return Script(language, _read_source(path), arguments, path)


def _is_bundle(path: Path) -> bool:
    return path.is_dir() and path.suffix in _BUNDLE_SUFFIXES


def _read_source(path: Path) -> str:
    """A script file's text, or nothing if it is compiled.

    osascript reads the file itself, so one in an older encoding such as MacRoman still runs. Its other
    characters are replaced here, which keeps the ASCII words that decide whether it needs the desktop lock.
    """
    if _is_bundle(path):
        return ""
    try:
        content = read_bounded(path, MAX_SOURCE_BYTES)
    except FileTooLargeError:
        raise _too_large_error() from None
    if content.startswith(_COMPILED_SIGNATURES):
        return ""
    return decode_saved_text(content, errors="replace")


def from_recipe(
    recipe: Recipe,
    input_data: Mapping[str, Any],
    arguments: Sequence[str],
    home: Path,
    private_folders: Sequence[Path] = (),
) -> Script:
    _check_depth_and_numbers(input_data)
    if recipe.parameters is None:
        return _from_tip(recipe, input_data, arguments)
    inputs = check_inputs(recipe.id, recipe.parameters, input_data, arguments, home)
    _check_depth_and_numbers(inputs)
    # Dates go as milliseconds, which no region's settings can misread.
    argument = json.dumps(inputs, default=lambda date: round(date.timestamp() * 1000))
    shown = json.loads(json.dumps(inputs, default=show_time))
    argv = [argument]
    if any(rule.access is Access.SEARCH for rule in recipe.path_access):
        argv += [os.path.realpath(folder) for folder in private_folders]
    return Script(
        recipe.language, whole_script(recipe), argv, recipe=recipe, inputs=shown, caution=recipe.caution
    )


def _from_tip(tip: Recipe, input_data: Mapping[str, Any], arguments: Sequence[str]) -> Script:
    """A script whose inputs go into placeholders in its source."""
    substitution = Substitution(tip.language, input_data, arguments)
    source = substitution.apply(tip.script)
    unused = [key for key in input_data if key not in substitution.used_keys]
    if unused and tip.effect is Effect.OUTWARD:  # The user would be approving inputs that are then ignored.
        cause = f"The tip `{tip.id}` has no placeholder for {', '.join(unused)}. Nothing was run."
        raise ToolError("invalid_argument", cause, "Read it with get_scripting_tips.")
    shown = dict(input_data)
    if arguments:
        shown["arguments"] = list(arguments)
    # The arguments also go as argv, unless placeholders took them: many tips have an `on run argv` instead.
    argv = () if substitution.used_arguments else arguments
    return Script(
        tip.language,
        source,
        argv,
        recipe=tip,
        inputs=shown,
        substitutions=substitution.log,
        unused_inputs=unused,
        caution=tip.caution,
    )


def _check_depth_and_numbers(value: object, depth: int = 0) -> None:
    if depth > MAX_INPUT_DEPTH:
        raise ToolError("too_large", f"The inputs are nested over {MAX_INPUT_DEPTH} deep.", "Flatten them.")
    if isinstance(value, float) and not math.isfinite(value):
        raise ToolError("invalid_argument", f"An input is {value}.", "Give a finite number.")
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            _check_depth_and_numbers(item, depth + 1)


def _too_large_error() -> ToolError:
    return ToolError("too_large", "The script is over 4 MB.", "Keep its data in a file that it reads.")
