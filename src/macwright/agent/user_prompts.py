"""Asking the user for approval or a password during a run, and reporting progress to them."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from macwright.agent.status import RunEnded
from macwright.agent.trace import Step, Trace
from macwright.approval_prompt import not_a_boolean_error
from macwright.core.text import reveal_invisible

_Answer = TypeVar("_Answer")


class InterruptedQuestion(KeyboardInterrupt):
    """Ctrl-C came instead of an answer, so what was asked about is known not to have happened."""


@dataclass(frozen=True)
class UserPrompts:
    """The callbacks through which a run reaches its user.

    `approve` and `password` are given a question, and return None if there is nobody to ask. Where a front
    end leaves them out, the runner fills in the terminal's prompts.
    """

    approve: Callable[[str], bool | None] | None = None
    password: Callable[[str], str | None] | None = None
    on_start: Callable[[Trace], None] = lambda _trace: None
    on_step: Callable[[Step], None] = lambda _step: None
    """Given each step once it has ended, with its secrets redacted."""
    _waits: list[float] = field(default_factory=list, init=False)

    @property
    def seconds_waited(self) -> float:
        """How long the user has taken to answer, in all."""
        return sum(self._waits)

    def require_approval(self, question: str) -> bool:
        """Return True, or end the run. After a mere error, the model would try another way to do the same."""
        answer = self._ask(self.approve, question)
        if answer is not None and not isinstance(answer, bool):
            raise RunEnded("not_approved", str(not_a_boolean_error(answer)))
        if not answer:
            why = "Nobody could be asked" if answer is None else "You said no to"
            raise RunEnded("not_approved", f"{why}: {question.splitlines()[0]}")
        return True

    def require_password(self, question: str) -> str:
        """Return the password that the user gives, or end the run."""
        if answer := self._ask(self.password, question):
            return answer
        raise RunEnded("not_approved", "A password is needed, and none was given on the terminal.")

    def _ask(self, prompt: Callable[[str], _Answer] | None, question: str) -> _Answer | None:
        if prompt is None:
            return None
        began = time.monotonic()
        try:
            return prompt(reveal_invisible(question))
        except KeyboardInterrupt:
            raise InterruptedQuestion from None
        finally:
            self._waits.append(time.monotonic() - began)
