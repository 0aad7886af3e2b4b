"""The Python side of the fake: it supplies the dictionaries and the shell."""

import json
import shutil
import time
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import quickjs

from macwright.toolsets.scripts.dictionary.sdef import read_sdef
from macwright.toolsets.scripts.dictionary.terms import jxa_class_name, jxa_name
from tests.support import outside_data
from tests.toolsets.scripts.jxa.instrument import Instrumented
from tests.toolsets.scripts.jxa.programs import run_shell, write_file

_FILES = ("world.js", "specifiers.js", "applications.js", "reported.js", "page.js")


@cache
def _dictionary(name):
    """An app's dictionary as JSON. An app without one here gets the standard suite."""
    folder = outside_data("sdef")
    files = {path.stem: path for path in folder.glob("*.sdef")}
    found = read_sdef(files.get(name, files["CocoaStandard"]))
    classes = {}
    commands = {}
    for kind, definition in found.classes.items():
        lineage = found.lineage(kind)
        classes[kind] = {
            "isRecord": definition.is_record or name == "StandardAdditions",
            "lineage": [each.name for each in lineage],
            "properties": {
                jxa_name(key): {"types": each.types, "writable": each.writable}
                for parent in reversed(lineage)
                for key, each in parent.properties.items()
            },
            "elements": {
                jxa_name(found.plural(each)): each for parent in lineage for each in parent.elements
            },
        }
    for command in found.commands:
        parameters = {
            jxa_name(each.name): {"types": each.types, "optional": each.optional}
            for each in command.parameters
        }
        commands.setdefault(jxa_name(command.name), []).append(
            {"parameters": parameters, "result": command.result}
        )
    return json.dumps(
        {
            "classes": classes,
            "commands": commands,
            "constructors": {jxa_class_name(kind): kind for kind in classes},
            "enumerations": {
                key: [each.name for each in value.enumerators] for key, value in found.enumerations.items()
            },
        }
    )


class Jxa:
    """A JavaScript engine with a fake of JXA's globals."""

    def __init__(self, home):
        _dictionary("CocoaStandard")  # So that a test without the data skips here, not inside JavaScript.
        self.home = home
        self._context = quickjs.Context()
        for name, function in {
            "hostDictionary": _dictionary,
            "hostShell": self._run_shell,
            "hostWrite": self._write,
            "hostRemove": self._remove,
        }.items():
            self._context.add_callable(name, function)
        self._context.eval(
            "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in _FILES)
        )

    def run(self, source, *argv, **plan):
        """Run a script.

        In `plan`, `samples` gives each property's possible values, and `counts` how many elements of
        each class a container has. `contents` gives all that an app holds, by its name, and `outputs`
        what programs print, by the start of their command lines.
        """
        defaults = {
            "seed": 1,
            "texts": ["Alpha"],
            "paths": ["/alpha"],
            "samples": {},
            "counts": {},
            "contents": {},
            "outputs": {},
            "allRunning": True,
            "closed": [],
            "notInstalled": [],
            "shortestPause": 0,
        }
        whole = {**defaults, "now": time.time() * 1000, "home": str(self.home), "argv": argv, **plan}
        self._touched_files = False
        finished = self._context.get("runScript")(instrumented(source).source, json.dumps(whole))
        facts = {"output": None, "error": None, "touched_files": self._touched_files}
        return SimpleNamespace(**facts | json.loads(finished))

    def _run_shell(self, line, chance, outputs):
        ended = run_shell(json.loads(line), chance, self.home, json.loads(outputs))
        self._touched_files |= ended.get("changes", False)
        return json.dumps(ended)

    def _write(self, path):
        self._touched_files = True
        write_file(path, self.home)

    def _remove(self, given):
        self._touched_files = True
        path = Path(given)
        if not path.is_relative_to(self.home):
            return
        if path.is_dir():
            shutil.rmtree(path)
        elif path.exists():
            path.unlink()


instrumented = cache(Instrumented)
