"""Whoever a run answers to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from macwright.agent.status import RunEnded
from macwright.core.text import printable

_Answer = TypeVar("_Answer")


class InterruptedQuestion(KeyboardInterrupt):
    """Ctrl-C came instead of an answer, so what was asked about is known not to have happened."""


@dataclass(frozen=True)
class UserPrompts:
    """Each function is given a question, and returns None if there is nobody to ask."""

    approve: Callable[[str], bool | None]
    password: Callable[[str], str | None]

    def require_yes(self, question: str) -> bool:
        """A no ends the run, or the model would look for another way to the same end."""
        answer = _ask(self.approve, question)
        if not answer:
            why = "Nobody could be asked" if answer is None else "You said no to"
            raise RunEnded("not_approved", f"{why}: {question.splitlines()[0]}")
        return True

    def require_password(self, question: str) -> str:
        if answer := _ask(self.password, question):
            return answer
        raise RunEnded("not_approved", "A password is needed, and none was given on the terminal.")


def _ask(ask: Callable[[str], _Answer], question: str) -> _Answer:
    try:
        return ask(printable(question))
    except KeyboardInterrupt:
        raise InterruptedQuestion from None
