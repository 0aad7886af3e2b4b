"""The manual's examples, run."""

import json
import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from typing_extensions import TypedDict

from macwright import toolsets
from macwright.app import TOOLSETS, open_app, settings_model
from macwright.cli.main import macwright
from macwright.core.settings import read_settings
from macwright.toolsets.classic.fleet_file import read_fleet
from macwright.toolsets.messages import tools as messages_tools
from macwright.toolsets.scripts.recipes.catalogue import Catalogue
from macwright.toolsets.scripts.recipes.jxa_bundle import whole_script
from macwright.toolsets.wechat.parsing.labels import load_labels
from tests.result_types import declared_tools
from tests.support import ANN
from tests.toolsets.scripts.jxa.host import Jxa

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
# These never end, need a model or a trace, or change a folder or a window outside the test's own.
ONLY_PARSED = ("serve", "demo", "do", "replay", "trace", "selftest", "classic", "watch")


def blocks(language, pages=PAGES):
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    return [body for _, body in re.findall(rf"(?ms)^(`{{3,4}}){language}\n(.*?)^\1$", text)]


def commands():
    lines = "".join(blocks("sh")).replace("\\\n", " ").splitlines()
    found = (shlex.split(line, comments=True) for line in lines if line.startswith("macwright "))
    return sorted({tuple(word for word in words[1:] if word != "&") for words in found})


def parsed(words):
    """The command and its parameters. Raises if a flag or a command does not exist."""
    command, words = macwright, list(words)
    while isinstance(command, click.Group):
        _, command, words = command.resolve_command(click.Context(command), words)
    return command, command.make_context(command.name, words).params


@pytest.mark.parametrize("words", commands(), ids=" ".join)
def test_a_command_works_on_the_demo(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("tidy.applescript", "notes.txt"):
        (tmp_path / name).write_text("return 1")
    for name in ("XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    command, given = parsed(words)
    if command.name == "call" and given["tool"].startswith("desktop_"):
        with open_app({"toolsets": "desktop"}) as app:  # The demo has none of the apps that they name.
            app.registry.find(given["tool"]).arguments.validate(json.loads(given["arguments"] or "{}"))
    elif not set(ONLY_PARSED) & set(words[:2]):
        if words[1:2] and words[1].startswith("classic_"):  # They assume one Mac, and the demo has two.
            words = [*words[:2], json.dumps(json.loads(words[2]) | {"target": "g3"})]
        ended = CliRunner().invoke(
            macwright, [*words, *["--demo"] * ("demo" in given)], catch_exceptions=False
        )
        assert ended.exit_code == 0 or "The demo runs no scripts" in ended.output, ended.output


def test_the_python_example(capsys):
    (source,) = blocks("python", [ROOT / "docs/python.md"])
    exec(source, {})
    first, second = capsys.readouterr().out.splitlines()
    assert (first, second.split()[0]) == ("Door code is 4417", "ambiguous")


def test_the_files_that_are_shown_load(tmp_path):
    def saved(language, page):
        (path := tmp_path / page).write_text(
            blocks(language, [ROOT / f"docs/{page}.md"])[0], encoding="utf-8"
        )
        return path

    assert len(read_settings(settings_model(), {}, {}, saved("toml", "configuration")).recipients) == 2
    assert "Pinned" in load_labels(saved("toml", "wechat"))["sidebar.pinned"]
    assert [entry.id for entry in read_fleet(saved("json", "classic"))] == ["quadra"]


def test_the_tool_that_a_contributor_adds_can_be_called(connect, chats, monkeypatch):
    declared_tools()  # It is cached, and must not take in the example.
    names = dict(vars(messages_tools), TypedDict=TypedDict)
    exec(blocks("python", [ROOT / "CONTRIBUTING.md"])[0], names)
    monkeypatch.setattr(messages_tools, "TOOLS", (*messages_tools.TOOLS, names["messages_count"]))
    chats.say(chats.chat(ANN), "one", ANN)
    assert connect().call("messages_count") == {"count": 1}


@pytest.fixture
def podcasts_toolset(tmp_path, monkeypatch):
    """The package and the line that CONTRIBUTING.md says to add."""
    package = tmp_path / "toolsets/podcasts"
    package.mkdir(parents=True)
    sources = ["", *blocks("python", [ROOT / "CONTRIBUTING.md"])[1:]]
    for name, source in zip(("__init__", "settings", "tools", "toolset"), sources, strict=True):
        (package / f"{name}.py").write_text(source, encoding="utf-8")
    monkeypatch.setattr(toolsets, "__path__", [*toolsets.__path__, str(package.parent)])
    monkeypatch.setattr("macwright.app.TOOLSETS", [*TOOLSETS, "podcasts"])
    settings_model.cache_clear()
    yield
    settings_model.cache_clear()


@pytest.mark.usefixtures("podcasts_toolset")
def test_the_toolset_that_a_contributor_adds_reads_its_database(connect, home, monkeypatch):
    client = connect(toolsets="podcasts")
    assert "There is no Podcasts database" in client.error("podcasts_list")["cause"]
    report = client.call("doctor")
    assert [each["name"] for each in report["permissions"]] == ["Full Disk Access"]
    assert report["toolsets"][0]["status"] == "not_ready"

    with closing(sqlite3.connect(home / "copy.sqlite")) as db:
        db.executescript("CREATE TABLE ZMTPODCAST (ZTITLE); INSERT INTO ZMTPODCAST VALUES ('B'), ('A')")
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "podcasts")
    monkeypatch.setenv("MACWRIGHT_PODCASTS_DB", "~/copy.sqlite")
    listed = CliRunner().invoke(macwright, ["call", "podcasts_list", "{}"])
    assert json.loads(listed.output)["shows"] == [{"title": "A"}, {"title": "B"}]
    described = CliRunner().invoke(macwright, ["tools", "podcasts_list"])
    assert "Who makes it." in described.output


def test_the_recipe_that_a_contributor_adds_runs(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/it.md").write_text(blocks("markdown", [ROOT / "CONTRIBUTING.md"])[0], encoding="utf-8")
    recipe = Catalogue().load(tmp_path).recipes["safari_count_tabs"]
    ended = Jxa(tmp_path).run(whole_script(recipe), "{}", counts={"window": 2, "tab": 3})
    assert json.loads(ended.output) == {"tabs": 6}, ended.error
