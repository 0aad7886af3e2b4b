"""Rules for the whole source that no linter knows."""

import ast
import re
from pathlib import Path

from macwright.app import TOOLSETS

SOURCE = Path(__file__).parents[1] / "src/macwright"
NOT_A_TOOLSET = (
    '"outside_messages"',  # The error codes are listed in one place.
    r"import calendar\b|calendar\.monthrange|taken from `calendar`",  # The standard library's module.
    r"core\.calendar_days",
    "the calendar has no such|a calendar's events",
)


def names_a_toolset(text):
    rest = re.sub("|".join(NOT_A_TOOLSET), "", text)
    return bool(re.search(rf"(?i)(?<![a-z])({'|'.join(TOOLSETS)})(?![a-z])", rest))


def test_core_names_no_toolset():
    texts = {path.name: path.read_text(encoding="utf-8") for path in SOURCE.glob("core/*.py")}
    assert [file for file, text in texts.items() if names_a_toolset(text)] == []
    mentions = ('name == "calendar"', "calendar_events", "settings.calendar_db", "the Calendar toolset")
    assert all(map(names_a_toolset, mentions))


def test_every_error_has_a_remedy_and_a_busy_one_says_whether_to_retry():
    wrong = []
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("ToolError", "busy_error"):
                literals = [each.value for each in node.args if isinstance(each, ast.Constant)]
                says_retryable = any(keyword.arg == "retryable" for keyword in node.keywords)
                if "" in literals or ("busy" in literals and not says_retryable):
                    wrong.append(f"{path.relative_to(SOURCE)}:{node.lineno}")
    assert wrong == []
