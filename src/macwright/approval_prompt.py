"""Prompts for the user's approval or password, for when there is no MCP client that can ask."""

import getpass
import os
import select
import termios

from macwright.core.context import CallContext
from macwright.macos.dialog import ask_in_dialog
from macwright.macos.process import ProcessRunner

_ANSWER_TIMEOUT_SECONDS = 300
_POLLS_PER_SECOND = 10
_MAX_LINE_BYTES = 1024


def prompt_for_approval(
    question: str, programs: ProcessRunner, call: CallContext, *, may_use_terminal: bool
) -> bool | None:
    """Ask yes or no, on the terminal or else in a Mac dialog. Return None if there is nobody to ask."""
    if may_use_terminal:
        answer = _ask_on_terminal(question, call)
        if answer is not None:
            return answer
    return ask_in_dialog(programs, question, call)


def prompt_for_password(question: str) -> str | None:
    """Read a password from the terminal, without echo. Return None if there is no terminal."""
    terminal = _open_terminal()
    if terminal is None:
        return None
    os.close(terminal)
    try:
        return getpass.getpass(f"\n{question} ")
    except EOFError:
        return None


def _open_terminal() -> int | None:
    """Open the controlling terminal, if we are in its foreground.

    stdin is not used: whoever pipes in a call must not be able to pipe in its approval too.
    """
    try:
        terminal = os.open("/dev/tty", os.O_RDWR | os.O_NOCTTY)
    except OSError:
        return None
    if os.tcgetpgrp(terminal) == os.getpgrp():
        return terminal
    os.close(terminal)  # A background job would be stopped for reading.
    return None


def _ask_on_terminal(question: str, call: CallContext) -> bool | None:
    terminal = _open_terminal()
    if terminal is None:
        return None
    try:
        termios.tcflush(terminal, termios.TCIFLUSH)  # What was typed before the question is no answer to it.
        os.write(terminal, f"\n{question}\n\nAllow? [y/N] ".encode(errors="replace"))
        for _ in range(_ANSWER_TIMEOUT_SECONDS * _POLLS_PER_SECOND):
            readable, _, _ = select.select([terminal], [], [], 1 / _POLLS_PER_SECOND)
            if readable:
                return os.read(terminal, _MAX_LINE_BYTES).strip().lower() in (b"y", b"yes")
            call.check()
        return False
    finally:
        os.close(terminal)
