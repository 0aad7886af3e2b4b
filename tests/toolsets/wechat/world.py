"""A fake WeChat on simulated time, seeded conversations for it, and ways for it to misbehave."""

import random
from datetime import UTC, datetime, timedelta

from macwright.app import App, settings_model
from macwright.core.clock import Clock
from macwright.core.folders import Folders
from macwright.demo.fake_desktop import FakePlatform
from macwright.demo.wechat.app import FakeWeChat
from macwright.demo.wechat.content import ME, Appearance, Chat, Faults, Message
from macwright.environment import Environment
from macwright.gui.geometry import Rect
from macwright.macos.process import SystemProcessRunner

PHRASES = [
    *["ok"] * 8,
    *("12:30", "Yesterday 09:15", "Image", "好的", "收到，谢谢", "👍", "Note: bring cash", "[3] apples"),
    "See you at the station\nPlatform 4",
    "That was a long day, and I still have to write the report before they ask for it again. " * 3,
    "明天下午三点在公司楼下的咖啡馆见面，记得带上合同和身份证复印件。" * 2,
    "line\n" * 30 + "the end of a message that is taller than the window",
]
_FULL_RATE_SECONDS = 1.5
_SPARING_POLL_SECONDS = 0.5


class SimulatedClock(Clock):
    """A clock on which time passes only by waiting, so that a test of delays takes none."""

    def __init__(self):
        self._seconds = 0.0
        self.last_call = None
        """The call that last waited, for a test to cancel."""
        self.polls_sparingly = False
        """Poll less often once a wait is long, which saves time. Trials count every poll, so they do not."""

    def now(self):
        return self._seconds

    def sleep(self, seconds, call):
        self.last_call = call
        self._seconds += seconds
        call.check()

    def until(self, condition, seconds, call):
        if not self.polls_sparingly:
            return super().until(condition, seconds, call)
        deadline = self.now() + seconds
        value = super().until(condition, min(seconds, _FULL_RATE_SECONDS), call)
        while not value and self.now() < deadline:
            self.sleep(min(_SPARING_POLL_SECONDS, deadline - self.now() + 0.001), call)
            value = condition()
        return value


class ScriptedWeChat(FakeWeChat):
    """A fake WeChat in which a test can make something happen just before any request."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.hooks = []
        """Each is called with the name of every request, until it returns True."""

    def before_request(self, event):
        super().before_request(event)
        self.hooks = [hook for hook in self.hooks if not hook(event)]

    def detach(self, chat):
        """Give a chat a window of its own, which takes the keyboard."""
        frame = Rect(self.state.frame.x + self.state.frame.width + 20, 100, 400, 300)

        def build():
            field = self.input_field(chat, frame.padded(-20), "detached")
            return self.controls.window(frame, chat.name, [field])

        self.controls.open_window(build)
        self.controls.focus("detached")


class World:
    """A fake Mac that runs a fake WeChat on simulated time."""

    def __init__(self, chats, appearance=None, faults=None, scale=1):
        self.clock = SimulatedClock()
        self.app = ScriptedWeChat(chats, self.clock, appearance, faults)
        self.desktop = FakePlatform(self.app, self.clock, scale)
        self.state = self.app.state

    def serve(self, home, **settings):
        return serve(self.desktop, self.clock, home, **settings)

    @property
    def sent(self):
        return [(chat.name, text) for chat, text in self.state.sent]

    def once(self, is_due, action):
        """Run the action just before the first request whose name `is_due` accepts."""

        def hook(event):
            if not is_due(event):
                return False
            action()
            return True

        self.app.hooks.append(hook)

    def reorder_at_click(self, chat):
        """Make a message move that chat to the top in the last instant before a click lands."""
        self.once(lambda event: event == "click", lambda: self.bump(chat))

    def bump(self, chat):
        """Move a chat to the top of the sidebar, by a new message."""
        self.state.receive(chat, chat.name, "news")

    def when_written(self, chat, text, action, after=0):
        """Run the action that many requests after the text has reached the chat's field, but not at a key."""
        requests = 0

        def is_due(event):
            nonlocal requests
            if event == "key":
                return False
            if chat.draft == text:
                requests += 1
            return requests > after

        self.once(is_due, action)


def serve(desktop, clock, home, **settings):
    defaults = {"toolsets": "wechat", "outward": "allow", "desktop_click_ms": 0}
    folders = Folders.under(home / "macwright")
    return App(
        Environment(
            settings_model()(**defaults | settings), folders, SystemProcessRunner(), home, desktop, clock
        )
    )


def chat(name, *texts, minutes_ago=60, **fields):
    """A chat with these messages. A text that starts with `>` is the user's own."""
    start = datetime.now(UTC) - timedelta(minutes=minutes_ago)
    messages = [
        Message(start + timedelta(seconds=at), ME if text.startswith(">") else name, text.removeprefix(">"))
        for at, text in enumerate(texts)
    ]
    return Chat(name, messages, **fields)


def conversation(rng: random.Random, name, count):
    """A random chat with at least `count` messages, full of repeats and media."""
    speakers = [ME, *(["Ann", "Bob", "陈静", "Dmitri"] if rng.random() < 0.5 else [name])]
    at = datetime.now(UTC) - timedelta(minutes=rng.randint(2, 3000))
    messages = []
    while len(messages) < count:
        speaker = rng.choice(speakers)
        luck = rng.random()
        if luck < 0.03:
            burst = [Message(at, speaker, "ok") for _ in range(rng.randint(6, 25))]
        elif luck < 0.13:
            size = (rng.randint(80, 260), rng.randint(80, 320))
            colour = tuple(rng.sample(range(40, 220), 3))
            burst = [Message(at, speaker, "", rng.choice(["image", "sticker"]), size, colour)]
        elif luck < 0.2:
            others = [
                (speaker, "6", "voice"),
                (speaker, "plan.pdf", "file"),
                (None, '"Ann" recalled a message'),
            ]
            burst = [Message(at, *rng.choice(others))]
        else:
            burst = [Message(at, speaker, rng.choice(PHRASES))]
        messages += burst
        at -= timedelta(seconds=rng.choice([20, 20, 20, 20, 90, 3000, 200_000]))
    return Chat(name, messages[::-1], members=5 if len(speakers) > 2 else 0)


def random_appearance(rng):
    return Appearance(
        language=rng.choice(["en", "zh-Hans", "zh-Hant"]),
        dark=rng.random() < 0.5,
        size=(rng.randint(700, 1200), rng.randint(640, 960)),
        points_per_unit=rng.uniform(0.9, 2.2),
        delay=rng.uniform(0.02, 0.3),
        load_delay=rng.uniform(0.1, 1.2),
        page=rng.randint(15, 50),
        has_name_label=rng.random() < 0.5,
        has_placeholders=rng.random() < 0.75,
        has_sized_rows=rng.random() < 0.85,
        sends_with_command=rng.random() < 0.15,
    )


def random_faults(rng, appearance):
    return Faults(
        ignores_set_value=rng.random() < 0.25,
        # Without placeholders, nothing could tell how far a jump went through equal rows.
        jumps=appearance.has_placeholders and rng.random() < 0.1,
        merges_swipes=rng.choice([0, 0, 0.3]),
    )
