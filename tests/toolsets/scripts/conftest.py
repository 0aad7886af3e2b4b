"""Fixtures for the script tools: a fake osascript, a knowledge base, and a JXA host."""

import json
import sys
from contextlib import ExitStack
from datetime import datetime
from functools import lru_cache

import pytest

from macwright.app import App, settings_model
from macwright.environment import Environment
from macwright.macos.process import ProcessResult, SystemProcessRunner
from macwright.server.adapter import make_server
from macwright.toolsets.scripts import service
from macwright.toolsets.scripts.recipes.catalogue import BUNDLED, Catalogue
from macwright.toolsets.scripts.recipes.jxa_bundle import whole_script
from macwright.toolsets.scripts.running.script import from_recipe
from macwright.toolsets.scripts.search.documents import all_documents
from macwright.toolsets.scripts.search.index_tables import build_tables
from macwright.toolsets.scripts.search.ranking import SearchIndex
from tests.mcp_client import connected
from tests.toolsets.scripts.jxa import programs as fake_programs
from tests.toolsets.scripts.jxa.host import Jxa

CATALOGUE = Catalogue().load(BUNDLED)
RECIPES = CATALOGUE.recipes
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
    """A fake osascript. It is a real program, which records each run and does what the test says."""

    def __init__(self, home):
        self.path = home / "osascript"
        self._home = home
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


@lru_cache(maxsize=4)
def _cached_index(recipes):
    documents = all_documents(recipes)
    return SearchIndex(documents, build_tables(documents))


@pytest.fixture
def connect(home, folders, osascript, monkeypatch):
    # Indexing the bundled recipes would be most of each test's time, and never differs.
    monkeypatch.setattr(service, "cached_index", lambda recipes, _file: _cached_index(tuple(recipes)))

    def connect(*, user=None, programs=None, **settings):
        environment = Environment(
            settings_model()(**{"toolsets": "scripts", **settings}),
            folders,
            programs or SystemProcessRunner(osascript.path),
            home,
        )
        app = App(environment)
        cleanup.callback(app.registry.close)
        return cleanup.enter_context(connected(make_server(app), elicitation_callback=user))

    with ExitStack() as cleanup:
        yield connect


@pytest.fixture
def write_local(home):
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
def full_disk(monkeypatch):
    """The shell commands can write no file past its first block."""
    run = fake_programs.subprocess.run

    def run_limited(command, **options):
        return run(["/bin/sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh", *command], **options)

    monkeypatch.setattr(fake_programs.subprocess, "run", run_limited)


class RecipeRunner:
    """Runs a bundled recipe against the fake, and keeps what the last run did."""

    def __init__(self, jxa):
        self._jxa = jxa

    def __call__(self, recipe_id, plan=None, **inputs):
        (argument,) = from_recipe(RECIPES[recipe_id], inputs, (), self._jxa.home).arguments
        self.last = self._jxa.run(whole_script(RECIPES[recipe_id]), argument, **plan or {})
        assert self.last.violations == []
        return self.last.error or json.loads(self.last.output)

    def left(self, kind, holder=None):
        """The objects of this class that the apps held afterwards, if the plan had `contents`."""
        return [
            each for each in self.last.objects if each["kind"] == kind and holder in (None, each.get("in"))
        ]

    def searched(self, kind):
        """Whether it filtered or listed the elements of this class."""
        return any(kind in (event.get("scans"), event.get("lists")) for event in self.last.events)


@pytest.fixture
def run_recipe(jxa):
    return RecipeRunner(jxa)


class JxaPrograms:
    """A `ProcessRunner` whose osascript runs each script against the fake, with this plan."""

    def __init__(self, home, plan):
        self._home = home
        self._plan = plan
        self.runs = []

    def has(self, program):
        return program == "osascript"

    def run(self, program, arguments, call, *, stdin, **limits):
        finished = Jxa(self._home).run(stdin, *arguments[arguments.index("-") + 1 :], **self._plan)
        self.runs.append(finished)
        assert (finished.violations, finished.error) == ([], None)
        return ProcessResult(0, finished.output)


def date(text):
    """A local time, as a plan gives it."""
    return {"date": datetime.fromisoformat(text).astimezone().timestamp() * 1000}


def tip(script, language="applescript", **fields):
    front_matter = "".join(f"{name}: {value}\n" for name, value in {"title": "A tip", **fields}.items())
    return f"---\n{front_matter}---\n\nSome prose.\n\n```{language}\n{script}\n```\n"
