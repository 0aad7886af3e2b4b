"""An observation's size and time on real windows, beside cua-driver and a bare xa11y walk."""

import argparse
import json
import os
import re
import shlex
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.client import Server
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT
from tests.toolsets.desktop.linux_desktop import desktop_session

QUIET_PEER = {"CUA_DRIVER_RS_TELEMETRY_ENABLED": "false", "CUA_DRIVER_RS_UPDATE_CHECK": "false"}
FORM = Path(__file__).parents[1] / "tests/toolsets/desktop/form.html"
APPS = {"Galculator": "sqrt", "Mousepad": "File", "Chromium": "Reserve"}


def timed(action: Callable[[], Any]) -> tuple[float, Any]:
    times = []
    for _ in range(9):
        began = time.perf_counter()
        result = action()
        times.append(time.perf_counter() - began)
    return statistics.median(times), result


def bare_walk(pid: int) -> None:
    import xa11y

    waiting = xa11y.App.by_pid(pid).children()[:1]
    while waiting:
        waiting += waiting.pop().children()


def text_of(server: Server, tool: str, **arguments: Any) -> str:
    result = server.request("tools/call", {"name": tool, "arguments": arguments})
    if result.get("isError"):
        raise RuntimeError(f"{tool} failed: {result['content']}")
    return "".join(block.get("text", "") for block in result["content"])


def missing_controls(peer: Server, target: dict[str, Any], outline: str, frame: list[int]) -> list[str]:
    """The peer's named elements that can be acted on, lie in the window, and are not in our outline."""
    arguments = {**target, "tree_format": "elements"}
    reply = peer.request("tools/call", {"name": "get_window_state", "arguments": arguments})
    x, y, width, height = frame
    labels = [
        # Layout boxes are named only by placeholders for their children, and the page's clock has moved on.
        " ".join(re.sub(r"\ufffc|\d\d:\d\d:\d\d", "", element.get("label") or "").split())
        for element in reply["structuredContent"]["elements"]
        if (box := element.get("frame")) and element.get("actions")
        if box["w"] and box["h"] and x <= box["x"] < x + width and y <= box["y"] < y + height
    ]
    if not any(labels):
        raise RuntimeError("The peer listed no controls to compare with.")
    return [label for label in labels if label not in outline]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", required=True, help="the command that starts cua-driver's MCP server")
    options = parser.parse_args()
    report = Report("Window", "Measure", "macwright", "Other", "Ratio")
    with desktop_session() as session, ExitStack() as running:
        os.environ.update(session.environment)
        for app in (
            session.running("galculator"),
            session.running("mousepad"),
            session.chromium(FORM.as_uri()),
        ):
            running.enter_context(app)
        ours = running.enter_context(Server([MACWRIGHT, "serve"], {"MACWRIGHT_HOME": str(session.folder)}))
        peer = running.enter_context(Server(shlex.split(options.peer), QUIET_PEER))
        for app, text in APPS.items():
            ours.time_call("desktop_wait", app=app, text=text, timeout=60)
            pid = next(
                each["pid"] for each in ours.time_call("desktop_list_apps")[1]["apps"] if each["app"] == app
            )
            seconds, seen = timed(partial(text_of, ours, "desktop_observe", app=app))
            window, outline = (json.loads(seen)[key] for key in ("window", "outline"))
            target = {"pid": pid, "window_id": window["id"], "include_screenshot": False}
            peer_seconds, theirs = timed(partial(text_of, peer, "get_window_state", **target))
            bare, size = timed(partial(bare_walk, pid))[0], len(seen) / len(theirs)
            missing = missing_controls(peer, target, outline, window["frame"])
            report.row(
                app,
                "Characters, against cua-driver",
                f"{len(seen):,}",
                f"{len(theirs):,}",
                f"{size:.2f}",
                target="≤ 0.5",
                met=size <= 0.5,
            )
            report.row(
                app,
                "Its controls that we lack",
                ", ".join(missing) or "none",
                "",
                "",
                target="none",
                met=not missing,
            )
            report.row(
                app,
                "Time, against a bare walk",
                duration(seconds),
                duration(bare),
                f"{seconds / bare:.2f}",
                target="≤ 1.25",
                met=seconds <= 1.25 * bare,
            )
            report.row(
                app,
                "Time, against cua-driver",
                duration(seconds),
                duration(peer_seconds),
                f"{seconds / peer_seconds:.2f}",
            )
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
