"""The contract of macos-automator-mcp 0.4.7."""

import pytest


@pytest.fixture
def compat_client(connect):
    return connect(compat="macos-automator")


def blocks(result):
    assert (result.is_error, result.structured_content) == (False, None)
    return [block.text for block in result.content]


def test_output_is_plain_trimmed_text_and_each_option_adds_a_block(compat_client, osascript):
    osascript.prints("  Untitled \n")
    assert blocks(
        compat_client.raw("execute_script", script_content="1", input_data={"ignored": 1}, timeout_seconds=0)
    ) == ["Untitled"]
    options = ("include_executed_script_in_output", "include_substitution_logs", "report_execution_time")
    output, script, _, seconds = blocks(
        compat_client.raw("execute_script", script_content="return 1", **dict.fromkeys(options, True))
    )
    assert (output, script.endswith("\nreturn 1"), seconds.endswith("seconds.")) == ("Untitled", True, True)


@pytest.mark.parametrize(
    ("output", "is_error"), [("ERROR: no", True), ("error - no", True), ("Errors: 0", False)]
)
def test_output_that_opens_with_error_is_one(compat_client, osascript, output, is_error):
    osascript.prints(output)
    assert compat_client.raw("execute_script", script_content="1").is_error == is_error


def test_a_language_is_never_guessed_and_large_output_is_cut(compat_client, osascript, home):
    (home / "a.js").write_text("1")
    osascript.does('print("x" * 2_000_000)')
    (output,) = blocks(compat_client.raw("execute_script", script_path=str(home / "a.js")))
    assert (output.endswith("truncated ---"), len(output) < 1_000_000) == (True, True)
    assert "-l" not in osascript.runs[0]["options"]


def test_tips_are_markdown_with_whole_scripts(compat_client):
    (text,) = blocks(compat_client.raw("get_scripting_tips", search_term="empty the trash", limit=1))
    assert (text.startswith("1. `finder_empty_trash`"), "```javascript" in text) == (True, True)
    assert "No tips found" in blocks(compat_client.raw("get_scripting_tips", category="nonsense"))[0]
    assert "**browsers**" in blocks(compat_client.raw("get_scripting_tips", list_categories=True))[0]
