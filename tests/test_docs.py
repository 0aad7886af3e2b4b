"""The manual against the product."""

import re
from pathlib import Path

from macwright.app import settings_model
from tests.result_types import declared_tools
from tests.support import assert_matches_snapshot
from tests.tool_reference import reference_page

ROOT = Path(__file__).parents[1]


def test_the_tool_reference_matches_its_snapshot():
    tools = [tool for tool in declared_tools() if not tool.compat]
    assert_matches_snapshot(ROOT / "docs/tools.md", reference_page(tools))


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


def test_the_source_files_that_the_architecture_page_names_exist():
    files = [path.as_posix() for path in (ROOT / "src/macwright").rglob("*.py")]
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    named = re.findall(r"`([\w/]+\.py)`", page)
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []
