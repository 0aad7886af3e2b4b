"""What is to be run, from whichever of the three sources was given."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from macwright.core.errors import ToolError
from macwright.core.files import expand_home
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

_COMPILED = (b"Fasd", b"JsOsaDAS")
_UI_SCRIPTING = re.compile(r"keystroke|key ?code|\bprocess(es)?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Script:
    language: Language
    source: str
    """Empty for a compiled file."""
    arguments: Sequence[str] = ()
    file: Path | None = None
    """Run in place where it can be, so that `path to me` works."""
    recipe: Recipe | None = None
    inputs: Mapping[str, Any] = field(default_factory=dict)
    """As a person would read them."""
    substitutions: Sequence[str] = ()
    unused_inputs: Sequence[str] = ()

    def __post_init__(self) -> None:
        if any("\0" in text for text in (self.source, *self.arguments)):
            raise ToolError("invalid_argument", "The script or an input holds a NUL character.", "Remove it.")
        if sum(len(argument.encode()) + 9 for argument in self.arguments) > MAX_INPUT_BYTES:
            raise ToolError(
                "too_large", "The inputs are over 900 KB.", "Put them in a file, and pass its path."
            )
        if len(self.source.encode()) > MAX_SOURCE_BYTES:
            raise _too_large()

    @property
    def speaks_json(self) -> bool:
        return self.recipe is not None and self.recipe.parameters is not None

    @property
    def drives_ui(self) -> bool:
        if self.recipe and self.recipe.declared_effect:
            return self.recipe.drives_ui
        return bool(
            re.search("system ?events", self.source, re.IGNORECASE) and _UI_SCRIPTING.search(self.source)
        )


def from_file(given: str, language: Language | None, arguments: Sequence[str], home: Path) -> Script:
    path = expand_home(given, home).absolute()
    if "\0" in given or not (path.is_file() or (path.is_dir() and path.suffix in (".scptd", ".app"))):
        raise ToolError("not_found", f"There is no script file {given!r}.", "Give its full path.")
    language = language or ("javascript" if path.suffix.lower() in (".js", ".jxa") else "applescript")
    if path.is_file() and path.stat().st_size > MAX_SOURCE_BYTES:
        raise _too_large()
    content = path.read_bytes() if path.is_file() else _COMPILED[0]
    if content.startswith(_COMPILED):
        return Script(language, "", arguments, path)
    try:
        return Script(language, decode_saved_text(content), arguments, path)
    except UnicodeDecodeError:
        return Script(language, content.decode("mac-roman"), arguments, path)  # As Script Editor once saved.


def from_recipe(
    recipe: Recipe, input_data: Mapping[str, Any], arguments: Sequence[str], home: Path
) -> Script:
    _check_shape(input_data)
    if recipe.parameters is None:
        substitution = Substitution(recipe.language, input_data, arguments)
        source = substitution.apply(recipe.script)
        unused = [key for key in input_data if key not in substitution.used_keys]
        if unused and recipe.effect is Effect.OUTWARD:  # The person would be approving what is then ignored.
            cause = f"The tip `{recipe.id}` has no placeholder for {', '.join(unused)}. Nothing was run."
            raise ToolError("invalid_argument", cause, "Read it with get_scripting_tips.")
        # Also as argv, unless placeholders took them: many tips have an `on run argv` instead.
        argv = () if re.search(r"MCP_ARG_|\$\{arguments", " ".join(substitution.log)) else arguments
        shown = {**input_data, **({"arguments": list(arguments)} if arguments else {})}
        return Script(recipe.language, source, argv, None, recipe, shown, substitution.log, unused)
    inputs = check_inputs(recipe.id, recipe.parameters, input_data, arguments, home)
    _check_shape(inputs)
    # Dates go as numbers, which no region's settings can misread.
    argument = json.dumps(inputs, default=lambda date: round(date.timestamp() * 1000))
    shown = json.loads(json.dumps(inputs, default=show_time))
    return Script(recipe.language, whole_script(recipe), [argument], None, recipe, shown)


def _check_shape(value: object, depth: int = 0) -> None:
    if depth > MAX_INPUT_DEPTH:
        raise ToolError("too_large", f"The inputs are nested over {MAX_INPUT_DEPTH} deep.", "Flatten them.")
    if isinstance(value, float) and value - value != 0:
        raise ToolError("invalid_argument", f"An input is {value}, which is no number.", "Give a finite one.")
    for item in value.values() if isinstance(value, Mapping) else value if isinstance(value, list) else ():
        _check_shape(item, depth + 1)


def _too_large() -> ToolError:
    return ToolError("too_large", "The script is over 4 MB.", "Keep its data in a file that it reads.")
