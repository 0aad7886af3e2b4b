"""How recipes and their results look on a terminal."""

import sys

import click
from rich.padding import Padding
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from macwright.cli.output import show_json
from macwright.cli.views.console import console, literal, show_table, status
from macwright.core.results import Json
from macwright.core.text import printable


def show_tips(result: Json) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    for category in result.get("categories", ()):
        parts = f"\n{', '.join(category['parts'])}" if "parts" in category else ""
        about = literal(category.get("description", "")) + literal(parts, "dim")
        table.add_row(literal(category["id"], "bold"), literal(category["count"]), about)
    show_table(table)
    for recipe in result.get("recipes", ()):
        _recipe(recipe)
    for holder in (*result.get("recipes", ()), *result.get("handlers", ())):
        if "script" in holder:
            console().print()
            _script(printable(holder["script"]), holder["language"])
    if result.get("recipes") == []:
        console().print("No recipe matches.")
    for problem in result.get("not_loaded", ()):
        click.echo(printable(f"Not loaded: {problem}"), err=True)


def _recipe(recipe: Json) -> None:
    out = console()
    out.print(
        Text.assemble(
            literal(f"`{recipe['id']}` ", "bold"), status(recipe["effect"]), literal(f"  {recipe['title']}")
        )
    )
    lines = [literal(recipe.get("description", "")), literal(recipe.get("inputs", ""), "cyan")]
    lines += [literal(f"{name}: {about}", "dim") for name, about in recipe.get("about_inputs", {}).items()]
    lines += [literal(recipe.get("file", ""), "dim"), literal(recipe.get("notes", ""))]
    for line in filter(None, lines):
        out.print(Padding.indent(line, 4) if out.is_terminal else Text("    ") + line)


def _script(source: str, language: str) -> None:
    if console().is_terminal:
        console().print(Syntax(source, language, theme="ansi_dark", word_wrap=True))
    else:
        click.echo(source)


def show_run(result: Json) -> None:
    """Only what the script returned goes to stdout, so that it can be piped."""
    if "output" in result:
        click.echo(printable(result["output"]) if sys.stdout.isatty() else result["output"].encode())
    else:
        show_json(result.get("result", result.get("preview")))
    remarks = {
        "previewed": "Nothing was done. Add --confirm to go ahead.",
        "unconfirmed": "It ran to its end, but what it changed was not confirmed."
        if "result" in result
        else "",
    }
    cut = "The output was cut." if result.get("truncated") else ""
    for remark in filter(None, (result.get("log"), cut, remarks.get(result.get("outcome", "")))):
        click.echo(printable(remark), err=True)


def show_validation(report: Json) -> None:
    out = console()
    for problem in report["problems"]:
        level = literal(problem["level"], "red" if problem["level"] == "error" else "yellow")
        out.print(Text.assemble(level, literal(f" {problem['file']}: {problem['message']}")), soft_wrap=True)
    compiled = "and compiled" if report["compiled"] else "but not compiled, which needs macOS"
    local = f"{report['local']} are from {report['local_folder']}"
    out.print(literal(f"{report['recipes']} recipes were loaded {compiled}. {local}."), soft_wrap=True)
