"""The command `completion`, and the callbacks that complete the names of tools and recipes."""

from contextlib import suppress
from typing import Any

import click

_ALL_RECIPES = 100_000


@click.command()
@click.argument("shell", type=click.Choice(("zsh", "bash", "fish"), case_sensitive=False))
def completion(shell: str) -> None:
    """Print the script that completes commands, tools and recipes.

    In ~/.zshrc, after compinit:  eval "$(macwright completion zsh)"
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    root = click.get_current_context().find_root().command
    assert completer
    click.echo(completer(root, {}, "macwright", "_MACWRIGHT_COMPLETE").source())


def tools(context: click.Context, _parameter: click.Parameter, prefix: str) -> list[str]:
    """Return the names of the tools that start with `prefix`."""
    from macwright.app import open_app
    from macwright.core.errors import ToolError

    with suppress(ToolError, OSError), open_app(context.params, demo=bool(context.params.get("demo"))) as app:
        return [tool.name for tool in app.registry.tools() if tool.name.startswith(prefix)]
    return []


def recipes(context: click.Context, _parameter: click.Parameter, prefix: str) -> list[str]:
    """Return the ids of the recipes that start with `prefix`."""
    from macwright.cli.tool_runner import open_runner
    from macwright.core.errors import ToolError
    from macwright.core.limits import LARGEST_MAX_CHARS
    from macwright.toolsets.scripts.tools import get_scripting_tips

    flags: dict[str, Any] = {**context.params, "toolsets": "scripts"}
    with suppress(ToolError, OSError), open_runner(flags, native=True) as runner:
        found = runner.data(get_scripting_tips, limit=_ALL_RECIPES, max_chars=LARGEST_MAX_CHARS)["recipes"]
        return [recipe["id"] for recipe in found if recipe["id"].startswith(prefix)]
    return []
