"""How the tour of `macwright demo` looks on a terminal."""

import json
from typing import TypeVar

from pydantic import TypeAdapter
from rich.text import Text

from macwright.appdata.everything import SearchResults
from macwright.cli.views.classic import show_targets
from macwright.cli.views.console import console, literal
from macwright.cli.views.messages import show_chat_list, show_chat_page, show_search_page
from macwright.cli.views.notes import show_note
from macwright.cli.views.recipes import show_tips
from macwright.cli.views.search import show_search_results
from macwright.cli.views.wechat import show_history
from macwright.core.results import Json
from macwright.toolsets.classic.results import ClassicTargetList
from macwright.toolsets.desktop.results import DesktopObservation
from macwright.toolsets.messages.results.tool_types import ChatList, ChatPage, MessageSearchPage
from macwright.toolsets.notes.results import NoteContent
from macwright.toolsets.scripts.results import ScriptingTips
from macwright.toolsets.wechat.results import WeChatHistory

T = TypeVar("T")
_HIDDEN_FIELDS = ("untrusted", "path")


class TourView:
    """Prints each step of the tour. A result is shown by its tool's own view, or else as JSON."""

    def show_remark(self, text: str) -> None:
        console().print(literal(f"\n{text}", "bold"))

    def show_call(self, tool: str, arguments: Json) -> None:
        as_json = json.dumps(arguments, ensure_ascii=False)
        console().print(Text.assemble(literal(f"→ {tool} ", "cyan"), literal(as_json, "dim")))

    def show_question(self, text: str) -> None:
        console().print(literal(f"{text}\n\nThe tour answers yes.", "yellow"))

    def show_result(self, tool: str, arguments: Json, result: Json) -> None:
        if "code" in result:  # An error.
            _show_as_json(result)
            return
        match tool:
            case "messages_list_chats":
                show_chat_list(_validate(ChatList, result), hints=False)
            case "messages_read_chat":
                show_chat_page(_validate(ChatPage, result), hints=False)
            case "messages_search":
                show_search_page(
                    _validate(MessageSearchPage, result), arguments.get("query", ""), hints=False
                )
            case "search_everything":
                show_search_results(_validate(SearchResults, result), arguments["words"])
            case "notes_read":
                show_note(_validate(NoteContent, result))
            case "get_scripting_tips":
                show_tips(_validate(ScriptingTips, result))
            case "desktop_observe":
                console().print(literal(_validate(DesktopObservation, result)["outline"]))
            case "wechat_read_chat":
                show_history(_validate(WeChatHistory, result))
            case "classic_mac_list_targets":
                show_targets(_validate(ClassicTargetList, result))
            case _:
                _show_as_json(result)


def _validate(result_type: type[T], result: Json) -> T:
    """Give its declared type back to a result that came over MCP as plain JSON."""
    return TypeAdapter(result_type).validate_python(result)


def _show_as_json(result: Json) -> None:
    shown = {name: value for name, value in result.items() if name not in _HIDDEN_FIELDS}
    console().print(literal(json.dumps(shown, ensure_ascii=False)))
