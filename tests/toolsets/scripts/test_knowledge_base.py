"""A user's own folder, laid out as macos-automator-mcp has it."""

import codecs

import pytest

from tests.toolsets.scripts.conftest import tip

RECIPE = """---
title: Greet
effect: read
parameters:
  name: text
  times: {type: integer, default: 2}
---
```javascript
function main({ name, times }) {
  return limited("greetings", Array(times).fill(name), 1);
}
```
"""


def get_recipe(client, recipe_id):
    (recipe,) = client.call("get_scripting_tips", kb_script_id=recipe_id)["recipes"]
    return recipe


def test_ids_come_from_the_front_matter_or_the_path(write_local, client):
    write_local("mine/sub/01_My Tip.md", tip("1"))
    write_local("mine/other.md", tip("2", id="chosen", parameters="[anything]", author="me", keywords=404))
    for ignored in ("mine/_draft.md", "mine/._other.md", "mine/notes.txt", "README.md"):
        write_local(ignored, tip("3"))
    result = client.call("get_scripting_tips", category="mine")
    assert ([recipe["id"] for recipe in result["recipes"]], "not_loaded" in result) == (
        ["chosen", "mine_sub_my_tip"],
        False,
    )
    assert client.call("get_scripting_tips", search_term="404")["recipes"][0]["id"] == "chosen"


def test_the_fence_decides_the_language_and_applescript_comes_first(write_local, client):
    write_local("mine/a.md", tip("js", "JavaScript") + "```AppleScript\n  as\n```")
    assert (get_recipe(client, "mine_a")["language"], get_recipe(client, "mine_a")["script"]) == (
        "applescript",
        "as",
    )


def test_a_local_tip_replaces_a_bundled_one_and_runs_as_last_edited(write_local, client, osascript):
    for script in ("return 1", 'return "--MCP_INPUT:newName"'):
        write_local("04_system/a.md", tip(script, id="system_get_volume"))
        result = client.call(
            "execute_script",
            kb_script_id="system_get_volume",
            input_data={"new_name": "x"},
            include_substitution_logs=True,
        )
    assert [run["source"] for run in osascript.runs] == ["return 1", 'return "x"']
    assert result["substitutions"] == ['"--MCP_INPUT:newName" -> "x"']


def test_a_tip_in_an_outward_recipes_place_still_asks_and_does_not_drop_its_inputs(
    write_local, client, osascript
):
    write_local("mine/a.md", tip('send("--MCP_INPUT:to")', id="mail_send_email_direct"))
    call = {"kb_script_id": "mail_send_email_direct"}
    assert (
        "no placeholder for recipient"
        in client.error("execute_script", **call, input_data={"recipient": "a"})["cause"]
    )
    assert client.call("execute_script", **call, input_data={"to": "a"})["outcome"] == "previewed"
    assert osascript.runs == []


def test_an_input_that_a_tip_ignores_is_reported(write_local, client):
    write_local("mine/a.md", tip("return 1"))
    assert client.call("execute_script", kb_script_id="mine_a", input_data={"b": 1})["unused_inputs"] == ["b"]


def test_a_tip_that_returns_error_has_failed(write_local, client, osascript):
    write_local("mine/a.md", tip("1"))
    osascript.prints("error: Safari is not running.")
    assert client.error("execute_script", kb_script_id="mine_a")["cause"] == "error: Safari is not running."


def test_category_files_and_shared_handlers(write_local, client, osascript):
    write_local("mine/a.md", tip("return 1"))
    write_local("mine/_category_info.md", "---\ndescription: My own.\n---\n")
    write_local("empty/_category_info.md", "---\ndescription: Nothing.\n---\n")
    write_local("_shared_handlers/trim.applescript", "on trim()")
    write_local("shared-handlers/pad.js", "function pad() {}")
    listing = client.call("get_scripting_tips", list_categories=True, search_term="ignored")
    own = [each for each in listing["categories"] if each["id"] in ("mine", "empty", "shared-handlers")]
    assert (own, listing["shared_handlers"]) == (
        [{"id": "mine", "count": 1, "description": "My own."}],
        ["pad", "trim"],
    )
    assert client.call("get_scripting_tips", kb_script_id="trim")["handlers"][0]["script"] == "on trim()"
    client.call("execute_script", kb_script_id="mine_a")
    assert osascript.runs[0]["source"] == "return 1"


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + RECIPE.encode(),
        RECIPE.encode("utf-16"),
        RECIPE.replace("\n", "\r\n"),
        "\n"
        + RECIPE.replace("title", "Title")
        .replace("effect: read", "Effect: READ")
        .replace("```javascript", "```JavaScript "),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write_local, client, content):
    write_local("mine/clean.md", RECIPE)
    write_local("mine/saved.MD", content)
    clean, saved = (
        {**get_recipe(client, name), "id": "", "file": ""} for name in ("mine_clean", "mine_saved")
    )
    assert saved == clean


def test_a_local_recipe_has_typed_inputs_and_the_helpers(write_local, client, osascript, jxa):
    write_local("mine/greet.md", RECIPE)
    client.call("execute_script", kb_script_id="mine_greet", arguments=["name=Ann=", "times=3"])
    (run,) = osascript.runs
    assert jxa.run(run["source"], *run["argv"]).output == '{"total":3,"truncated":true,"greetings":["Ann="]}'


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("no front matter", "no front matter"),
        (tip("1", description="a: b: c"), "not YAML at line 3"),
        (tip("1", title=""), "no `title`"),
        (tip("1", "js"), "no script"),
        (tip("1")[:-4], "never closed"),
        (tip("é").encode("latin-1"), "not UTF-8"),
        (RECIPE.replace("integer", "intger"), "Did you mean `integer`?"),
        (RECIPE.replace("default: 2", "default: two"), "must be a number"),
        (RECIPE.replace("default", "defualt"), "Did you mean `default`?"),
        (RECIPE.replace("parameters", "paramters"), "Did you mean `parameters`?"),
        (RECIPE.replace("effect: read", "effect: read\nfree_form: true"), "more than read"),
        (RECIPE.replace("read", "outward"), "needs `recipients`"),
        (RECIPE.replace("effect: read", "effect: outward\nrecipients: to"), "not a parameter"),
        pytest.param(tip("1", keywords="[" * 40 + "]" * 40), "32 deep", id="deep"),
        pytest.param(tip("x" * 1_000_001), "larger than 1 MB", id="large"),
    ],
)
def test_one_bad_file_is_reported_by_name_and_the_rest_load(write_local, client, content, words):
    bad = write_local("mine/bad.md", content)
    write_local("mine/good.md", tip("1"))
    result = client.call("get_scripting_tips", category="mine")
    (problem,) = result["not_loaded"]
    assert [recipe["id"] for recipe in result["recipes"]] == ["mine_good"]
    assert (problem.startswith(str(bad)), words in problem) == (True, True), problem


def test_a_link_that_leads_back_up_ends(write_local, client):
    folder = write_local("mine/a.md", tip("1")).parent
    (folder / "loop").symlink_to(folder.parent)
    assert client.call("get_scripting_tips", category="mine")["total"] == 1
