"""Handling Ctrl-C and termination only at points where that is safe.

Python raises KeyboardInterrupt between any two bytecodes. Inside `threading.Condition.__enter__`, that leaves
the lock held for ever. Futures, events and thread pools all use it, so the workers then hang, and so does
the shutdown that waits for them.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def deferred_signals() -> Iterator[Callable[[], None]]:
    """Hold back the signals' handlers until the block calls the function that it is given, or ends.

    A second signal is handled at once, so that a block which is stuck can still be interrupted.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()  # No other runs a handler.
    current = {number: signal.getsignal(number) for number in _SIGNALS if is_main_thread}
    handlers = {int(number): handler for number, handler in current.items() if callable(handler)}
    pending: list[tuple[int, FrameType | None]] = []

    def handle_pending() -> None:
        while pending:
            number, frame = pending.pop(0)
            handlers[number](number, frame)

    def defer(number: int, frame: FrameType | None) -> None:
        handle_pending()
        pending.append((number, frame))

    try:
        for number in handlers:
            signal.signal(number, defer)
        yield handle_pending
    finally:
        # SIGINT goes last, because from then on a Ctrl-C would cut this loop short.
        for number in reversed(handlers):
            signal.signal(number, handlers[number])
        handle_pending()
