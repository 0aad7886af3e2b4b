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


def test_each_promise_on_the_security_page_names_tests_that_exist():
    """Each paragraph, list item and table ends in a comment with its tests, or with `no promise`."""
    sources = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    tests = set(re.findall(r"(?m)^(?:async )?def (test_\w+)", sources))
    page = (ROOT / "docs/security.md").read_text(encoding="utf-8")
    for block in re.split(r"\n\n+|\n(?=- )", page.strip()):
        comment = re.search(r"<!--(.*)-->$", block, re.DOTALL)
        if not comment:
            is_introduction = block.endswith(":")
            assert is_introduction or block.startswith(("#", "```")), f"No test is named for: {block}"
        elif comment[1].strip() != "no promise":
            assert set(comment[1].split()) - tests == set()
            assert comment[1].split(), block


def test_the_security_page_lists_the_default_private_folders():
    page = (ROOT / "docs/security.md").read_text(encoding="utf-8")
    table = page.partition("| By default |")[2].partition("\n\n")[0]
    assert tuple(re.findall(r"`(~[^`]+)`", table)) == settings_model()().private_folders
