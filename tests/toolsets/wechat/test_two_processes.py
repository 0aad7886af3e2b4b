"""Two servers in processes of their own share one fake, which lives in the test's."""

import json
import multiprocessing
import threading
from contextlib import closing, suppress
from functools import partial
from multiprocessing.connection import Connection

from macwright.core.clock import Clock
from macwright.core.context import CallContext
from macwright.demo.fake_desktop import FakePlatform
from tests.toolsets.wechat.world import World, chat, serve


class Remote:
    """The desktop and its clock, at the other end of a pipe."""

    here = None

    def __init__(self, pipe: Connection):
        self._pipe = pipe
        self._lock = threading.Lock()
        self.devices = self
        Remote.here = self

    def __getattr__(self, name):
        return partial(self._ask, name)

    def _ask(self, name, *arguments, **options):
        with self._lock:
            self._pipe.send(
                (name, [None if isinstance(each, CallContext) else each for each in arguments], options)
            )
            return self._pipe.recv()

    def until(self, condition, seconds, call):
        return Clock.until(self, condition, seconds, call)


def the_remote():
    return Remote.here


def work(pipe, home, name, start):
    remote = Remote(pipe)
    with closing(serve(remote, remote, home).registry) as registry:
        start.wait()
        registry.submit(
            "wechat_send", {"chat_name": name, "reply_message": f"for {name}", "confirm": True}, CallContext()
        ).result()
        read = registry.submit("wechat_read_chat", {"chat_name": name}, CallContext()).result()
    (home / name).write_text(
        json.dumps([each["text"] for each in read.data["messages"][1:] if "sender" in each])
    )


def answer(pipe, world):
    with pipe, suppress(EOFError):
        while True:
            name, arguments, options = pipe.recv()
            owner = world.clock if name in ("now", "sleep") else world.desktop
            pipe.send(
                getattr(owner, name)(
                    *(CallContext() if each is None else each for each in arguments), **options
                )
            )


def test_two_calls_at_once_from_two_processes(home, monkeypatch):
    monkeypatch.setattr(FakePlatform, "__reduce__", lambda _: (the_remote, ()), raising=False)
    names = ("Ann", "Bob")
    context = multiprocessing.get_context("spawn")
    world = World([chat(name, *(f"{name} {at}" for at in range(20))) for name in names])
    start = context.Barrier(2)
    running = []
    for name in names:
        ours, theirs = context.Pipe()
        running += [
            context.Process(target=work, args=(theirs, home, name, start)),
            threading.Thread(target=answer, args=(ours, world)),
        ]
        running[-2].start()
        running[-1].start()
        theirs.close()
    for each in running:
        each.join(60)
    assert sorted(world.sent) == [(name, f"for {name}") for name in names]
    for name in names:
        assert json.loads((home / name).read_text()) == [*(f"{name} {at}" for at in range(20)), f"for {name}"]
