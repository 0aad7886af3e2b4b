"""The invented chats of `--demo`."""

from datetime import UTC, datetime, timedelta

from macwright.core.clock import Clock
from macwright.demo.fake_desktop import FakePlatform
from macwright.demo.wechat.app import FakeWeChat
from macwright.demo.wechat.content import ME, Chat, Message


def sample_desktop() -> FakePlatform:
    """A fake Mac that runs a fake WeChat, with one chat open."""
    now = datetime.now(UTC)
    clock = Clock()

    def burst(minutes_ago: int, *lines: tuple[str | None, str]) -> list[Message]:
        """Messages 20 seconds apart, each given as its speaker and its text."""
        start = now - timedelta(minutes=minutes_ago)
        return [Message(start + timedelta(seconds=20 * at), *line) for at, line in enumerate(lines)]

    hike = [
        *burst(1500, (None, "Mei invited Jonas to the group chat"), ("Mei", "Saturday, the ridge trail?")),
        *burst(
            1490, ("Jonas", "ok"), (ME, "ok"), ("Priya", "ok"), ("Mei", "When shall we meet?"), (ME, "12:30")
        ),
        Message(now - timedelta(minutes=41), "Priya", "", "image"),
        *burst(40, ("Priya", "The view from last time"), ("Mei", "Bring water, there is none at the top")),
    ]
    chats = [
        Chat("Weekend Hike", hike, members=4, unread=3),
        Chat(
            "妈妈",
            burst(95, ("妈妈", "周日回家吃饭吗？"), (ME, "回，六点到"), ("妈妈", "好")),
            pinned=True,
            draft="我带水果",
        ),
        Chat("Li Wei", burst(200, ("Li Wei", "The contract is signed"))),
        Chat("Li Wei", burst(4500, ("Li Wei", "Badminton on Thursday?"))),
        Chat(
            "Building 7",
            burst(20, ("Caretaker", "No water from 9 to 11 tomorrow")),
            members=86,
            unread=12,
            muted=True,
        ),
        Chat("File Transfer", [Message(now - timedelta(days=12), ME, "tickets.pdf", "file")]),
    ]
    app = FakeWeChat(chats, clock)
    app.state.choose(chats[1])
    app.state.show_rows(chats[1])
    return FakePlatform(app, clock)
