import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from macwright.app import open_app


@pytest.fixture
def app(chats):
    with open_app({"toolsets": "messages", "messages_db": chats.path}) as app:
        yield app


def interrupt_when_locked(occurrence, held):
    """A profile function that sends Ctrl-C just as this thread has taken a condition's lock."""
    count = 0

    def profile(frame, event, _argument):
        nonlocal count
        if event == "c_return" and frame.f_code is threading.Condition.__enter__.__code__:
            count += 1
            if count == occurrence:
                held.append(frame.f_locals["self"])
                signal.raise_signal(signal.SIGINT)

    return profile


def is_free(condition):
    def try_lock():
        if was_free := condition.acquire(timeout=5):
            condition.release()
        return was_free

    with ThreadPoolExecutor() as other_thread:
        return other_thread.submit(try_lock).result()


@pytest.mark.parametrize("occurrence", [1, 2, 3])
def test_ctrl_c_while_a_call_starts_leaves_no_lock_held(app, occurrence):
    held = []
    sys.setprofile(interrupt_when_locked(occurrence, held))
    try:
        with pytest.raises(KeyboardInterrupt):
            app.run("messages_wait", {"timeout": 30})
    finally:
        sys.setprofile(None)
    if not is_free(held[0]):
        held[0].release()  # Or closing the app would hang.
        pytest.fail("Ctrl-C left a lock held")
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_handler_of_the_callers_own_runs_and_cancels_nothing(app):
    received = []
    usual = signal.signal(signal.SIGHUP, lambda number, _frame: received.append(number))
    sender = threading.Timer(0.05, signal.pthread_kill, [threading.get_ident(), signal.SIGHUP])
    sender.start()
    try:
        assert app.run("messages_wait", {"timeout": 0.3}).data["timed_out"]
    finally:
        sender.join()
        signal.signal(signal.SIGHUP, usual)
    assert received == [signal.SIGHUP]
