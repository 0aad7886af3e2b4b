"""The commands `tools` and `call`, which give a shell the same tools as an MCP client."""

import os
import sys
from typing import Any

import click

from macwright.cli import completion, options

_MAX_ARGUMENT_BYTES = 4_000_000


@click.command()
@click.argument("name", required=False, shell_complete=completion.tools)
@click.option("--brief", is_flag=True, help="With NAME, print only its description and its arguments.")
@options.as_json
@options.selection
def tools(name: str | None, brief: bool, as_json: bool, **flags: Any) -> None:
    """List the tools, or print the schemas of one tool's arguments and result."""
    from macwright.app import TOOLSETS
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.reports import show_tools
    from macwright.core.result_schema import result_schema

    if brief and not name:
        raise click.UsageError("--brief needs the NAME of a tool.")
    if name:
        flags["toolsets"] = TOOLSETS  # A tool can be described while its toolset is off.
    with open_runner(flags) as runner:
        registry = runner.app.registry
        if name and brief:
            described = registry.find(name).describe()
            show_json({key: described[key] for key in ("name", "description", "inputSchema")})
        elif name:
            tool = registry.find(name)
            show_json({**tool.describe(), "resultSchema": result_schema(tool)})
        elif as_json:
            show_json({"tools": [tool.describe() for tool in registry.tools()]})
        else:
            show_tools(registry.tools())


@click.command()
@click.argument("tool", shell_complete=completion.tools)
@click.argument("arguments", metavar="[JSON]", required=False)
@options.selection
def call(tool: str, arguments: str | None, **flags: Any) -> None:
    """Call one tool, and print its result as JSON.

    Without JSON, or with `-`, the arguments are read from stdin. A picture is saved, and its path is
    printed as `picture`. The exit status is 1 if the tool reports an error.
    """
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.core.folders import Folders
    from macwright.core.pictures import save_picture

    click.get_current_context().meta["json"] = True  # So that an error is printed as JSON too.
    parsed = read_arguments(arguments)
    with open_runner(flags, only_tool=tool) as runner:
        result = runner.run(tool, parsed)
    if result.picture and isinstance(result.data, dict):
        path = save_picture(result.picture, Folders.find(os.environ).cache / "pictures")
        show_json({**result.data, "picture": str(path)})
    else:
        show_json(result.data)


def read_arguments(given: str | None) -> dict[str, Any]:
    """Parse a JSON object from the command line, or from stdin if `given` is None or `-`."""
    import json

    from macwright.core.errors import ToolError
    from macwright.core.text import decode_saved_text

    if given is None or given == "-":
        raw = _read_stdin(even_from_terminal=given == "-")
    else:
        raw = os.fsencode(given)
    remedy = """Write one object, such as '{"query": "dinner"}'."""
    if len(raw) > _MAX_ARGUMENT_BYTES:
        raise ToolError("too_large", "The arguments are over 4 MB.", remedy)
    try:
        arguments = json.loads(decode_saved_text(raw).strip() or "{}")
        json.dumps(arguments, ensure_ascii=False).encode()  # Refuses half of a surrogate pair.
    except (ValueError, RecursionError) as error:
        raise ToolError("invalid_argument", f"The arguments are not valid JSON: {error}.", remedy) from None
    if not isinstance(arguments, dict):
        raise ToolError("invalid_argument", "The arguments are not a JSON object.", remedy)
    return arguments


def _read_stdin(*, even_from_terminal: bool) -> bytes:
    if sys.stdin is None or (sys.stdin.isatty() and not even_from_terminal):
        return b""
    return sys.stdin.buffer.read(_MAX_ARGUMENT_BYTES + 1)
