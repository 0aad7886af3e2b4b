"""How recipes and their results look on a terminal."""

import sys
from typing import TYPE_CHECKING

import click
from rich.padding import Padding
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from macwright.cli.output import show_json
from macwright.cli.views.console import console, literal, show_table, status
from macwright.core.text import printable

if TYPE_CHECKING:
    from macwright.core.results import Previewed
    from macwright.toolsets.scripts.results import RecipeCategory, RecipeEntry, ScriptingTips, ScriptResult
    from macwright.toolsets.scripts.running.runner import RecipePreview
    from macwright.toolsets.scripts.validation import ValidationReport

_INDENT = 4


def show_tips(tips: "ScriptingTips") -> None:
    _show_categories(tips.get("categories", []))
    recipes = tips.get("recipes", [])
    if tool := tips.get("tool"):
        console().print(Text.assemble("The tool ", literal(f"`{tool['name']}`", "bold"), " fits best."))
        _show_indented([literal(tool["description"]), literal(f"macwright tools {tool['name']}", "cyan")])
    elif tips.get("no_good_match") and recipes:
        console().print("Nothing fits well. These recipes are only the nearest:")
    for recipe in recipes:
        _show_recipe(recipe)
    for recipe in recipes:
        if "script" in recipe:
            _show_script(recipe["script"], recipe["language"])
    for handler in tips.get("handlers", []):
        _show_script(handler["script"], handler["language"])
    if "recipes" in tips and not recipes and not tool:
        console().print("No recipe matches.")
    for problem in tips.get("not_loaded", []):
        _remark(f"Not loaded: {problem}")


def _show_categories(categories: "list[RecipeCategory]") -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    for category in categories:
        about = literal(category.get("description", ""))
        if "parts" in category:
            about += literal("\n" + ", ".join(category["parts"]), "dim")
        table.add_row(literal(category["id"], "bold"), literal(category["count"]), about)
    show_table(table)


def _show_recipe(recipe: "RecipeEntry") -> None:
    name = literal(f"`{recipe['id']}` ", "bold")
    console().print(Text.assemble(name, status(recipe["effect"]), literal(f"  {recipe['title']}")))
    lines = [literal(recipe.get("description", "")), literal(recipe.get("inputs", ""), "cyan")]
    lines += [literal(f"{name}: {about}", "dim") for name, about in recipe.get("about_inputs", {}).items()]
    lines += [literal(recipe.get("file", ""), "dim"), literal(recipe.get("notes", ""))]
    if "use_instead" in recipe:
        lines.append(literal(f"Prefer the tool `{recipe['use_instead']}`."))
    _show_indented(lines)


def _show_indented(lines: list[Text]) -> None:
    out = console()
    for line in filter(None, lines):
        if out.is_terminal:
            out.print(Padding.indent(line, _INDENT))
        else:
            out.print(Text(" " * _INDENT) + line)


def _show_script(source: str, language: str) -> None:
    out = console()
    out.print()
    if out.is_terminal:
        out.print(Syntax(printable(source), language, theme="ansi_dark", word_wrap=True))
    else:
        click.echo(printable(source))


def show_run(result: "ScriptResult | Previewed[RecipePreview]") -> None:
    """Print what a script returned. Everything else goes to stderr, so that the output can be piped."""
    if "preview" in result:
        show_json(result.get("preview"))
    elif "output" not in result:
        show_json(result.get("result"))
    elif sys.stdout.isatty():
        click.echo(printable(result["output"]))
    else:
        click.echo(result["output"].encode())

    if "preview" not in result and result.get("log"):
        _remark(result["log"])
    if result.get("truncated"):
        _remark("The output was cut.")
    if result.get("outcome") == "previewed":
        _remark("Nothing was done. Add --confirm to go ahead.")
    elif result.get("outcome") == "unconfirmed" and "result" in result:
        _remark("It ran to its end, but what it changed was not confirmed.")


def show_validation(report: "ValidationReport") -> None:
    out = console()
    for problem in report["problems"]:
        level = literal(problem["level"], "red" if problem["level"] == "error" else "yellow")
        out.print(Text.assemble(level, literal(f" {problem['file']}: {problem['message']}")), soft_wrap=True)
    compiled = "and compiled" if report["compiled"] else "but not compiled, which needs macOS"
    local = f"{report['local']} are from {report['local_folder']}"
    out.print(literal(f"{report['recipes']} recipes were loaded {compiled}. {local}."), soft_wrap=True)


def _remark(text: str) -> None:
    click.echo(printable(text), err=True)
