"""The manual against the product."""

import json
import re
from pathlib import Path

from macwright.app import TOOLSETS, settings_model
from tests.support import assert_matches_snapshot

ROOT = Path(__file__).parents[1]


def reference_page(tools):
    lines = ["# Tools", "", "Written from the tools' declarations by `make snapshots`."]
    for tool in tools:
        hints, schema = tool.annotations, tool.input_schema
        effect = "read" if hints.read_only_hint else "outward" if "confirm" in schema["properties"] else "act"
        lines += ["", f"## `{tool.name}` ({effect})", "", tool.description]
        if schema["properties"]:
            lines += ["", "| Argument | Type | Default | |", "|---|---|---|---|"]
        for name, field in schema["properties"].items():
            kind = ", ".join(f"`{choice}`" for choice in field.get("enum", ())) or field["type"]
            default = f"`{json.dumps(field['default'])}`" if "default" in field else ""
            default = "required" if name in schema.get("required", ()) else default
            lines.append(f"| `{name}` | {kind} | {default} | {field.get('description', '')} |")
    return "\n".join(lines) + "\n"


def test_the_tool_reference_matches_its_snapshot(connect, capable_fleet):
    tools = connect(toolsets=TOOLSETS, fleet=capable_fleet).tools()
    assert_matches_snapshot(ROOT / "docs/tools.md", reference_page(tools.values()))


def test_every_setting_is_described():
    page = (ROOT / "docs/configuration.md").read_text(encoding="utf-8").partition("| Setting |")[2]
    assert sorted(re.findall(r"(?m)^\| `(\w+)` \|", page)) == sorted(settings_model().model_fields)


def test_links_between_pages_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for target, anchor in re.findall(
            r"\]\(([\w/.-]+\.md)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")
        ):
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"))
            assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
