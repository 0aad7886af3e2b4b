"""A run by an outside solver, such as a model in a shell, which never sees the checks.

A run is a folder with two commands, `task` and `macwright`. While a task is open, a background process holds
its desktop, makes the solver's calls and counts them.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
_MODULE = "benchmarks.tasks.outside"
_IDLE_SECONDS = 1800
_INSTRUCTIONS = """\
You have {count} everyday tasks to do on a Linux desktop, one at a time, through macwright's command line.

    {run}/macwright tools             lists the tools; `tools NAME --brief` gives one tool's arguments
    {run}/task next                   sets up the next task on a new desktop, and prints it
    {run}/macwright call TOOL 'JSON'  calls a desktop_* tool on that desktop
    {run}/task check                  ends the task, and scores it. There is no second try

Repeat from `task next` until it says that none is left. Setting up can take a minute or two.
Work only through these commands. Read and change no file yourself, except to view a picture whose path a
call returned. Pass no other flags, and do not filter a call's output: all of it is counted.
Do each task correctly, and do nothing that it does not ask for. Within that, use few calls and little output.
"""


def prepare(run: Path, names: Sequence[str]) -> None:
    run.mkdir(mode=0o700, parents=True)
    (run / "scores").mkdir()
    (run / "tasks.txt").write_text("\n".join(names), encoding="utf-8")
    for name in ("task", "macwright"):
        command = shlex.join([sys.executable, "-m", _MODULE, str(run), name])
        script = f'#!/bin/sh\ncd {shlex.quote(str(ROOT))} && exec {command} "$@"\n'
        (run / name).write_text(script, encoding="utf-8")
        (run / name).chmod(0o700)
    print(_INSTRUCTIONS.format(run=run, count=len(names)), end="")


def planned_tasks(run: Path) -> list[str]:
    return (run / "tasks.txt").read_text(encoding="utf-8").split()


def saved_scores(run: Path) -> list[dict[str, Any]]:
    files = (run / f"scores/{name}.json" for name in planned_tasks(run))
    return [json.loads(file.read_bytes()) for file in files if file.exists()]


def _next_task(run: Path) -> None:
    if (run / "socket").exists():
        sys.exit("A task is still open. End it with `task check`.")
    names = planned_tasks(run)
    done = len(saved_scores(run))
    if done == len(names):
        print("No task is left.")
        return
    command = [sys.executable, "-m", _MODULE, str(run), "host", names[done]]
    with (run / "host.log").open("a", encoding="utf-8") as log:
        host = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, start_new_session=True
        )
    assert host.stdout
    if not (wording := host.stdout.readline().decode()):
        sys.exit(f"The task could not be set up. {log.name} says why.")
    print(f"Task {done + 1} of {len(names)}: {wording}")
    print(f"Use `{run}/macwright call TOOL 'JSON'`, and then `{run}/task check`.")


def _host(run: Path, name: str) -> None:
    """Hold a task's desktop until it is checked. If it is abandoned, score it as it stands."""
    from benchmarks.tasks.attempt import start
    from benchmarks.tasks.catalogue import TASKS

    for number in (signal.SIGALRM, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit("The task was abandoned."))
    with start(TASKS[name]) as attempt, Listener(str(run / "socket")) as listener:
        print(attempt.wording, flush=True)
        try:
            while True:
                signal.alarm(_IDLE_SECONDS)
                connection = listener.accept()
                if (request := connection.recv()) is None:
                    break
                ended = attempt.call(*request)
                with connection, suppress(BrokenPipeError):  # The solver's shell may have timed out.
                    connection.send((ended.stdout, ended.stderr, ended.returncode))
        finally:
            score = asdict(attempt.finish())
            (run / f"scores/{name}.json").write_text(json.dumps(score, indent=1), encoding="utf-8")
    connection.send(score)


def _ask_host(run: Path, request: tuple[str, str] | None) -> Any:
    try:
        connection = Client(str(run / "socket"))
    except (FileNotFoundError, ConnectionRefusedError):
        (run / "socket").unlink(missing_ok=True)
        sys.exit("No task is open. Start one with `task next`.")
    with connection:
        connection.send(request)
        return connection.recv()


def _check(run: Path) -> None:
    score = _ask_host(run, None)
    counts = {key: score[key] for key in ("solved", "calls", "characters", "unconfirmed")}
    print(json.dumps({**counts, "wrong_actions": len(score["wrong"])}))


def _call(run: Path, tool: str, arguments: str) -> None:
    if arguments == "-":
        arguments = sys.stdin.read()
    stdout, stderr, status = _ask_host(run, (tool, arguments))
    sys.stdout.write(stdout)
    sys.stderr.write(stderr)
    sys.exit(status)


def _describe_tools(run: Path, *names: str) -> None:
    """This is not counted, as an MCP client is given the tool list before any task."""
    command = [sys.executable, "-m", "macwright", "tools", "--toolsets", "desktop", *names]
    os.execve(sys.executable, command, {"MACWRIGHT_HOME": str(run / "home"), "LANG": "C.UTF-8"})


def main(run: Path, command: list[str]) -> None:
    match command:
        case ["task", "next"]:
            _next_task(run)
        case ["task", "check"]:
            _check(run)
        case ["host", name]:
            _host(run, name)
        case ["macwright", "tools", *names]:
            _describe_tools(run, *names)
        case ["macwright", "call", tool] if tool.startswith("desktop_"):
            _call(run, tool, "{}" if sys.stdin.isatty() else "-")
        case ["macwright", "call", tool, arguments] if tool.startswith("desktop_"):
            _call(run, tool, arguments)
        case _:
            sys.exit(
                "Use `task next`, `task check`, `macwright tools` or `macwright call desktop_NAME 'JSON'`."
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
