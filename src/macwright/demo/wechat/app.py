"""The stand-in as an app: its windows, their order, and the keyboard."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from macwright.core.clock import Clock
from macwright.demo.fake_widgets import Box, Widget
from macwright.demo.wechat import main_window
from macwright.demo.wechat.content import Appearance, Chat, Faults
from macwright.demo.wechat.controls import Controls
from macwright.demo.wechat.side_windows import Contacts, Moments
from macwright.demo.wechat.state import MainWindowState
from macwright.gui.geometry import Rect


class FakeWeChat:
    name = "WeChat"
    bundle_id = "com.tencent.xinWeChat"

    def __init__(
        self, chats: list[Chat], clock: Clock, look: Appearance | None = None, faults: Faults | None = None
    ) -> None:
        self.is_running, self.is_in_front = True, False
        self.state = MainWindowState(chats, clock, look or Appearance(), faults or Faults())
        self.controls = Controls(self.state)
        self.contacts, self.moments = Contacts(self.controls), Moments(self.controls)
        self.main = self.controls.open_window(self._main_window)
        self.mischief: list[Callable[[str], bool]] = []
        """Each is told of every request until it returns True."""

    def catch_up(self, event: str) -> None:
        self.state.run_due()
        self.mischief = [each for each in self.mischief if not each(event)]

    def windows(self) -> dict[int, Widget]:
        built = {
            number: build() for number, build in reversed(self.controls.windows.items()) if self.is_running
        }
        return {
            number: self._bare(root) if self.state.faults.has_empty_tree else root
            for number, root in built.items()
        }

    def key_window(self) -> int | None:
        return self.controls.key_window

    def bring_forward(self, window_id: int | None) -> None:
        self.is_in_front = True
        if window_id is not None:
            self.controls.raise_window(window_id)

    def menu_bar(self) -> Widget:
        words, frame = self.state.words, Rect(0, 0, 60, 24)
        item = Widget("menu_item", frame, words["moments"], actions={"press": self.moments.toggle})
        menu = Widget("menu_item", frame, words["window"], children=[Widget("menu", frame, children=[item])])
        return Widget("menu_bar", frame, children=[menu])

    def key(self, key: str, modifiers: Sequence[str]) -> None:
        self.controls.key(key, modifiers)

    def insert(self, text: str) -> None:
        self.controls.insert(text)

    def detach(self, chat: Chat) -> None:
        """Give a chat a window of its own, which takes the keyboard."""
        frame = Rect(self.state.frame.x + self.state.frame.width + 20, 100, 400, 300)
        self.controls.open_window(
            lambda: self.controls.window(frame, chat.name, [self._input(chat, frame.padded(-20), "detached")])
        )
        self.controls.focus("detached")

    def _main_window(self) -> Widget:
        state, controls, (x, y, _, height) = self.state, self.controls, self.state.frame
        if state.faults.is_logged_out:
            button = controls.button(Rect(x + 50, y + 280, 180, 36), "log_in", lambda: None)
            return controls.window(Rect(x, y, 280, 380), state.words["app"], [button])
        tab = Rect(x + 2, y + 120, 56, 36)
        children = [
            controls.button(tab, "moments", self.moments.toggle)
            if state.look.has_moments_button
            else controls.button(tab, "discover", lambda: None),
            self.contacts.search_box(Rect(x + 72, y + 18, 216, 26)),
            main_window.sidebar(state),
        ]
        if chat := state.open:
            field = Rect(state.pane.x + 10, y + height - 130, state.pane.width - 20, 80)
            send = Rect(field.x + field.width - 80, y + height - 42, 80, 30)
            children += [
                main_window.header(state, chat),
                main_window.messages(state),
                self._input(chat, field, "input"),
                controls.button(send, "send", partial(state.submit, chat)),
            ]
        return controls.window(
            state.frame, state.words["app"], [Widget("group", state.frame, children=children)]
        )

    def _input(self, chat: Chat, frame: Rect, name: str) -> Widget:
        def on_return(has_command: bool) -> None:
            if has_command == self.state.look.sends_with_command:
                self.state.later(self.state.faults.return_delay, partial(self.state.submit, chat))
            else:
                chat.draft += "\n"

        field = self.controls.field(
            name, frame, chat.name, chat.draft, partial(setattr, chat, "draft"), on_return
        )
        return replace(field, identifier="chat_input_field")

    def _bare(self, root: Widget) -> Widget:
        """The same pixels, and only the title bar's buttons in the tree."""
        paint = [shape for _, widget in root.walk() for shape in widget.paint]
        buttons = [child for child in root.children if child.subrole]
        return replace(root, children=buttons, paint=[Box(root.frame, self.state.theme.pane), *paint])
