"""The widgets of the fake WeChat's sidebar and of its open chat."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from macwright.core.text import one_line
from macwright.demo.fake_widgets import Box, Text, Widget
from macwright.demo.wechat.bubbles import avatar_colour, row_widget
from macwright.demo.wechat.content import Chat
from macwright.demo.wechat.state import CHAT_ROW_HEIGHT, MainWindowState
from macwright.gui.geometry import Rect

_NOWHERE = Rect(0, 0, 0, 0)
_WECHAT_GREEN = (7, 193, 96)


class MainWindowLists:
    """The sidebar and the list of messages, each rebuilt only when something that it shows has changed.

    The window is built anew for every accessibility request, and these two lists would be most of the cost.
    """

    def __init__(self, state: MainWindowState) -> None:
        self._state = state
        self._built: dict[object, tuple[object, Widget]] = {}

    def sidebar(self) -> Widget:
        state = self._state
        chats = [(chat, {**vars(chat), "messages": chat.messages[-1:]}) for chat in state.chats]
        today = datetime.now(UTC).astimezone().date()
        return self._cached(_sidebar, (chats, state.open, state.sidebar_offset, today))

    def messages(self) -> Widget:
        state = self._state
        return self._cached(_messages, (state.rows, state.offset_from_end, state.shows_scrollbar))

    def _cached(self, build: Callable[[MainWindowState], Widget], inputs: object) -> Widget:
        if build not in self._built or self._built[build][0] != inputs:
            self._built[build] = (inputs, build(self._state))
        return self._built[build][1]


def header(state: MainWindowState, chat: Chat) -> Widget:
    frame = Rect(state.message_area.x + 20, state.frame.y + 20, 300, 24)
    count = f"({chat.members})" if chat.members else ""
    labels = [
        Widget("static_text", frame, identifier=f"current_chat_{part}_label", value=text)
        for part, text in (("name", chat.name), ("count", count))
        if text and state.appearance.has_name_label
    ]
    return Widget(
        "static_text",
        frame,
        identifier="big_title_line_h_view",
        value=chat.name + count,
        children=labels,
        paint=[Text(frame[:2], chat.name + count, state.theme.text, 16)],
    )


def _sidebar(state: MainWindowState) -> Widget:
    frame = state.sidebar
    rows = []
    for index, chat in enumerate(state.sidebar_order()):
        top = frame.y + index * CHAT_ROW_HEIGHT - state.sidebar_offset
        if top >= frame.y + frame.height:
            break
        rect = Rect(frame.x, top, frame.width, CHAT_ROW_HEIGHT)
        if rect.intersection(frame).area:
            rows.append(_chat_row(state, chat, rect))
        elif state.appearance.has_placeholders:
            rows.append(_placeholder())
    return Widget(
        "list",
        frame,
        state.words["chats"],
        "session_list",
        children=rows,
        paint=[Box(frame, state.theme.sidebar)],
        on_swipe=state.swipe_sidebar,
    )


def _chat_row(state: MainWindowState, chat: Chat, rect: Rect) -> Widget:
    is_open = chat is state.open
    theme = state.theme
    preview = state.words.preview(chat, is_open=is_open)
    return Widget(
        "static_text",
        rect,
        state.words.sidebar_row(chat, is_open=is_open),
        f"session_item_{chat.name}",
        paint=[
            Box(rect, theme.background if is_open else theme.sidebar),
            Box(Rect(rect.x + 12, rect.y + 16, 36, 36), avatar_colour(chat.name), 4),
            Text((rect.x + 58, rect.y + 14), one_line(chat.name, 20), theme.text),
            Text((rect.x + 58, rect.y + 37), one_line(preview, 24), theme.faint_text, 12),
        ],
        on_click=lambda: state.schedule(state.appearance.delay, partial(state.choose, chat)),
    )


def _messages(state: MainWindowState) -> Widget:
    frame = state.message_area
    placeholders = []
    rows = []
    top = frame.y + min(0, frame.height - state.content_height + state.offset_from_end)
    for layout in state.rows:
        if top >= frame.y + frame.height:
            break
        rect = Rect(frame.x, top, frame.width, layout.height)
        if rect.intersection(frame).area:
            rows.append(row_widget(layout, rect, state.theme))
        elif state.appearance.has_placeholders:
            placeholders.append(_placeholder())
        top += layout.height
    if not state.appearance.has_sized_rows:
        sizeless = [replace(row, frame=Rect(row.frame.x, row.frame.y, 0, 0)) for row in rows]
        rows = sizeless[1::2] + sizeless[::2]
    return Widget(
        "list",
        frame,
        state.words["messages"],
        "chat_message_list",
        children=placeholders + rows,
        overlay=_overlay(state),
        on_swipe=state.swipe_messages,
    )


def _overlay(state: MainWindowState) -> list[Box | Text]:
    """What floats over the messages: the button that jumps to the latest, and the scrollbar."""
    frame = state.message_area
    right, bottom = frame.edges[2:]
    shapes: list[Box | Text] = []
    if state.offset_from_end > frame.height / 2:
        button = Rect(right - 148, bottom - 40, 125, 30)
        shapes.append(Box(button, state.theme.incoming, 15))
        shapes.append(Text((button.x + 16, button.y + 7), state.words["latest"], _WECHAT_GREEN, 12))
    if state.shows_scrollbar:
        shapes.append(Box(Rect(right - 14, frame.y + 10, 8, frame.height - 20), state.theme.faint_text, 4))
    return shapes


def _placeholder() -> Widget:
    return Widget("static_text", _NOWHERE, identifier="virtual_cell")
