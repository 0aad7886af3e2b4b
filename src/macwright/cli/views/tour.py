"""How the tour of `macwright demo` looks on a terminal."""

import json
from collections.abc import Callable
from typing import TypeVar

from pydantic import TypeAdapter
from rich.text import Text

from macwright.appdata.everything import SearchResults
from macwright.cli.agenda import Agenda
from macwright.cli.views.calendar import show_agenda, show_reminder_page
from macwright.cli.views.classic import show_targets
from macwright.cli.views.console import console, literal
from macwright.cli.views.history import show_web_pages
from macwright.cli.views.mail import show_mail, show_mail_page
from macwright.cli.views.messages import show_chat_list, show_chat_page, show_search_page
from macwright.cli.views.notes import show_note
from macwright.cli.views.recipes import show_tips
from macwright.cli.views.search import show_search_results
from macwright.cli.views.wechat import show_history
from macwright.core.results import Json
from macwright.toolsets.calendar.results import ReminderPage
from macwright.toolsets.classic.results import ClassicTargetList
from macwright.toolsets.desktop.results import DesktopObservation
from macwright.toolsets.history.results import WebPageList
from macwright.toolsets.mail.results import MailContent, MailPage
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
        view = None if "code" in result else _VIEWS.get(tool)  # An error has a code.
        if view:
            view(result, arguments)
        else:
            _show_as_json(result)


_VIEWS: dict[str, Callable[[Json, Json], None]] = {
    "messages_list_chats": lambda result, _: show_chat_list(_validate(ChatList, result), hints=False),
    "messages_read_chat": lambda result, _: show_chat_page(_validate(ChatPage, result), hints=False),
    "messages_search": lambda result, arguments: show_search_page(
        _validate(MessageSearchPage, result), arguments.get("query", ""), hints=False
    ),
    "search_everything": lambda result, arguments: show_search_results(
        _validate(SearchResults, result), arguments["words"]
    ),
    "mail_search": lambda result, arguments: show_mail_page(
        _validate(MailPage, result), arguments.get("words")
    ),
    "mail_read": lambda result, _: show_mail(_validate(MailContent, result)),
    "notes_read": lambda result, _: show_note(_validate(NoteContent, result)),
    "calendar_events": lambda result, _: show_agenda(_validate(Agenda, {**result, "reminders": []})),
    "reminders_list": lambda result, _: show_reminder_page(_validate(ReminderPage, result), None),
    "history_search": lambda result, arguments: show_web_pages(
        _validate(WebPageList, result), arguments["words"]
    ),
    "get_scripting_tips": lambda result, _: show_tips(_validate(ScriptingTips, result)),
    "desktop_observe": lambda result, _: console().print(
        literal(_validate(DesktopObservation, result)["outline"])
    ),
    "wechat_read_chat": lambda result, _: show_history(_validate(WeChatHistory, result)),
    "classic_mac_list_targets": lambda result, _: show_targets(_validate(ClassicTargetList, result)),
}
"""Each is given a result and the arguments of its call."""


def _validate(result_type: type[T], result: Json) -> T:
    """Give its declared type back to a result that came over MCP as plain JSON."""
    return TypeAdapter(result_type).validate_python(result)


def _show_as_json(result: Json) -> None:
    shown = {name: value for name, value in result.items() if name not in _HIDDEN_FIELDS}
    console().print(literal(json.dumps(shown, ensure_ascii=False)))
