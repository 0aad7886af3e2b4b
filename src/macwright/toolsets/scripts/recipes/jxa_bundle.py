"""Bundling a JXA recipe's `main(input)` with the `run` handler and the helpers that it calls."""

import re
from functools import cache
from pathlib import Path

from macwright.toolsets.scripts.recipes.recipe import Recipe

HELPERS = Path(__file__).with_name("helpers")
_DEFINITION = re.compile(r"^(?://.*\n)*function (\w+)\(.*\n(?:(?!\}).*\n)*\}", re.MULTILINE)
_NAME = re.compile(r"(?<!\w)(?<![^.]\.)\w+(?=\s*[(),;])")


def whole_script(recipe: Recipe) -> str:
    """The source that osascript runs. The recipe comes first, so that an error's line number is its own."""
    defined = set(re.findall(r"\b(?:function|const|let|var) (\w+)", recipe.script))
    if recipe.language != "javascript" or recipe.parameters is None or "main" not in defined:
        return recipe.script
    helpers = _helpers()
    parts = [recipe.script]
    wanted = ["run", *_names_used(recipe.script)]
    for name in wanted:  # The list grows, since helpers call other helpers.
        if name in helpers and name not in defined:
            defined.add(name)
            parts.append(helpers[name])
            wanted += _names_used(helpers[name])
    return "\n\n".join(parts)


def _names_used(source: str) -> list[str]:
    return _NAME.findall(source)


@cache
def _helpers() -> dict[str, str]:
    """The source of each helper function, by its name."""
    sources = (path.read_text(encoding="utf-8") for path in sorted(HELPERS.glob("*.js")))
    return {found[1]: found[0] for source in sources for found in _DEFINITION.finditer(source)}
