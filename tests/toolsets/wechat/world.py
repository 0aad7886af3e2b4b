"""A stand-in WeChat on simulated time, seeded conversations for it, and ways for it to misbehave."""

import random
from datetime import UTC, datetime, timedelta

from macwright.app import App, settings_model
from macwright.core.folders import Folders
from macwright.demo.fake_desktop import FakePlatform, SimulatedClock
from macwright.demo.wechat.app import FakeWeChat
from macwright.demo.wechat.content import ME, Appearance, Chat, Faults, Message
from macwright.environment import Environment
from macwright.macos.process import SystemProcessRunner

PHRASES = [
    *["ok"] * 8,
    *("12:30", "Yesterday 09:15", "Image", "好的", "收到，谢谢", "👍", "Note: bring cash", "[3] apples"),
    "See you at the station\nPlatform 4",
    "That was a long day, and I still have to write the report before they ask for it again. " * 3,
    "明天下午三点在公司楼下的咖啡馆见面，记得带上合同和身份证复印件。" * 2,
    "line\n" * 30 + "the end of a message that is taller than the window",
]


class WatchedClock(SimulatedClock):
    is_thrifty = False
    """Looks less often once a wait is long, which saves tests time. Trials count every look, so not them."""

    def sleep(self, seconds, call):
        self.last_call = call
        super().sleep(seconds, call)

    def until(self, condition, seconds, call):
        if not self.is_thrifty:
            return super().until(condition, seconds, call)
        deadline = self.now() + seconds
        value = super().until(condition, min(seconds, 1.5), call)
        while not value and self.now() < deadline:
            self.sleep(min(0.5, deadline - self.now() + 0.001), call)
            value = condition()
        return value


class World:
    def __init__(self, chats, look=None, faults=None, scale=1):
        self.clock = WatchedClock()
        self.app = FakeWeChat(chats, self.clock, look, faults)
        self.desktop = FakePlatform(self.app, self.clock, scale)
        self.state = self.app.state

    def serve(self, home, **settings):
        return serve(self.desktop, self.clock, home, **settings)

    @property
    def sent(self):
        return [(chat.name, text) for chat, text in self.state.sent]

    def once(self, is_due, happen):
        def mischief(event):
            return bool(is_due(event)) and (happen() or True)

        self.app.mischief.append(mischief)

    def reorder_at_click(self, chat):
        """A message moves that chat to the top in the last instant before a click lands."""
        self.once(lambda event: event == "click", lambda: self.bump(chat))

    def bump(self, chat):
        self.state.receive(chat, chat.name, "news")

    def when_written(self, chat, text, happen, after=0):
        """That many requests after the text has reached the chat's field, and before Return."""
        asked = []

        def is_due(event):
            asked.extend([event] * (chat.draft == text and event != "key"))
            return len(asked) > after and event != "key"

        self.once(is_due, happen)


def serve(desktop, clock, home, **settings):
    usual = {"toolsets": "wechat", "outward": "allow", "desktop_click_ms": 0}
    folders = Folders.under(home / "macwright")
    return App(
        Environment(
            settings_model()(**usual | settings), folders, SystemProcessRunner(), home, desktop, clock
        )
    )


def chat(name, *texts, minutes_ago=60, **facts):
    """A text that starts with `>` is the user's own."""
    start = datetime.now(UTC) - timedelta(minutes=minutes_ago)
    messages = [
        Message(start + timedelta(seconds=at), ME if text.startswith(">") else name, text.removeprefix(">"))
        for at, text in enumerate(texts)
    ]
    return Chat(name, messages, **facts)


def conversation(rng: random.Random, name, count):
    speakers = [ME, *(["Ann", "Bob", "陈静", "Dmitri"] if rng.random() < 0.5 else [name])]
    at, messages = datetime.now(UTC) - timedelta(minutes=rng.randint(2, 3000)), []
    while len(messages) < count:
        speaker, luck = rng.choice(speakers), rng.random()
        if luck < 0.03:
            burst = [Message(at, speaker, "ok") for _ in range(rng.randint(6, 25))]
        elif luck < 0.13:
            size, colour = (rng.randint(80, 260), rng.randint(80, 320)), tuple(rng.sample(range(40, 220), 3))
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
    return Chat(name, messages[::-1], members=5 * (len(speakers) > 2))


def random_look(rng):
    return Appearance(
        language=rng.choice(["en", "zh-Hans", "zh-Hant"]),
        dark=rng.random() < 0.5,
        size=(rng.randint(700, 1200), rng.randint(640, 960)),
        points_a_unit=rng.uniform(0.9, 2.2),
        delay=rng.uniform(0.02, 0.3),
        load_delay=rng.uniform(0.1, 1.2),
        page=rng.randint(15, 50),
        has_name_label=rng.random() < 0.5,
        has_placeholders=rng.random() < 0.75,
        has_sized_rows=rng.random() < 0.85,
        sends_with_command=rng.random() < 0.15,
    )


def random_faults(rng, look):
    return Faults(
        ignores_set_value=rng.random() < 0.25,
        # Without placeholders, nothing could tell how far a jump went through equal rows.
        jumps=look.has_placeholders and rng.random() < 0.1,
        merges_swipes=rng.choice([0, 0, 0.3]),
    )
