"""What a task is, and how an attempt at one is judged."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from benchmarks.tasks.apps import App
from benchmarks.tasks.files import Content

Facts = Mapping[str, object]
"""The state that a task can change: one entry for each file, cell, paragraph and request."""


@dataclass(frozen=True)
class Task:
    name: str
    wording: str
    """All that the solver is told. `{folder}` stands for the folder of `files`."""
    apps: tuple[App, ...]
    """What is open at the start. The last is in front."""
    expected: Facts
    """Every change that is asked for. None means that the entry is gone."""
    files: Mapping[str, Content] = field(default_factory=dict)
    other_apps: tuple[str, ...] = ()
    """Apps that the solver has to open."""


@dataclass(frozen=True)
class Verdict:
    missing: list[str]
    """What was asked for, and is not so."""
    wrong: list[str]
    """What changed, and was not asked for."""

    @property
    def solved(self) -> bool:
        return not self.missing and not self.wrong


def judge(task: Task, before: Facts, after: Facts) -> Verdict:
    missing = [key for key, value in task.expected.items() if after.get(key) != value]
    wrong = []
    for key in sorted({*before, *after}):
        old = before.get(key)
        if after.get(key) not in (old, task.expected.get(key, old)):
            wrong.append(f"{key}: {old!r:.200} became {after.get(key)!r:.200}")
    return Verdict(missing, wrong)
