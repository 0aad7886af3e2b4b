import json
import sys
from contextlib import ExitStack

import pytest

from macwright.app import App, settings_model
from macwright.environment import Environment
from macwright.macos.process import SystemProcessRunner
from macwright.server.adapter import make_server
from macwright.toolsets.scripts.recipes.catalogue import BUNDLED, Catalogue
from macwright.toolsets.scripts.recipes.jxa_bundle import whole_script
from macwright.toolsets.scripts.running.script import from_recipe
from tests.mcp_client import connected
from tests.toolsets.scripts.jxa.host import Jxa

RECIPES = Catalogue().load(BUNDLED).recipes
# It reads its command line as osascript does, and then behaves as the test says.
OSASCRIPT = """
import getopt, json, os, subprocess, sys, time
options, operands = getopt.getopt(sys.argv[1:], "e:il:s:")
source = sys.stdin.read() if operands[0] == "-" else open(operands[0], errors="replace").read()
argv, home = operands[1:], os.environ["HOME"]
run = {"options": dict(options), "file": operands[0], "source": source, "argv": argv}
with open(home + "/runs", "a") as runs:
    print(json.dumps(run), file=runs)
exec(open(home + "/behaviour").read())
"""


class Osascript:
    """A real program in osascript's place."""

    def __init__(self, home):
        self.path, self._home = home / "osascript", home
        self.path.write_text(f"#!{sys.executable} -SE\n{OSASCRIPT}")
        self.path.chmod(0o755)
        self.prints("done")

    def does(self, python):
        (self._home / "behaviour").write_text(python)

    def prints(self, output):
        self.does(f"print({(output if isinstance(output, str) else json.dumps(output))!r})")

    def fails(self, stderr):
        self.does(f"sys.exit({stderr!r})")

    @property
    def runs(self):
        path = self._home / "runs"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


@pytest.fixture
def osascript(home):
    return Osascript(home)


@pytest.fixture
def connect(home, folders, osascript):
    def connect(*, person=None, programs=None, **chosen):
        given = Environment(
            settings_model()(toolsets="scripts", **chosen),
            folders,
            programs or SystemProcessRunner(osascript.path),
            home,
        )
        app = App(given)
        cleanup.callback(app.registry.close)
        return cleanup.enter_context(connected(make_server(app), elicitation_callback=person))

    with ExitStack() as cleanup:
        yield connect


@pytest.fixture
def library(home):
    """Writes a file into the user's knowledge base."""

    def write(name, content):
        path = home / ".macos-automator/knowledge_base" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def jxa(home):
    return Jxa(home)


@pytest.fixture
def perform(jxa, home):
    """Runs a bundled recipe against the stand-in."""

    def perform(recipe_id, plan=None, **inputs):
        (argument,) = from_recipe(RECIPES[recipe_id], inputs, (), home).arguments
        ending = jxa.run(whole_script(RECIPES[recipe_id]), argument, **plan or {})
        assert ending.violations == []
        return ending.error or json.loads(ending.output)

    return perform


def tip(script, language="applescript", **fields):
    front_matter = "".join(f"{name}: {value}\n" for name, value in {"title": "A tip", **fields}.items())
    return f"---\n{front_matter}---\n\nSome prose.\n\n```{language}\n{script}\n```\n"
