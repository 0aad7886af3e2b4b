"""The commands `run` and `recipes`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from macwright.cli import completion, options
from macwright.core.limits import LARGEST_MAX_CHARS

if TYPE_CHECKING:
    from macwright.cli.tool_runner import ToolRunner

_NO_LIMIT = 100_000
_SCRIPT_SUFFIXES = (".applescript", ".scpt", ".js")
_common_options = options.combine(options.as_json, options.library, options.demo)


@contextmanager
def _open_scripts(arguments: dict[str, Any]) -> Iterator["ToolRunner"]:
    """Start the scripts toolset. It removes the options for that from `arguments`, leaving the tool's own."""
    from macwright.app import load_settings
    from macwright.cli.tool_runner import open_runner

    flags = {name: arguments.pop(name) for name in ("local_kb_path", "demo")}
    # The user's other toolsets stay on, though not loaded, so that a search can point to their tools.
    if not flags["demo"] and (chosen := load_settings(flags, native=True).toolsets) is not None:
        flags["toolsets"] = ("scripts", *chosen)
    with open_runner(flags, native=True, only_tool="execute_script") as runner:
        yield runner


def _print_tips(as_json: bool, arguments: dict[str, Any]) -> None:
    from macwright.cli.output import show_json
    from macwright.cli.views.recipes import show_tips
    from macwright.toolsets.scripts.tools import get_scripting_tips

    with _open_scripts(arguments) as runner:
        result = runner.data(get_scripting_tips, **arguments, max_chars=LARGEST_MAX_CHARS)
    if as_json:
        show_json(result)
    else:
        show_tips(result)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument(
    "words",
    nargs=-1,
    metavar="RECIPE [NAME=VALUE]... | FILE [ARGUMENT]...",
    shell_complete=completion.recipes,
)
@click.option(
    "-e", "script_content", metavar="SOURCE", help="Run this source instead. `-` reads it from stdin."
)
@click.option("-l", "--language", metavar="NAME", help="applescript or javascript. A .js file is javascript.")
@click.option("--input", "input_data", metavar="JSON", help="A recipe's inputs, as one object.")
@click.option("--timeout", "timeout_seconds", type=int, metavar="SECONDS", help="By default 60.")
@click.option("--output-format", "output_format_mode", metavar="MODE", help="structured_error prints source.")
@click.option("--confirm", is_flag=True, help="Go ahead with an outward recipe, instead of previewing it.")
@_common_options
def run(words: tuple[str, ...], as_json: bool, **arguments: Any) -> None:
    """Run a recipe, a script file, or a line of script.

    \b
    macwright run system_set_volume level=30
    macwright run tidy.applescript first second
    macwright run -l javascript -e 'Application("Finder").version()'
    """
    from macwright.cli.calls import read_arguments
    from macwright.cli.output import show_json
    from macwright.cli.views.recipes import show_run
    from macwright.core.text import decode_saved_text
    from macwright.toolsets.scripts.tools import execute_script

    if arguments["script_content"] == "-":
        arguments["script_content"] = decode_saved_text(sys.stdin.buffer.read(), errors="replace")
    elif arguments["script_content"] is None:
        if not words:
            raise click.UsageError("Give a recipe's id, a script file, or -e SOURCE.")
        name = "script_path" if _is_script_file(words[0]) else "kb_script_id"
        arguments[name] = words[0]
        words = words[1:]
    if arguments["input_data"] is not None:
        arguments["input_data"] = read_arguments(arguments["input_data"])
    with _open_scripts(arguments) as runner:
        result = runner.data(execute_script, **arguments, arguments=list(words), max_chars=LARGEST_MAX_CHARS)
    if as_json:
        show_json(result)
    else:
        show_run(result)


def _is_script_file(word: str) -> bool:
    """Whether the first word of `run` names a file and not a recipe."""
    from pathlib import Path

    if "/" in word or word.endswith(_SCRIPT_SUFFIXES):
        return True
    return "." in word and Path(word).exists()


@click.group()
def recipes() -> None:
    """Find, read and check recipes."""


@recipes.command("list")
@click.argument("category", required=False)
@click.option("--categories", "list_categories", is_flag=True, help="List the categories instead.")
@_common_options
def list_recipes(as_json: bool, **arguments: Any) -> None:
    """List every recipe, or those in CATEGORY."""
    _print_tips(as_json, {**arguments, "limit": _NO_LIMIT})


@recipes.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--category", help="Such as safari, mail or files.")
@click.option("-n", "--limit", type=int, default=5, show_default=True, help="How many.")
@_common_options
def search(words: tuple[str, ...], as_json: bool, **arguments: Any) -> None:
    """Find recipes by what you want done, best first."""
    _print_tips(as_json, {**arguments, "search_term": " ".join(words)})


@recipes.command()
@click.argument("kb_script_id", metavar="ID", shell_complete=completion.recipes)
@_common_options
def show(as_json: bool, **arguments: Any) -> None:
    """Print a recipe's inputs, notes and whole script."""
    _print_tips(as_json, arguments)


@recipes.command()
@_common_options
def validate(as_json: bool, **arguments: Any) -> None:
    """Check every recipe's file. On a Mac, also compile its script."""
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import progress_bar
    from macwright.cli.views.recipes import show_validation
    from macwright.core.context import CallContext
    from macwright.toolsets.scripts import validation
    from macwright.toolsets.scripts.service import Scripts

    with _open_scripts(arguments) as runner, progress_bar() as progress:
        report = validation.validate(Scripts(runner.app.environment), CallContext(progress))
    if as_json:
        show_json(report)
    else:
        show_validation(report)
    click.get_current_context().exit(0 if report["ok"] else 1)
