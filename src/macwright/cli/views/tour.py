"""How the tour looks on a terminal."""

import json

from rich.text import Text

from macwright.cli.views.classic import show_targets
from macwright.cli.views.console import console, literal
from macwright.cli.views.messages import VIEWS, show_result
from macwright.cli.views.recipes import show_tips
from macwright.core.results import Json


class TourView:
    def remark(self, text: str) -> None:
        console().print(literal(f"\n{text}", "bold"))

    def call(self, tool: str, arguments: Json) -> None:
        given = json.dumps(arguments, ensure_ascii=False)
        console().print(Text.assemble(literal(f"→ {tool} ", "cyan"), literal(given, "dim")))

    def question(self, text: str) -> None:
        console().print(literal(f"{text}\n\nThe tour answers yes.", "yellow"))

    def result(self, tool: str, arguments: Json, result: Json) -> None:
        if tool in VIEWS and "code" not in result:
            show_result(tool, arguments, result, hints=False)
        elif "recipes" in result:
            show_tips(result)
        elif "targets" in result:
            show_targets(result)
        elif "outline" in result:
            console().print(literal(result["outline"]))
        elif tool == "wechat_read_chat":
            for entry in result["messages"]:
                said = entry.get("text") or f"[{entry.get('media')}]"
                console().print(Text.assemble(literal(f"{entry.get('sender', ''):6}", "dim"), literal(said)))
        else:
            shown = {name: value for name, value in result.items() if name not in ("untrusted", "path")}
            console().print(literal(json.dumps(shown, ensure_ascii=False)))
