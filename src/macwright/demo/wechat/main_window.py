"""The widgets of the stand-in's sidebar and of its open chat."""

from dataclasses import replace
from functools import partial

from macwright.core.text import one_line
from macwright.demo.fake_widgets import Box, Text, Widget
from macwright.demo.wechat.bubbles import avatar_colour, place
from macwright.demo.wechat.content import Chat
from macwright.demo.wechat.state import CHAT_ROW, MainWindowState
from macwright.gui.geometry import Rect

_NOWHERE = Rect(0, 0, 0, 0)


def sidebar(state: MainWindowState) -> Widget:
    frame, theme, rows = state.sidebar, state.theme, []
    for number, chat in enumerate(state.ordered()):
        row = Rect(frame.x, frame.y + number * CHAT_ROW - state.sidebar_offset, frame.width, CHAT_ROW)
        if row.y >= frame.y + frame.height:
            break
        rows.append(_chat_row(state, chat, row) if row.intersection(frame).area else None)
    return Widget(
        "list",
        frame,
        state.words["chats"],
        "session_list",
        children=_recycled(state, rows),
        paint=[Box(frame, theme.side)],
        on_swipe=state.swipe_sidebar,
    )


def _chat_row(state: MainWindowState, chat: Chat, row: Rect) -> Widget:
    is_open, theme = chat is state.open, state.theme
    return Widget(
        "static_text",
        row,
        state.words.sidebar_row(chat, is_open=is_open),
        f"session_item_{chat.name}",
        paint=[
            Box(row, theme.pane if is_open else theme.side),
            Box(Rect(row.x + 12, row.y + 16, 36, 36), avatar_colour(chat.name), 4),
            Text((row.x + 58, row.y + 14), one_line(chat.name, 20), theme.ink),
            Text(
                (row.x + 58, row.y + 37),
                one_line(state.words.preview(chat, is_open=is_open), 24),
                theme.faint,
                12,
            ),
        ],
        on_click=lambda: state.later(state.look.delay, partial(state.choose, chat)),
    )


def header(state: MainWindowState, chat: Chat) -> Widget:
    frame = Rect(state.pane.x + 20, state.frame.y + 20, 300, 24)
    count = f"({chat.members})" if chat.members else ""
    labels = [
        Widget("static_text", frame, identifier=f"current_chat_{part}_label", value=text)
        for part, text in (("name", chat.name), ("count", count))
        if text and state.look.has_name_label
    ]
    paint: list[Box | Text] = [Text(frame[:2], chat.name + count, state.theme.ink, 16)]
    return Widget("static_text", frame, "", "big_title_line_h_view", chat.name + count, labels, paint)


def messages(state: MainWindowState) -> Widget:
    frame, theme, rows = state.pane, state.theme, []
    top = frame.y + min(0, frame.height - state.height + state.lift)
    for line in state.lines:
        if top >= frame.y + frame.height:
            break
        row = Rect(frame.x, top, frame.width, line.height)
        rows.append(place(line, row, theme) if row.intersection(frame).area else None)
        top += line.height
    children = _recycled(state, rows)
    if not state.look.has_sized_rows:
        real = [replace(each, frame=Rect(*each.frame[:2], 0, 0)) for each in children if each.title]
        children = [each for each in children if not each.title] + real[1::2] + real[::2]
    right, bottom = frame.edges[2:]
    overlay: list[Box | Text] = []
    if state.lift > frame.height / 2:
        pill = Rect(right - 148, bottom - 40, 125, 30)
        overlay += [
            Box(pill, theme.incoming, 15),
            Text((pill.x + 16, pill.y + 7), state.words["latest"], (7, 193, 96), 12),
        ]
    if state.clock.now() - state.scrolled_at < 0.5:
        overlay.append(Box(Rect(right - 14, frame.y + 10, 8, frame.height - 20), theme.faint, 4))
    return Widget(
        "list",
        frame,
        state.words["messages"],
        "chat_message_list",
        children=children,
        overlay=overlay,
        on_swipe=state.swipe_messages,
    )


def _recycled(state: MainWindowState, rows: list[Widget | None]) -> list[Widget]:
    placeholder = Widget("static_text", _NOWHERE, identifier="virtual_cell")
    return [row or placeholder for row in rows if row or state.look.has_placeholders]
