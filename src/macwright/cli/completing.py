"""What the shell offers for an argument."""

from contextlib import suppress
from typing import Any

import click


def tools(context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    from macwright.app import open_app
    from macwright.core.errors import ToolError

    with suppress(ToolError, OSError), open_app(context.params, demo=bool(context.params.get("demo"))) as app:
        return [tool.name for tool in app.registry.tools() if tool.name.startswith(start)]
    return []


def recipes(context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    from macwright.cli.options import UNCUT
    from macwright.cli.session import open_session
    from macwright.core.errors import ToolError

    flags: dict[str, Any] = {**context.params, "toolsets": "scripts", "compat": ""}
    with suppress(ToolError, OSError), open_session(flags) as session:
        found = session.data("get_scripting_tips", limit=100_000, max_chars=UNCUT)["recipes"]
        return [recipe["id"] for recipe in found if recipe["id"].startswith(start)]
    return []
