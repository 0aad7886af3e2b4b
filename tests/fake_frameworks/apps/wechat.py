"""A small WeChat 4, with the identifiers that BiboyQG/WeChat-MCP and other Mac programs use.

Its purpose is the raw attributes. WeChat's timing and its other windows are in the fake under demo/.
"""

from tests.fake_frameworks.apps.controls import TextField, button, label
from tests.fake_frameworks.apps.menus import Menu, MenuItem, standard_menu_bar
from tests.fake_frameworks.apps.panels import open_sheet
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import Element
from tests.fake_frameworks.model.geometry import Box

_ROW_POINTS = 60
_AVATAR_POINTS = 36
_AVATAR_MARGIN = 20
_POINTS_PER_UNIT = 1.5


class WeChat(App):
    """`chats` has a list of (sender, text) for each name, in which the sender is "me" or "them"."""

    def __init__(self, mac, chats, *, rows_have_size=True):
        super().__init__(mac, "WeChat", "com.tencent.xinWeChat")
        self.moments = _Moments(self)
        standard_menu_bar(self, Window=Menu(MenuItem("Moments", self.moments.open)))
        self.chats = chats
        self._open_name = None
        sidebar = Element("AXList", (0, 28, 160, 372), AXIdentifier="session_list", AXTitle="Chats")
        for index, name in enumerate(chats):
            sidebar.add(self._sidebar_row(name, index))
        self.messages = _MessageList((160, 70, 400, 270), rows_have_size)
        self.input = TextField(
            (160, 340, 400, 60), role="AXTextArea", on_return=self._send, AXIdentifier="chat_input_field"
        )
        self._header = label(
            lambda: self._open_name, (170, 36, 200, 24), AXIdentifier="big_title_line_h_view"
        )
        self._pane = Element("AXGroup", (160, 28, 400, 372))
        self.open_window("WeChat", (100, 100, 560, 400), sidebar, self._pane).colour = (250, 250, 250)

    def _sidebar_row(self, name, index):
        frame = (0, 28 + _ROW_POINTS * index, 160, _ROW_POINTS)
        row = Element("AXStaticText", frame, AXIdentifier=f"session_item_{name}")
        row.attributes["AXTitle"] = lambda: f"{name}\n{self.chats[name][-1][1]}\n09:30\n"
        row.actions["AXPress"] = lambda: None  # WeChat ignores it.
        row.on_click = lambda: self._open(name)
        return row

    def _open(self, name):
        if self._open_name is None:
            self._pane.add(self._header, self.messages, self.input)
        self._open_name = name
        self.messages.show(self.chats[name])

    def _send(self):
        self.chats[self._open_name].append(("me", self.input.stored))
        self.input.write("AXValue", "")
        self.messages.show(self.chats[self._open_name])


class _Moments:
    """The Moments window. A long press on its Post button opens the editor for text, which is a sheet."""

    def __init__(self, app):
        self._app = app
        self._window = None
        self._feed = Element("AXList", (0, 70, 400, 330), AXIdentifier="sns_list")
        self.posts = []
        self.editor = TextField((10, 10, 280, 120), role="AXTextArea")

    def open(self):
        post = _button("Post", (330, 34, 60, 24), lambda: None)
        post.on_long_press = self._open_editor
        refresh = _button("Refresh", (260, 34, 60, 24), lambda: None)
        self._window = self._app.open_window("Moments", (300, 150, 400, 400), refresh, post, self._feed)

    def _open_editor(self):
        open_sheet(self._window, (300, 200), self.editor, _button("Post", (110, 160, 80, 24), self._post))

    def _post(self):
        frame = (0, 70 + _ROW_POINTS * len(self.posts), 400, _ROW_POINTS)
        self.posts.append(self.editor.stored)
        self._feed.add(Element("AXStaticText", frame, AXTitle=f"Me {self.editor.stored} Just now"))
        self.editor.window.close()


def _button(title, frame, on_click):
    """WeChat ignores a press through accessibility."""
    made = button(title, frame)
    made.on_click = on_click
    return made


class _MessageList(Element):
    """Its children are a placeholder for each row above the viewport, and then the rows that show."""

    is_scroll_view = True

    def __init__(self, frame, rows_have_size):
        super().__init__("AXList", frame, AXIdentifier="chat_message_list", AXTitle="Messages")
        self._rows_have_size = rows_have_size
        self._messages = []
        self._placeholders = []
        self._top = 0

    def show(self, messages):
        self._messages = messages
        self.scroll(_ROW_POINTS * len(messages))

    def scroll(self, points):
        hidden = max(0, _ROW_POINTS * len(self._messages) - self.frame.height)
        self._top = max(0, min(self._top + _POINTS_PER_UNIT * points, hidden))
        first = int(self._top // _ROW_POINTS)
        last = min(len(self._messages), int(-(-(self._top + self.frame.height) // _ROW_POINTS)))
        while len(self._placeholders) < first:
            self._placeholders.append(
                Element("AXStaticText", (0, 0, 0, 0), AXIdentifier="virtual_cell", AXTitle="")
            )
        rows = [self._row(index) for index in range(first, last)]
        if not self._rows_have_size:  # One account's rows have only a position, and come out of order.
            rows.reverse()
        for child in self.children:
            child.parent = None
        self.children = []
        self.add(*self._placeholders[:first], *rows)
        return True

    def _row(self, index):
        sender, text = self._messages[index]
        area = Box(
            self.frame.x, self.frame.y + _ROW_POINTS * index - self._top, self.frame.width, _ROW_POINTS
        )
        frame = area if self._rows_have_size else Box(area.x, area.y, 0, 0)
        return _Bubble(frame, area, sender, AXIdentifier="chat_bubble_item_view", AXTitle=text)

    def drawn_children(self):
        return [child for child in self.children if isinstance(child, _Bubble)]


class _Bubble(Element):
    """A message has no children, and only the side on which its avatar is drawn tells who sent it."""

    def __init__(self, frame, area, sender, **attributes):
        super().__init__("AXStaticText", frame, **attributes)
        if sender == "me":
            avatar_x = area.x + area.width - _AVATAR_MARGIN - _AVATAR_POINTS
            bubble_x = avatar_x - 14 - 120
        else:
            avatar_x = area.x + _AVATAR_MARGIN
            bubble_x = avatar_x + _AVATAR_POINTS + 14
        avatar = Element("AXImage", (avatar_x, area.y + 6, _AVATAR_POINTS, _AVATAR_POINTS))
        avatar.fill = "#557799"
        bubble = Element(
            "AXStaticText", (bubble_x, area.y + 6, 120, _AVATAR_POINTS), AXTitle=attributes["AXTitle"]
        )
        bubble.fill = "#9df29f" if sender == "me" else "#eeeef0"
        self._parts = [avatar, bubble]
        avatar.parent = self
        bubble.parent = self

    def drawn_children(self):
        return self._parts
