"""How the task suite judges and counts. `make bench` runs its tasks in the real apps."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.tasks.catalogue import TASKS
from benchmarks.tasks.files import read_files, write_files
from benchmarks.tasks.score import Score, show_scores
from benchmarks.tasks.solutions import SOLUTIONS
from benchmarks.tasks.task import judge


@pytest.mark.parametrize("name", TASKS)
def test_a_check_passes_only_for_what_was_asked(name, tmp_path):
    task = TASKS[name]
    write_files(tmp_path / "files", task.files)
    before = read_files(tmp_path / "files")
    solved = {**before, **task.expected}
    assert name in SOLUTIONS
    assert judge(task, before, solved).solved
    assert judge(task, before, before).missing
    assert not judge(task, before, before).wrong
    for key in [*solved, "request cancel"]:
        verdict = judge(task, before, {**solved, key: "something else"})
        assert not verdict.solved
        assert [line.partition(":")[0] for line in verdict.wrong] == [key]


def test_failed_calls_and_each_acting_step_are_counted():
    steps = [("type", "confirmed"), ("observe", "confirmed"), ("click", "unconfirmed")]
    printed = [
        json.dumps({"outline": "e1 button", "picture": "/a.png"}),
        json.dumps({"code": "not_found", "cause": "No.", "remedy": "Look."}),
        "Traceback",
        json.dumps({"outcome": "confirmed"}),
        json.dumps({"outcome": "unconfirmed", "steps": [{"tool": a, "outcome": b} for a, b in steps]}),
    ]
    score = Score("task")
    for text in printed:
        score.count_call("desktop_tool", "{}", text)
    assert (score.calls, score.characters) == (5, len("".join(printed)))
    assert (score.pictures, score.errors, score.actions, score.unconfirmed) == (1, 2, 3, 1)


def test_a_task_that_was_not_tried_is_not_solved():
    scores = [Score("task", solved=True, calls=1)]
    assert show_scores(scores, planned=1)
    assert not show_scores(scores, planned=2)


def test_an_outside_solver_can_pass_no_flag_and_call_only_desktop_tools(tmp_path):
    run = tmp_path / "a run"
    prepare = [sys.executable, "-m", "benchmarks.tasks", "--outside", run]
    subprocess.run(prepare, cwd=Path(__file__).parents[1], check=True, capture_output=True)

    def refusal(*arguments):
        ended = subprocess.run([run / "macwright", "call", *arguments], capture_output=True, text=True)
        assert ended.returncode
        return ended.stderr

    assert "No task is open" in refusal("desktop_observe", "{}")
    assert "Use `task next`" in refusal("desktop_observe", "{}", "--demo")
    assert "Use `task next`" in refusal("execute_script", "{}")
