"""Whether llama.cpp's server accepts the whole tool list, and that of each compat profile.

It turns the tools' schemas into a grammar, and one that it cannot convert fails every request. Start it with
`--jinja`, a context of 32,768 tokens, and a model whose chat template takes tools. Then:

    python -m benchmarks.llama_server http://127.0.0.1:8080 [--command OTHER/bin/macwright]
"""

import argparse
import json
import sys
import tempfile
import urllib.error
import urllib.request
from http import HTTPStatus
from pathlib import Path
from typing import Any

from benchmarks.client import Server
from benchmarks.report import Report
from benchmarks.startup import MACWRIGHT
from macwright.app import TOOLSETS
from macwright.toolsets.classic.protocol.heartbeat import Capability

PROFILES = ("apple-messages", "macos-automator", "wechat-mcp", "classic-mac")


def list_tools(command: str, *options: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as home:
        # Some Classic tools are listed only for a Mac that can serve them.
        mac = {"id": "mac", "shared_folder": home, "capabilities": list(Capability)}
        fleet = Path(home, "fleet.json")
        fleet.write_text(json.dumps({"fleet": [mac]}), encoding="utf-8")
        with Server([command, "serve", "--config", str(fleet), *options], {"MACWRIGHT_HOME": home}) as server:
            tools: list[dict[str, Any]] = server.request("tools/list", {})["tools"]
            return tools


def status_of_chat(url: str, tools: list[dict[str, Any]]) -> int:
    functions = [
        {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]}
        for tool in tools
    ]
    body = {
        "messages": [{"role": "user", "content": "hi"}],
        "tools": [{"type": "function", "function": function} for function in functions],
        "tool_choice": "required",  # So that the grammar is used, and not only built.
        "max_tokens": 16,
    }
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(f"{url}/v1/chat/completions", json.dumps(body).encode(), headers)
    try:
        with urllib.request.urlopen(request, timeout=900) as response:
            return int(response.status)
    except urllib.error.HTTPError as error:
        print(error.read(300).decode(errors="replace"), file=sys.stderr)
        return error.code


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("url", help="The server's address.")
    parser.add_argument("--command", default=MACWRIGHT, help="Another macwright to take the tools from.")
    parser.add_argument("--toolsets", default=",".join(TOOLSETS), help="By default, all.")
    given = parser.parse_args()
    lists = {"every toolset": ("--toolsets", given.toolsets)} | {
        name: ("--compat", name) for name in PROFILES
    }
    report = Report("Tool list", "Tools", "HTTP status")
    for name, options in lists.items():
        tools = list_tools(given.command, *options)
        status = status_of_chat(given.url.rstrip("/"), tools)
        report.row(name, str(len(tools)), str(status), target="200", met=status == HTTPStatus.OK)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
