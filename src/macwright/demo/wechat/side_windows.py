"""The fake WeChat's windows for adding a contact, and for Moments."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from macwright.demo.fake_widgets import Widget
from macwright.demo.wechat.controls import Controls
from macwright.gui.geometry import Rect


@dataclass
class FriendRequest:
    """What the request form holds."""

    wechat_id: str
    greeting: str = "Hi, it's me"
    remark: str = ""
    privacy: str = "all"
    hide_my_posts: bool = False
    hide_their_posts: bool = False


class _Windows:
    """A family of named windows, each of which opens after a delay."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._state = controls.state
        self._words = controls.state.words
        self._open: dict[str, int] = {}

    def _show(self, name: str, build: Callable[[], Widget], *, takes_keyboard: bool = True) -> None:
        def show() -> None:
            self._close(name)
            self._open[name] = self._controls.open_window(build, takes_keyboard=takes_keyboard)

        self._state.schedule(4 * self._state.appearance.delay, show)

    def _close(self, name: str) -> None:
        self._controls.close_window(self._open.pop(name, None))


class Contacts(_Windows):
    """The way to a friend request: the search box, its results, a profile, and the request form."""

    def __init__(self, controls: Controls) -> None:
        super().__init__(controls)
        self.accounts = {"mei_lin88"}
        self.requests: list[FriendRequest] = []
        self.search = ""

    def search_box(self, frame: Rect) -> Widget:
        def search(text: str) -> None:
            self.search = text
            if text:
                self._show("results", partial(self._results, frame, text), takes_keyboard=False)
            else:
                self._close("results")

        return self._controls.field("search", frame, self._words["search"], self.search, search)

    def _results(self, box: Rect, text: str) -> Widget:
        def look_up() -> None:
            self._close("results")
            self._show("profile", partial(self._profile, text))

        frame = Rect(box.x, box.y + 30, 320, 100)
        row = self._controls.label(
            Rect(frame.x + 10, frame.y + 50, 300, 40), self._words["search_id"].format(text)
        )
        results = Widget("list", frame, identifier="search_list", children=[replace(row, on_click=look_up)])
        return self._controls.window(frame, "", [results])

    def _profile(self, wechat_id: str) -> Widget:
        def add() -> None:
            request = FriendRequest(wechat_id)
            if self._state.faults.adds_without_asking:
                self.requests.append(request)
            else:
                self._show("form", partial(self._form, request))

        controls = self._controls
        if wechat_id in self.accounts:
            content = controls.button(Rect(90, 450, 150, 32), "add", add)
            content.identifier = "add_friend_button"
        else:
            content = controls.label(Rect(60, 300, 220, 20), self._words["nobody"])
        close = partial(self._close, "profile")
        return controls.window(Rect(0, 150, 330, 400), self._words["profile"], [content], close)

    def _form(self, request: FriendRequest) -> Widget:
        def close() -> None:
            self._close("form")

        def send() -> None:
            self.requests.append(request)
            self._state.schedule(self._state.appearance.delay, close)

        controls = self._controls
        greeting = self._field(request, "greeting", Rect(60, 160, 300, 70), self._words["request"])
        remark = self._field(request, "remark", Rect(60, 250, 300, 28), self._words["remark"])
        parts = {
            "greeting": [greeting],
            "remark": [replace(remark, role="text_field")],
            "buttons": [
                controls.button(Rect(80, 540, 100, 32), "ok", send),
                controls.button(Rect(220, 540, 100, 32), "cancel", close),
            ],
            "all": self._privacy_option(request, "all", top=310),
            "chats_only": self._privacy_option(request, "chats_only", top=345),
        }
        if request.privacy == "all":
            parts["hide_my_posts"] = [self._check_box(request, "hide_my_posts", top=400)]
            parts["hide_their_posts"] = [self._check_box(request, "hide_their_posts", top=440)]
        children = []
        for name, widgets in parts.items():
            if name not in self._state.faults.lacks_controls:
                children += widgets
        return controls.window(Rect(30, 120, 360, 480), self._words["request"], children, close)

    def _field(self, request: FriendRequest, name: str, frame: Rect, title: str) -> Widget:
        set_text = partial(setattr, request, name)
        return self._controls.field(name, frame, title, getattr(request, name), set_text)

    def _privacy_option(self, request: FriendRequest, option: str, top: int) -> list[Widget]:
        """A button with no name or state, and its label beside it."""
        choose = partial(setattr, request, "privacy", option)
        button = self._controls.button(Rect(60, top, 18, 18), "", choose)
        if option in self._state.faults.dead_controls:
            button.on_click = None
        return [button, self._controls.label(Rect(90, top, 260, 20), self._words[option])]

    def _check_box(self, request: FriendRequest, name: str, top: int) -> Widget:
        is_checked = getattr(request, name)
        toggle = partial(setattr, request, name, not is_checked)
        button = self._controls.button(Rect(60, top, 200, 28), name, toggle)
        return replace(button, role="check_box", checked=is_checked)


class Moments(_Windows):
    """The Moments window, and the editor that a long press on its button opens."""

    def __init__(self, controls: Controls) -> None:
        super().__init__(controls)
        self.posts: list[str] = []
        self.text = ""

    def toggle(self) -> None:
        if "moments" in self._open:
            self._close("moments")
        else:
            self._show("moments", self._window)

    def _window(self) -> Widget:
        controls = self._controls
        post = replace(
            controls.button(Rect(470, 110, 60, 30), "post", lambda: None),
            on_long_press=partial(self._show, "editor", self._editor),
        )
        rows = [
            controls.label(Rect(120, 170 + 60 * at, 400, 50), text)
            for at, text in enumerate(self.posts[::-1][:6])
        ]
        feed = Widget("list", Rect(100, 160, 450, 440), identifier="sns_list", children=rows)
        children = [controls.button(Rect(400, 110, 60, 30), "refresh", lambda: None), post, feed]
        if "editor" in self._open:
            children.append(self._editor())
        return controls.window(Rect(100, 100, 450, 500), self._words["moments"], children, self.toggle)

    def _editor(self) -> Widget:
        def close(*, posts: bool) -> None:
            if posts and not self._state.faults.drops_sends:
                self._state.schedule(10 * self._state.appearance.delay, partial(self.posts.append, self.text))
            self.text = ""
            self._close("editor")

        controls = self._controls
        children = [
            controls.field("moment", Rect(160, 170, 330, 180), "", self.text, partial(setattr, self, "text")),
            controls.button(Rect(220, 380, 90, 30), "post", partial(close, posts=True)),
            controls.button(Rect(340, 380, 90, 30), "cancel", partial(close, posts=False)),
        ]
        return replace(controls.window(Rect(140, 150, 370, 280), "", []), role="dialog", children=children)
