"""The fake WeChat as an app: its windows, their order, and the keyboard."""

from dataclasses import replace
from functools import partial

from macwright.core.clock import Clock
from macwright.demo.fake_widgets import Box, Widget
from macwright.demo.wechat.content import Appearance, Chat, Faults
from macwright.demo.wechat.controls import Controls
from macwright.demo.wechat.main_window import MainWindowLists, header
from macwright.demo.wechat.side_windows import Contacts, Moments
from macwright.demo.wechat.state import MainWindowState
from macwright.gui.geometry import Rect
from macwright.gui.keys import Chord


class FakeWeChat:
    """WeChat as a `FakeApp`, for `FakePlatform` to run."""

    name = "WeChat"
    bundle_id = "com.tencent.xinWeChat"

    def __init__(
        self,
        chats: list[Chat],
        clock: Clock,
        appearance: Appearance | None = None,
        faults: Faults | None = None,
    ) -> None:
        self.is_running = True
        self.is_in_front = False
        self.state = MainWindowState(chats, clock, appearance or Appearance(), faults or Faults())
        self.controls = Controls(self.state)
        self.contacts = Contacts(self.controls)
        self.moments = Moments(self.controls)
        self._lists = MainWindowLists(self.state)
        self.controls.open_window(self._main_window)

    def before_request(self, event: str) -> None:
        self.state.run_due()

    def windows(self) -> dict[int, Widget]:
        if not self.is_running:
            return {}
        roots = {number: build() for number, build in reversed(self.controls.windows.items())}
        if self.state.faults.has_empty_tree:
            return {number: self._without_tree(root) for number, root in roots.items()}
        return roots

    def key_window(self) -> int | None:
        return self.controls.key_window

    def bring_forward(self, window_id: int | None) -> None:
        self.is_in_front = True
        if window_id is not None:
            self.controls.raise_window(window_id)

    def menu_bar(self) -> Widget:
        words = self.state.words
        frame = Rect(0, 0, 60, 24)
        item = Widget("menu_item", frame, words["moments"], actions={"press": self.moments.toggle})
        menu = Widget("menu_item", frame, words["window"], children=[Widget("menu", frame, children=[item])])
        return Widget("menu_bar", frame, children=[menu])

    def key(self, chord: Chord) -> None:
        self.controls.key(chord)

    def insert(self, text: str) -> None:
        self.controls.insert(text)

    def input_field(self, chat: Chat, frame: Rect, name: str) -> Widget:
        """The field that holds a chat's draft."""

        def on_return(has_command: bool) -> None:
            if has_command == self.state.appearance.sends_with_command:
                self.state.schedule(self.state.faults.return_delay, partial(self.state.submit, chat))
            else:
                chat.draft += "\n"

        set_draft = partial(setattr, chat, "draft")
        field = self.controls.field(name, frame, chat.name, chat.draft, set_draft, on_return)
        field.identifier = "chat_input_field"
        return field

    def _main_window(self) -> Widget:
        state = self.state
        controls = self.controls
        x, y, _, _ = state.frame
        if state.faults.is_logged_out:
            button = controls.button(Rect(x + 50, y + 280, 180, 36), "log_in", lambda: None)
            return controls.window(Rect(x, y, 280, 380), state.words["app"], [button])
        tab_frame = Rect(x + 2, y + 120, 56, 36)
        if state.appearance.has_moments_button:
            tab = controls.button(tab_frame, "moments", self.moments.toggle)
        else:
            tab = controls.button(tab_frame, "discover", lambda: None)
        children = [tab, self.contacts.search_box(Rect(x + 72, y + 18, 216, 26)), self._lists.sidebar()]
        if state.open:
            children += self._open_chat(state.open)
        content = Widget("group", state.frame, children=children)
        return controls.window(state.frame, state.words["app"], [content])

    def _open_chat(self, chat: Chat) -> list[Widget]:
        state = self.state
        bottom = state.frame.y + state.frame.height
        field = Rect(state.message_area.x + 10, bottom - 130, state.message_area.width - 20, 80)
        send = Rect(field.x + field.width - 80, bottom - 42, 80, 30)
        return [
            header(state, chat),
            self._lists.messages(),
            self.input_field(chat, field, "input"),
            self.controls.button(send, "send", partial(state.submit, chat)),
        ]

    def _without_tree(self, root: Widget) -> Widget:
        """A window with the same pixels, and only the title bar's buttons in its tree."""
        paint = [shape for _, widget in root.walk() for shape in widget.paint]
        buttons = [child for child in root.children if child.role == "title_bar_button"]
        return replace(root, children=buttons, paint=[Box(root.frame, self.state.theme.background), *paint])
