"""Asking the person for approval where the client cannot."""

import getpass
import os
import select
import termios

from macwright.core.context import CallContext
from macwright.macos.dialog import ask_in_dialog
from macwright.macos.process import ProcessRunner

_PATIENCE_SECONDS = 300


def prompt_for_approval(
    question: str, programs: ProcessRunner, call: CallContext, *, may_use_terminal: bool
) -> bool | None:
    """On the terminal, else in a Mac dialog. None if there is nobody to ask."""
    answer = _ask_on_terminal(question, call) if may_use_terminal else None
    return ask_in_dialog(programs, question, call) if answer is None else answer


def prompt_for_password(question: str) -> str | None:
    """On the terminal, unseen. None if there is none."""
    if (terminal := _own_terminal()) is None:
        return None
    os.close(terminal)
    try:
        return getpass.getpass(f"\n{question} ")
    except EOFError:
        return None


def _own_terminal() -> int | None:
    """Not stdin: whoever pipes in a call must not be able to pipe in its approval too."""
    try:
        terminal = os.open("/dev/tty", os.O_RDWR | os.O_NOCTTY)
    except OSError:
        return None
    if os.tcgetpgrp(terminal) == os.getpgrp():
        return terminal
    os.close(terminal)  # A background job would be stopped for reading.
    return None


def _ask_on_terminal(question: str, call: CallContext) -> bool | None:
    if (terminal := _own_terminal()) is None:
        return None
    try:
        termios.tcflush(terminal, termios.TCIFLUSH)
        os.write(terminal, f"\n{question}\n\nAllow? [y/N] ".encode(errors="replace"))
        for _ in range(_PATIENCE_SECONDS * 10):
            if select.select([terminal], [], [], 0.1)[0]:
                return os.read(terminal, 1024).strip().lower() in (b"y", b"yes")
            call.check()
        return False
    finally:
        os.close(terminal)
