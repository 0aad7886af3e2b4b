"""The lock, between hosts that stall, die, see old listings and find stray files."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from macwright.core.context import CallContext
from macwright.demo.classic.simulator import make_share
from macwright.toolsets.classic.fleet_file import FleetEntry
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol.commands import action, query
from macwright.toolsets.classic.transport import lease
from macwright.toolsets.classic.transport.lease import Lease
from tests.support import eventually
from tests.toolsets.classic.manual_share import answer, commands_in, next_command, set_last_sequence

CHANGES = ("mkdir", "rmdir", "rename", "replace", "unlink", "write")


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(lease, "time", clock)
    return clock


def try_after(clock, seconds, waiter):
    clock.now += seconds
    return waiter.try_acquire()


def test_a_lock_is_broken_only_after_standing_still_for_the_whole_timeout(home, clock):
    holder, waiter = Lease(home, 10), Lease(home, 10)
    assert holder.try_acquire()
    for _ in range(3):
        assert not try_after(clock, 60, waiter)
        assert not try_after(clock, 9.9, waiter)
        assert holder.renew()
    assert not waiter.try_acquire()
    assert try_after(clock, 10, waiter)
    assert (holder.renew(), holder.publish(home / "sequence", b"1")) == (False, False)
    holder.release()
    assert (waiter.renew(), (home / "sequence").exists()) == (True, False)
    waiter.release()
    assert not (home / "lock").exists()


def test_time_spent_watching_one_holder_does_not_count_against_the_next(home, clock):
    first, second, waiter = (Lease(home, 10) for _ in range(3))
    assert (first.try_acquire(), waiter.try_acquire()) == (True, False)
    first.release()
    assert second.try_acquire()
    assert (try_after(clock, 60, waiter), second.renew()) == (False, True)


def test_a_holder_is_given_up_on_after_three_missed_renewals_and_keeps_its_lock(home, clock):
    holder, waiter = Lease(home, 10), Lease(home, 10)
    assert (holder.try_acquire(), holder.is_renewal_due()) == (True, False)
    attempts = [(try_after(clock, seconds, waiter), waiter.seems_abandoned()) for seconds in (0, 2.9, 0.2)]
    assert attempts == [(False, False), (False, False), (False, True)]
    assert (holder.is_renewal_due(), holder.renew(), holder.is_renewal_due()) == (True, True, False)


def test_a_host_that_cannot_see_the_holder_neither_breaks_nor_shares_its_lock(home, clock, monkeypatch):
    holder, waiter = Lease(home, 10), Lease(home, 10)
    assert holder.try_acquire()
    monkeypatch.setattr(Path, "iterdir", lambda _folder: iter(()))
    assert not any(try_after(clock, 60, waiter) or waiter.seems_abandoned() for _ in range(3))
    assert holder.renew()
    holder.release()
    assert waiter.try_acquire()


@pytest.mark.parametrize("is_released", [True, False])
def test_stray_files_do_not_block_the_lock(home, clock, is_released):
    holder, waiter, kept = Lease(home, 10), Lease(home, 10), make_share(home / "Kept")
    assert holder.try_acquire()
    for folder in [home / "lock", *(path for path in (home / "lock").iterdir() if path.is_dir())]:
        for name in ("New Folder/inner/file", ".AppleDouble/.Parent", ".DS_Store", "Thumbs.db"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).touch()
        (folder / "link").symlink_to(kept)
    if is_released:
        holder.release()
    assert waiter.try_acquire() is is_released
    assert is_released or try_after(clock, 10, waiter)
    assert (kept / "inbox").exists()


class Stall:
    """Stops a host's file operations before one of its changes, as SIGSTOP could."""

    def __init__(self, step):
        self.steps_left, self.has_begun, self.over = step, False, threading.Event()
        self.thread = None

    def __call__(self, frame, event, function):
        self.thread = threading.current_thread()
        is_change = event == "c_call" and function.__name__ in CHANGES
        if is_change and not isinstance(function.__self__, str):
            path = frame.f_locals.get("self")
            if isinstance(path, Path) and path.parent.name in (".finf", ".rsrc"):
                return
            self.steps_left -= 1
            if self.steps_left < 0:
                sys.setprofile(None)
                self.has_begun = True
                self.over.wait(20)


def stall_and_overtake(share, stall, cleanup):
    """One host stalls. Another makes a call and begins a second, and then the first host wakes."""
    set_last_sequence(share, 10)
    (share / "heartbeat").write_bytes(b"TICKS 1\r---\r")
    first_call, second_call, pool = CallContext(), CallContext(), cleanup.enter_context(ThreadPoolExecutor())
    threading.setprofile(stall)
    slow = cleanup.enter_context(closing(ClassicMac(FleetEntry(id="slow", shared_folder=str(share)))))
    slow.heartbeat(first_call)
    threading.setprofile(None)
    quick = cleanup.enter_context(
        closing(ClassicMac(FleetEntry(id="b", shared_folder=str(share), lock_timeout=0.005)))
    )
    for end in (first_call.cancel, second_call.cancel, stall.over.set):
        cleanup.callback(end)

    click = pool.submit(slow.send, action("click", x=1, y=1), first_call)
    eventually(lambda: stall.has_begun or commands_in(share))
    if not stall.has_begun:
        first_call.cancel()
        eventually(lambda: stall.has_begun or click.done())
    if not stall.has_begun:
        return False
    earlier = commands_in(share)
    ping = pool.submit(quick.send, query("ping"), second_call)
    (command,) = eventually(lambda: [one for one in commands_in(share) if one not in earlier])
    answer(command, "STATUS ok\r")
    ping.result(20)
    ping = pool.submit(quick.send, query("ping"), second_call)
    command = next_command(share)
    (share / ".macwright/wanted").unlink(missing_ok=True)

    stall.over.set()
    eventually(
        lambda: click.done() or (share / ".macwright/wanted").exists() or commands_in(share) != [command]
    )
    assert commands_in(share) == [command]
    first_call.cancel()
    assert click.exception(20).code in ("busy", "cancelled")
    assert (list((share / "inbox").iterdir()), ping.done()) == ([command], False)
    assert (share / ".macwright/sequence").read_text() == command.stem[1:]
    assert not Lease(share / ".macwright", 10).try_acquire()
    answer(command, "STATUS ok\r")
    assert ping.result(20)
    return True


@pytest.mark.parametrize("sees_listings", [True, False])
def test_wherever_a_host_stalls_it_does_no_harm_on_waking(home, monkeypatch, sees_listings):
    def listing(folder):
        return iter(()) if threading.current_thread() is stall.thread and not sees_listings else real(folder)

    real = Path.iterdir
    monkeypatch.setattr(Path, "iterdir", listing)
    for step in count():
        stall = Stall(step)
        with ExitStack() as cleanup:
            if not stall_and_overtake(make_share(home / str(step)), stall, cleanup):
                break
    assert step > 10
