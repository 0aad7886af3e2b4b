"""What an attempt cost and achieved, and the table of a whole run."""

import json
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchmarks.report import Report

# Among the steps of desktop_steps these are `confirmed`, though they are no actions.
_READING_STEPS = ("observe", "read", "wait", "screenshot", "list_apps", "get_clipboard")


@dataclass
class Score:
    task: str
    solved: bool = False
    missing: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    calls: int = 0
    characters: int = 0
    pictures: int = 0
    errors: int = 0
    actions: int = 0
    unconfirmed: int = 0
    transcript: list[dict[str, str]] = field(default_factory=list)

    def count_call(self, tool: str, arguments: str, printed: str) -> None:
        """Every call counts, a failed one too. Each step of desktop_steps is an action of its own."""
        self.calls += 1
        self.characters += len(printed.strip())
        self.transcript.append({"tool": tool, "arguments": arguments, "printed": printed})
        try:
            result, _ = json.JSONDecoder().raw_decode(printed)
        except ValueError:
            self.errors += 1
            return
        self.pictures += "picture" in result
        self.errors += "code" in result
        for action in result.get("steps", [result]):
            if action.get("tool", "").removeprefix("desktop_") not in _READING_STEPS:
                self._count_action(action.get("outcome"))

    def count_step(self, step: Mapping[str, Any]) -> None:
        """Count one step of a trace of `macwright do`."""
        self.calls += 1
        self.characters += len(step["saw"])
        self.pictures += step["picture_was_sent"]
        self.errors += step["outcome"] == "failed"
        if "method" in step["result"]:  # It sent input, unlike a wait or the final answer.
            self._count_action(step["outcome"])

    def _count_action(self, outcome: str | None) -> None:
        self.actions += outcome in ("confirmed", "unconfirmed")
        self.unconfirmed += outcome == "unconfirmed"


def show_scores(scores: Sequence[Score], planned: int) -> bool:
    """Print a run, and say whether it met every target. A planned task with no score is not solved."""
    tasks = Report("Task", "Solved", "Calls", "Characters", "Pictures", "Errors", "Unconfirmed", "Wrong")
    for score in scores:
        counts = (score.calls, score.characters, score.pictures, score.errors, score.unconfirmed)
        solved = "yes" if score.solved else "no"
        tasks.row(score.task, solved, *(f"{count:,}" for count in counts), str(len(score.wrong)))

    report = Report(f"{planned} tasks", "Measured")
    solved = sum(score.solved for score in scores)
    report.row("Solved", f"{solved} of {planned}", target="≥ 95%", met=solved >= 0.95 * planned)
    calls = statistics.mean(score.calls for score in scores)
    report.row("Calls a task", f"{calls:.1f}", target="≤ 6", met=calls <= 6)
    characters = statistics.mean(score.characters for score in scores)
    report.row("Characters a task", f"{characters:,.0f}", target="≤ 4,500", met=characters <= 4500)
    wrong = sum(len(score.wrong) for score in scores)
    report.row("Wrong actions", str(wrong), target="0", met=not wrong)
    actions = sum(score.actions for score in scores)
    unconfirmed = sum(score.unconfirmed for score in scores)
    report.row(
        "Unconfirmed actions", f"{unconfirmed} of {actions}", target="≤ 5%", met=unconfirmed <= 0.05 * actions
    )
    for score in scores:
        for line in (*(f"missing {key}" for key in score.missing), *score.wrong):
            print(f"{score.task}: {line}")
    return report.all_met
