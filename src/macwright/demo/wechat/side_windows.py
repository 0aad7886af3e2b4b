"""The stand-in's windows for adding a contact, and for Moments."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from macwright.demo.fake_widgets import Widget
from macwright.demo.wechat.controls import Controls
from macwright.gui.geometry import Rect


@dataclass
class FriendRequest:
    wechat_id: str
    greeting: str = "Hi, it's me"
    remark: str = ""
    privacy: str = "all"
    hide_my_posts: bool = False
    hide_their_posts: bool = False


class _Windows:
    def __init__(self, controls: Controls) -> None:
        self._controls, self._state, self._words = controls, controls.state, controls.state.words
        self._open: dict[str, int] = {}

    def _show(self, name: str, build: Callable[[], Widget], *, takes_keyboard: bool = True) -> None:
        def show() -> None:
            self._close(name)
            self._open[name] = self._controls.open_window(build, takes_keyboard=takes_keyboard)

        self._state.later(4 * self._state.look.delay, show)

    def _close(self, name: str) -> None:
        self._controls.close_window(self._open.pop(name, None))


class Contacts(_Windows):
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
        frame, controls = Rect(0, 150, 330, 400), self._controls
        show_form = partial(self._show, "form", partial(self._form, FriendRequest(wechat_id)))
        add_at_once = partial(self.requests.append, FriendRequest(wechat_id))
        on_click = add_at_once if self._state.faults.adds_without_asking else show_form
        add = replace(
            controls.button(Rect(90, 450, 150, 32), "add", on_click), identifier="add_friend_button"
        )
        content = (
            add
            if wechat_id in self.accounts
            else controls.label(Rect(60, 300, 220, 20), self._words["nobody"])
        )
        return controls.window(frame, self._words["profile"], [content], partial(self._close, "profile"))

    def _form(self, request: FriendRequest) -> Widget:
        def send() -> None:
            self.requests.append(request)
            self._state.later(self._state.look.delay, close)

        controls, words, close = self._controls, self._words, partial(self._close, "form")
        setter = partial(partial, setattr, request)
        remark = controls.field(
            "remark", Rect(60, 250, 300, 28), words["remark"], request.remark, setter("remark")
        )
        parts = {
            "greeting": [
                controls.field(
                    "greeting", Rect(60, 160, 300, 70), words["request"], request.greeting, setter("greeting")
                )
            ],
            "remark": [replace(remark, role="text_field")],
            "buttons": [
                controls.button(Rect(80, 540, 100, 32), "ok", send),
                controls.button(Rect(220, 540, 100, 32), "cancel", close),
            ],
        }
        for top, option in ((310, "all"), (345, "chats_only")):
            choose = controls.button(Rect(60, top, 18, 18), "", partial(setter("privacy"), option))
            choose = replace(choose, on_click=None) if option in self._state.faults.dead_controls else choose
            parts[option] = [choose, controls.label(Rect(90, top, 260, 20), words[option])]
        for top, name in ((400, "hide_my_posts"), (440, "hide_their_posts")) * (request.privacy == "all"):
            is_on = getattr(request, name)
            box = controls.button(Rect(60, top, 200, 28), name, partial(setter(name), not is_on))
            parts[name] = [replace(box, role="check_box", checked=is_on)]
        shown = [
            each
            for name, part in parts.items()
            if name not in self._state.faults.lacks_controls
            for each in part
        ]
        return controls.window(Rect(30, 120, 360, 480), words["request"], shown, close)


class Moments(_Windows):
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
            on_long_press=partial(self._show, "sheet", self._sheet),
        )
        rows = [
            controls.label(Rect(120, 170 + 60 * at, 400, 50), text)
            for at, text in enumerate(self.posts[::-1][:6])
        ]
        feed = Widget("list", Rect(100, 160, 450, 440), identifier="sns_list", children=rows)
        children = [controls.button(Rect(400, 110, 60, 30), "refresh", lambda: None), post, feed]
        children += [self._sheet()] if "sheet" in self._open else []
        return controls.window(Rect(100, 100, 450, 500), self._words["moments"], children, self.toggle)

    def _sheet(self) -> Widget:
        def close(*, posts: bool) -> None:
            if posts and not self._state.faults.drops_sends:
                self._state.later(10 * self._state.look.delay, partial(self.posts.append, self.text))
            self.text = ""
            self._close("sheet")

        controls = self._controls
        children = [
            controls.field("moment", Rect(160, 170, 330, 180), "", self.text, partial(setattr, self, "text")),
            controls.button(Rect(220, 380, 90, 30), "post", partial(close, posts=True)),
            controls.button(Rect(340, 380, 90, 30), "cancel", partial(close, posts=False)),
        ]
        return replace(controls.window(Rect(140, 150, 370, 280), "", []), role="dialog", children=children)
