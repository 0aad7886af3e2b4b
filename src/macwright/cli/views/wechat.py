"""How WeChat's chats and messages look on a terminal."""

from rich.table import Table
from rich.text import Text

from macwright.cli.views.console import console, literal, show_table
from macwright.core.text import one_line
from macwright.toolsets.wechat.results import WeChatChat, WeChatChatList, WeChatHistory, WeChatMessage

_MAX_CELL_CHARS = 500
_NAME_COLUMN_WIDTH = 24
_CHAT_FLAGS = ("mentioned", "pinned", "muted")
_SENDERS = {"ME": ("Me", "bold blue"), "OTHER": ("Other", "bold green")}
_UNKNOWN_SENDER = ("Unknown", "bold")


def show_chats(result: WeChatChatList) -> None:
    out = console()
    if result["chats"]:
        show_table(_chat_table(result["chats"], is_terminal=out.is_terminal))
    else:
        out.print("No chats.")
    if any("duplicate_name" in chat for chat in result["chats"]):
        out.print(literal("Where chats share a name, pick one with --with-preview.", "dim"))
    if "cursor" in result:
        out.print(literal(f"Later changes: --cursor {result['cursor']}", "dim"), soft_wrap=True)


def show_history(history: WeChatHistory) -> None:
    out = console()
    out.print(literal(history["chat_name"], "bold"))
    for message in history["messages"]:
        if message["kind"] == "message":
            out.print(_message_line(message, None if history["is_group"] else history["chat_name"]))
        else:
            out.print(literal(message.get("text", ""), "dim"))
    if not history["messages"]:
        out.print("No messages.")
    if history["stopped"] == "stalled":
        out.print(literal("There are older messages, but they did not load.", "yellow"))
    for warning in history.get("warnings", ()):
        out.print(literal(warning, "yellow"))


def _chat_table(chats: list[WeChatChat], *, is_terminal: bool) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim", expand=is_terminal)
    table.add_column("Chat", style="bold", max_width=_NAME_COLUMN_WIDTH if is_terminal else None)
    table.add_column("Unread", justify="right", style="bold blue", no_wrap=True)
    table.add_column("Latest", style="dim", no_wrap=True)
    table.add_column("", no_wrap=True, ratio=1)
    for chat in chats:
        flags = "".join(f"[{flag}] " for flag in _CHAT_FLAGS if flag in chat)
        day, _, time = (chat.get("time") or "").partition("T")
        table.add_row(
            literal(one_line(chat.get("name", ""), _MAX_CELL_CHARS)),
            literal(chat.get("unread") or ""),
            literal(f"{day} {time[:5]}"),
            Text.assemble(literal(flags, "dim"), literal(one_line(chat.get("preview", ""), _MAX_CELL_CHARS))),
        )
    return table


def _message_line(message: WeChatMessage, other_name: str | None) -> Text:
    name, style = _SENDERS.get(message.get("sender") or "", _UNKNOWN_SENDER)
    if message.get("sender") == "OTHER":
        name = message.get("sender_name") or other_name or name
    content = message.get("text", "")
    if media := message.get("media"):
        content = f"[{media}] {message.get('image_path') or content}"
    # Further lines are indented, so that none can pass for another sender's.
    return Text.assemble(literal(f"{name}: ", style), literal(content.replace("\n", "\n    ")))
