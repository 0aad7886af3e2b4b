"""Prompts for the user's approval or password, for when there is no MCP client that can ask."""

import getpass
import inspect
import os
import select
import termios

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.policy import Answer
from macwright.environment import Environment
from macwright.macos.dialog import Reply, ask_in_dialog

_ANSWER_TIMEOUT_SECONDS = 300
_POLLS_PER_SECOND = 10
_MAX_LINE_BYTES = 1024


def prompt_for_approval(
    question: str,
    environment: Environment,
    call: CallContext,
    *,
    may_use_terminal: bool,
    seconds: float | None = None,
) -> Reply:
    """Ask yes or no, on the terminal or else in a Mac dialog. Cancelling the call withdraws the question."""
    if may_use_terminal and environment.settings.approval != "dialog":
        reply = _ask_on_terminal(question, call)
        if reply != "unavailable":
            return reply
    return ask_in_dialog(environment.programs, question, call, seconds)


def answer_from_callback(digest: str, returned: object) -> Answer:
    """The answer that a caller's `approve` function gave."""
    if returned is None or isinstance(returned, bool):
        return Answer(digest, returned)
    return Answer(digest, False, not_a_boolean_error(returned))


def not_a_boolean_error(returned: object) -> ToolError:
    """Only `True` approves, because the text "no" and a coroutine that has not run are truthy too."""
    if inspect.iscoroutine(returned):
        returned.close()
    cause = f"`approve` returned a value of type {type(returned).__name__}, and only True approves."
    remedy = "Give a plain function, not an async one, that returns True or False."
    return ToolError("declined", cause, remedy)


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


def _ask_on_terminal(question: str, call: CallContext) -> Reply:
    terminal = _open_terminal()
    if terminal is None:
        return "unavailable"
    try:
        termios.tcflush(terminal, termios.TCIFLUSH)  # What was typed before the question is no answer to it.
        os.write(terminal, f"\n{question}\n\nAllow? [y/N] ".encode(errors="replace"))
        for _ in range(_ANSWER_TIMEOUT_SECONDS * _POLLS_PER_SECOND):
            readable, _, _ = select.select([terminal], [], [], 1 / _POLLS_PER_SECOND)
            if readable:
                typed = os.read(terminal, _MAX_LINE_BYTES).strip().lower()
                return "yes" if typed in (b"y", b"yes") else "no"
            if call.should_stop():
                break
        os.write(terminal, b"\nThe question is withdrawn.\n")
        return "unanswered"
    finally:
        os.close(terminal)
