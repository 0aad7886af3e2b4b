"""The result of `get_scripting_tips` as Markdown, which an MCP client shows in place of the JSON."""

import re

from macwright.toolsets.scripts.results import RecipeCategory, RecipeEntry, ScriptingTips


def render_tips(tips: ScriptingTips) -> str:
    lines = [_render_category(category) for category in tips.get("categories", ())]
    if tool := tips.get("tool"):
        lines.append(f"The tool `{tool['name']}` fits best. {tool['description']}")
    if tips.get("no_good_match") and tips.get("recipes"):
        lines.append("Nothing fits well. These recipes are only the nearest:")
    for number, recipe in enumerate(tips.get("recipes", ()), 1):
        lines.append(_render_recipe(number, recipe))
    for handler in tips.get("handlers", ()):
        lines.append(f"Shared handler `{handler['name']}`:")
        lines.append(_code_block(handler["script"], handler["language"]))
    if names := tips.get("shared_handlers"):
        lines.append(f"Shared handlers, which are never added to a script: {', '.join(names)}")
    lines += [f"Not loaded: {problem}" for problem in tips.get("not_loaded", ())]
    lines.append(tips.get("note", ""))
    return "\n".join(lines).strip()


def _render_category(category: RecipeCategory) -> str:
    line = f"- **{category['id']}** ({category['count']}): {category.get('description', '')}"
    if "parts" in category:
        line += f" Parts: {', '.join(category['parts'])}."
    return line


def _render_recipe(number: int, recipe: RecipeEntry) -> str:
    effect: str = recipe["effect"]
    if "free_form" in recipe:
        effect += ", free-form"
    lines = [f"{number}. `{recipe['id']}` {recipe['title']} [{effect}]. {recipe.get('description', '')}"]
    if "use_instead" in recipe:
        lines.append(f"   Prefer the tool `{recipe['use_instead']}`.")
    if "inputs" in recipe:
        lines.append(f"   Inputs: {recipe['inputs']}")
    lines += [f"   - {name}: {about}" for name, about in recipe.get("about_inputs", {}).items()]
    if "file" in recipe:
        lines.append(f"   File: {recipe['file']}")
    if "notes" in recipe:
        lines.append(f"\n{recipe['notes']}")
    if "script" in recipe:
        lines.append(f"\n{_code_block(recipe['script'], recipe['language'])}\n")
    return "\n".join(lines)


def _code_block(script: str, language: str) -> str:
    """Fence the script with more backticks than it holds in a row."""
    longest_run = max(map(len, re.findall("`+", script)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{language}\n{script}\n{fence}"
