"""Whoever a run answers to."""

from collections.abc import Callable
from dataclasses import dataclass

from macwright.agent.ending import Ending
from macwright.core.text import printable


@dataclass(frozen=True)
class Person:
    """Each function is given a question, and returns None if there is nobody to ask."""

    approve: Callable[[str], bool | None]
    password: Callable[[str], str | None]

    def require_yes(self, question: str) -> bool:
        """A no ends the run, or the model would look for another way to the same end."""
        answer = self.approve(printable(question))
        if not answer:
            why = "Nobody could be asked" if answer is None else "You said no to"
            raise Ending("not_approved", f"{why}: {question.splitlines()[0]}")
        return True

    def require_password(self, question: str) -> str:
        if answer := self.password(printable(question)):
            return answer
        raise Ending("not_approved", "A password is needed, and none was given on the terminal.")
