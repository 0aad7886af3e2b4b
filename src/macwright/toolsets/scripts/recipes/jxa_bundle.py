"""A JXA recipe defines `main(input)`. This adds the `run` handler, and the helpers that it calls."""

import re
from functools import cache
from pathlib import Path

from macwright.toolsets.scripts.recipes.recipe import Recipe

HELPERS = Path(__file__).with_name("helpers")
_DEFINITION = re.compile(r"^(?://.*\n)*function (\w+)\(.*\n(?:(?!\}).*\n)*\}", re.MULTILINE)
_NAME = re.compile(r"(?<!\w)(?<![^.]\.)\w+(?=\s*[(),;])")


def whole_script(recipe: Recipe) -> str:
    """The recipe comes first, so that an error's line number is its own."""
    defined = set(re.findall(r"\b(?:function|const|let|var) (\w+)", recipe.script))
    if recipe.language != "javascript" or recipe.parameters is None or "main" not in defined:
        return recipe.script
    helpers, parts = _helpers(), [recipe.script]
    wanted = ["run", *_calls(recipe.script)]
    for name in wanted:  # It grows on the way.
        if name in helpers and name not in defined:
            defined.add(name)
            parts.append(helpers[name])
            wanted += _calls(helpers[name])
    return "\n\n".join([*parts, f"// Recipe {' '.join(re.findall(r'[A-Za-z0-9_.-]+', recipe.id))}"])


def _calls(source: str) -> list[str]:
    return _NAME.findall(source)


@cache
def _helpers() -> dict[str, str]:
    sources = (path.read_text(encoding="utf-8") for path in sorted(HELPERS.glob("*.js")))
    return {found[1]: found[0] for source in sources for found in _DEFINITION.finditer(source)}
