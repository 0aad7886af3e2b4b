import json

import pytest

from macwright.core.context import CallContext
from macwright.environment import Environment
from macwright.macos.process import ProcessResult, SystemProcessRunner
from macwright.toolsets.scripts.service import Scripts
from macwright.toolsets.scripts.settings import ScriptsSettings
from macwright.toolsets.scripts.validation import validate
from tests.cli.in_process import invoke
from tests.toolsets.scripts.conftest import RECIPES, tip


@pytest.fixture(autouse=True)
def _use_fake_osascript(osascript, monkeypatch):
    monkeypatch.setenv("MACWRIGHT_OSASCRIPT", str(osascript.path))


def test_run_takes_a_recipe_a_file_or_source(run, osascript, home):
    (home / "a.applescript").write_text("return 2")
    osascript.prints({"confirmed": True, "volume": 30})
    assert json.loads(run("run", "system_set_volume", "level=30").stdout) == {"volume": 30}
    run("run", "system_set_volume", "--input", '{"change": -5}')
    osascript.prints("plain")
    assert run("run", home / "a.applescript", "-1").stdout == "plain\n"
    run("run", "-e", "-", "--", "-e", stdin="return 3")
    assert [each["argv"] for each in osascript.runs] == [
        ['{"level": 30, "change": null}'],
        ['{"level": null, "change": -5}'],
        ["-1"],
        ["-e"],
    ]
    assert [each["source"] for each in osascript.runs[2:]] == ["return 2", "return 3"]


def test_an_outward_recipe_is_previewed_and_then_asked_about(run, osascript):
    assert "--confirm" in run("run", "finder_empty_trash").stderr
    osascript.fails("execution error: User canceled. (-128)")
    assert "did not approve" in run("run", "finder_empty_trash", "--confirm", status=1).stderr
    assert [each["argv"][:2] for each in osascript.runs] == [["ask", "Empty the Trash?"]]


def test_list_search_and_show(run):
    assert run("recipes", "list").stdout.count("\n`") + 1 == len(RECIPES)
    assert run("recipes", "search", "turn", "it", "down").stdout.startswith("`system_set_volume`")
    assert "function run(argv)" in run("recipes", "show", "safari_get_front_tab_url").stdout


def test_the_folder_comes_from_a_flag_or_from_macos_automators_variable(run, home, monkeypatch):
    (home / "kb/mine").mkdir(parents=True)
    (home / "kb/mine/a.md").write_text(tip("1"))
    assert "`mine_a`" in run("recipes", "list", "mine", "--local-kb-path", home / "kb").stdout
    for name, value in {"LOCAL_KB_PATH": "~/kb", "KB_PARSING": "EAGER", "LOG_LEVEL": "INFO"}.items():
        monkeypatch.setenv(name, value)
    assert f"Loaded {len(RECIPES) + 1} recipes" in run("serve").stderr
    monkeypatch.setenv("LOG_LEVEL", "meant for another program")
    assert run("serve").stderr == ""


def test_validate_names_each_bad_file(write_local, home, monkeypatch):
    monkeypatch.setattr(SystemProcessRunner, "has", lambda *_: False)  # A Mac would compile every recipe.
    write_local("mine/odd.md", tip("1", effect="raed"))
    assert "warning" in invoke("recipes", "validate").stdout
    write_local("mine/bad.md", "nothing")
    assert "bad.md: It has no front matter" in invoke("recipes", "validate", status=1).stdout
    assert (
        "cannot be read" in invoke("recipes", "validate", "--local-kb-path", home / "absent", status=1).stdout
    )


def test_where_there_is_a_compiler_validate_uses_it_on_every_script(write_local, home, folders):
    class Compiler:
        sources = []  # noqa: RUF012

        def has(self, program):
            return True

        def run(self, program, arguments, call, *, stdin, timeout):
            self.sources.append(stdin)
            return (
                ProcessResult(1, stderr="-:2: error: Expected end of line. (-2741)")
                if "wrong" in stdin[:40]
                else ProcessResult(0)
            )

    path = write_local("mine/a.md", tip('f("--MCP_INPUT:a")\nwrong words'))
    report = validate(Scripts(Environment(ScriptsSettings(), folders, Compiler(), home)), CallContext())
    (problem,) = report["problems"]
    scripts = sum(not recipe.is_built_in for recipe in RECIPES.values()) + 1
    assert (report["ok"], problem["file"], len(Compiler.sources)) == (False, str(path), scripts)
    assert "At line 2: wrong words" in problem["message"]


def test_search_points_to_a_tool_only_if_the_users_settings_have_it_on(run, monkeypatch):
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "messages,notes")
    assert run("recipes", "search", "text mom I'm late").stdout.startswith(
        "The tool `messages_send` fits best."
    )
    assert "Prefer the tool `notes_search`." in run("recipes", "search", "search my notes").stdout
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "notes")
    assert run("recipes", "search", "text mom I'm late").stdout.startswith("Nothing fits well.")
