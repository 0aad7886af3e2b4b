"""The `wechat` commands, which put the WeChat tools on the command line."""

from typing import TYPE_CHECKING, Any

import click

from macwright.cli import options
from macwright.cli.sending import read_text, send_options
from macwright.core.limits import LARGEST_MAX_CHARS

if TYPE_CHECKING:
    from macwright.core.results import DataT
    from macwright.core.tool import Tool

_json_and_demo = options.combine(options.as_json, options.demo)
_since = click.option("--since", metavar="TIME", help="Leave out what is older, such as 2h or yesterday.")
_with_preview = click.option(
    "--with-preview", metavar="TEXT", help="Of several chats with that name, the one with this preview."
)


def _call(tool: "Tool[Any, DataT]", *, demo: bool, **arguments: Any) -> "DataT":
    from macwright.cli.tool_runner import open_runner

    with open_runner({"toolsets": "wechat", "demo": demo}, native=True) as runner:
        return runner.data(tool, **arguments)


@click.group()
def wechat() -> None:
    """List, read and send WeChat messages, through WeChat's window."""


@wechat.command()
@_since
@click.option("--cursor", help="Only the chats that have changed since the listing that gave it.")
@_json_and_demo
def chats(as_json: bool, **arguments: Any) -> None:
    """List the chats in the sidebar, opening none."""
    from macwright.cli.output import show_json
    from macwright.cli.views.wechat import show_chats
    from macwright.toolsets.wechat.tools import wechat_list_chats

    show = show_json if as_json else show_chats
    show(_call(wechat_list_chats, **arguments, max_chars=LARGEST_MAX_CHARS))


@wechat.command()
@click.argument("chat_name", metavar="CHAT")
@_with_preview
@click.option("-n", "--limit", "last_n", type=int, default=50, show_default=True, help="How many to show.")
@_since
@click.option("--sender-names", is_flag=True, help="In a group, read names by OCR. Slower.")
@click.option("--save-media", is_flag=True, help="Save pictures, and print their paths.")
@_json_and_demo
def read(as_json: bool, **arguments: Any) -> None:
    """Read a chat's latest messages. This opens the chat, which marks it as read."""
    from macwright.cli.output import show_json
    from macwright.cli.views.wechat import show_history
    from macwright.toolsets.wechat.tools import wechat_read_chat

    show = show_json if as_json else show_history
    show(_call(wechat_read_chat, **arguments, max_chars=LARGEST_MAX_CHARS))


@wechat.command()
@click.argument("chat_name", metavar="CHAT")
@click.argument("text")
@_with_preview
@send_options
@_json_and_demo
def send(text: str, dry_run: bool, as_json: bool, **arguments: Any) -> None:
    """Send TEXT to a chat in the sidebar, once you approve. With `-`, the text is read from stdin."""
    from macwright.cli.output import show_json
    from macwright.cli.views.sending import show_send
    from macwright.toolsets.wechat.tools import wechat_send

    result = _call(wechat_send, **arguments, reply_message=read_text(text), confirm=not dry_run)
    if as_json:
        show_json(result)
    else:
        show_send(result, arguments["chat_name"])
