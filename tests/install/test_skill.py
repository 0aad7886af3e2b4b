"""`macwright install --skill`."""

import json
import re
import shlex
from typing import get_args

import jsonschema
import pytest
import yaml
from click.testing import _NamedTextIOWrapper

from macwright.core.errors import Code
from macwright.install import registration, skill
from tests.cli.in_process import invoke
from tests.result_types import declared_tools
from tests.support import MACWRIGHT

FOLDERS = {
    "claude-code": ".claude",
    "cursor": ".cursor",
    "vscode": ".copilot",
    "codex": ".agents",
    "gemini": ".gemini",
}


@pytest.fixture
def file(home):
    return home / ".cursor/skills/macwright/SKILL.md"


def install(*arguments, **options):
    return invoke("install", "cursor", *arguments, **options).output


@pytest.mark.parametrize(("client", "folder"), FOLDERS.items())
def test_each_client_gets_the_skill_where_it_looks_and_no_server(home, monkeypatch, client, folder):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    before = set(home.rglob("*"))
    printed = invoke("install", client, "--skill", "--print").stdout
    assert set(home.rglob("*")) == before
    invoke("install", client, "--skill")
    file = home / folder / "skills/macwright/SKILL.md"
    assert [path for path in set(home.rglob("*")) - before if path.is_file()] == [file]
    assert file.read_text(encoding="utf-8") == printed
    assert MACWRIGHT in printed
    assert "already" in invoke("install", client, "--skill").output
    invoke("install", client, "--remove")
    assert not file.parent.exists()


def test_the_skill_is_short_and_names_only_what_exists():
    text = invoke("install", "cursor", "--skill", "--print").stdout
    header = yaml.safe_load(text.split("---\n")[1])
    assert header["name"] == "macwright"
    assert 0 < len(header["description"]) <= 1024
    assert len(text) < 3500
    schemas = {tool.name: tool.describe()["inputSchema"] for tool in declared_tools() if not tool.compat}
    arguments = {name for schema in schemas.values() for name in schema["properties"]}
    assert set(re.findall(r"`([a-z]+_[a-z_]+)`", text)) - {*schemas, *arguments, *get_args(Code)} == set()
    examples = [shlex.split(line)[2:] for line in text.splitlines() if line.startswith("macwright call")]
    assert examples
    for tool, given in examples:
        jsonschema.validate(json.loads(given), {**schemas[tool], "additionalProperties": False})


def test_a_copy_from_another_installation_is_updated_without_a_question(file, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(skill, "installed_command", lambda: "/old place/macwright")
        install("--skill")
    assert "'/old place/macwright'" in file.read_text()
    install("--skill")
    assert str(registration.installed_command()) in file.read_text()
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize(
    "edit",
    [
        lambda content: content + b"Mine\n",
        lambda content: content.replace(b"Safari", b"Chrome"),
        lambda _: b"\xff not ours",
        lambda _: b"",
        lambda content: content * 1000,
    ],
)
def test_an_edited_skill_is_neither_replaced_nor_removed(file, edit):
    install("--skill")
    edited = edit(file.read_bytes())
    file.write_bytes(edited)
    assert "left alone" in install("--skill", stdin="y\n", status=1)
    assert "was kept" in install("--remove")
    assert "was kept" in install("--skill", "--remove")
    assert file.read_bytes() == edited


def test_on_a_terminal_an_edited_skill_is_replaced_only_after_a_yes_and_a_backup(file, monkeypatch):
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda _: True)
    file.parent.mkdir(parents=True)
    file.write_text("Mine")
    install("--skill", stdin="\n", status=1)
    assert file.read_text() == "Mine"
    install("--skill", stdin="y\n")
    assert "name: macwright" in file.read_text()
    install("--skill", "--remove")
    assert [path.read_text() for path in file.parent.iterdir()] == ["Mine"]


def test_removing_one_thing_leaves_the_others(home, file):
    project = home / "project"
    install()
    install("--skill")
    install("--skill", "--file", project / "SKILL.md")
    install("--remove", "--file", project / "mcp.json")
    install("--skill", "--remove", "--file", project / "SKILL.md")
    assert file.exists()
    assert list(project.iterdir()) == []
    install("--skill", "--remove")
    assert "no skill" in install("--skill", "--remove")
    assert "Already registered" in install()


def test_what_a_skill_cannot_do_is_refused(file):
    assert "config.toml" in install("--skill", "--read-only", status=2)
    assert "no skills" in invoke("install", "claude-desktop", "--skill", status=2).output
    assert not file.exists()
