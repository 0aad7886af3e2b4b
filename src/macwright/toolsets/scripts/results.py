"""Recipes as an agent sees them: as facts, and the same facts as Markdown."""

import re
from collections import Counter
from collections.abc import Sequence

from macwright.core.results import Json, compact_json, omit_empty
from macwright.core.text import one_line
from macwright.toolsets.scripts.recipes.catalogue import Catalogue
from macwright.toolsets.scripts.recipes.jxa_bundle import whole_script
from macwright.toolsets.scripts.recipes.recipe import Recipe

_PROBLEMS_SHOWN = 5


def brief(recipe: Recipe) -> Json:
    inputs = ", ".join(map(str, recipe.parameters or ())) or one_line(recipe.arguments_prompt, 200)
    return omit_empty(
        {
            "id": recipe.id,
            "title": recipe.title,
            "effect": recipe.effect.value,
            "free_form": recipe.is_free_form,
            "description": one_line(recipe.description, 200),
            "inputs": inputs,
        }
    )


def in_full(recipe: Recipe) -> Json:
    return brief(recipe) | omit_empty(
        {
            "description": recipe.description,
            "inputs": recipe.arguments_prompt or brief(recipe).get("inputs"),
            "about_inputs": {
                each.name: each.description for each in recipe.parameters or () if each.description
            },
            "category": "/".join(recipe.folders),
            "aliases": list(recipe.aliases),
            "file": str(recipe.path) if recipe.is_local else None,
            "notes": recipe.notes,
            "language": recipe.language,
            "script": whole_script(recipe),
        }
    )


def categories(catalogue: Catalogue) -> list[Json]:
    recipes = catalogue.recipes.values()
    return [
        omit_empty(
            {
                "id": name,
                "count": count,
                "description": catalogue.descriptions.get(name),
                "parts": sorted(
                    {each.folders[1] for each in recipes if each.folders[0] == name and each.folders[1:]}
                ),
            }
        )
        for name, count in sorted(Counter(recipe.folders[0] for recipe in recipes).items())
    ]


def problems(catalogue: Catalogue) -> list[str]:
    skipped = [f"{each.path}: {each.message}" for each in catalogue.problems if each.is_skipped]
    more = len(skipped) - _PROBLEMS_SHOWN
    return skipped[:_PROBLEMS_SHOWN] + (
        [f"{more} more: `macwright recipes validate` lists them."] if more > 0 else []
    )


def as_markdown(result: Json) -> str:
    lines = [_category(each) for each in result.get("categories", ())]
    lines += [_recipe(number, each) for number, each in enumerate(result.get("recipes", ()), 1)]
    lines += [f"Shared handler `{each['name']}`:\n{_block(each)}" for each in result.get("handlers", ())]
    if names := result.get("shared_handlers"):
        lines.append(f"Shared handlers, which are never added to a script: {', '.join(names)}")
    lines += [f"Not loaded: {problem}" for problem in result.get("not_loaded", ())]
    return "\n".join([*lines, result.get("note", "")]).strip()


def fitting(recipes: Sequence[Json], max_chars: int) -> list[Json]:
    """As many as fit. A first that does not is cut, and says so."""
    kept: list[Json] = []
    room = max_chars - 1_500
    for recipe in recipes:
        room -= len(compact_json(recipe)) + 30
        if room < 0 and kept:
            break
        if room < 0:
            texts = ((name, value) for name, value in recipe.items() if isinstance(value, str))
            cut = {
                name: f"{text[: max_chars // 8]}… [cut: raise `max_chars`]"
                for name, text in texts
                if len(text) > max_chars // 8
            }
            return [{**recipe, **cut, "truncated": True}]
        kept.append(recipe)
    return kept


def _category(category: Json) -> str:
    parts = f" Parts: {', '.join(category['parts'])}." if "parts" in category else ""
    return f"- **{category['id']}** ({category['count']}): {category.get('description', '')}{parts}"


def _recipe(number: int, recipe: Json) -> str:
    effect = recipe["effect"] + ", free-form" * ("free_form" in recipe)
    lines = [f"{number}. `{recipe['id']}` {recipe['title']} [{effect}]. {recipe.get('description', '')}"]
    lines += [f"   Inputs: {recipe['inputs']}"] if "inputs" in recipe else []
    lines += [f"   - {name}: {about}" for name, about in recipe.get("about_inputs", {}).items()]
    if "language" in recipe:
        lines += [f"   File: {recipe['file']}"] if "file" in recipe else []
        lines += [f"\n{recipe['notes']}"] if "notes" in recipe else []
        lines.append(f"\n{_block(recipe)}\n")
    return "\n".join(lines)


def _block(holder: Json) -> str:
    script = holder.get("script", "")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", script))])
    return f"{fence}{holder['language']}\n{script}\n{fence}"
