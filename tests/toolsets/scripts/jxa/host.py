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

_BUNDLE_IDS = {"com.apple.Notes": "Notes", "com.apple.reminders": "Reminders"}


@cache
def _dictionary(app):
    """An app's dictionary as JSON. An app without one here gets the standard suite."""
    folder = outside_data("sdef")
    name = _BUNDLE_IDS.get(app, app)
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
            "name": name,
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
            "hostShell": lambda line, chance: json.dumps(run_shell(json.loads(line), chance, home)),
            "hostWrite": lambda path: write_file(path, home),
            "hostRemove": self._remove,
        }.items():
            self._context.add_callable(name, function)
        names = ("world.js", "specifiers.js", "applications.js", "page.js")
        self._context.eval(
            "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)
        )

    def run(self, source, *argv, **plan):
        """Run a script.

        In `plan`, `samples` gives each property's possible values, and `counts` how many elements of
        each class a container has.
        """
        defaults = {
            "seed": 1,
            "texts": ["Alpha"],
            "paths": ["/alpha"],
            "samples": {},
            "counts": {},
            "allRunning": True,
        }
        whole = {**defaults, "now": time.time() * 1000, "home": str(self.home), "argv": argv, **plan}
        finished = self._context.get("runScript")(instrumented(source).source, json.dumps(whole))
        return SimpleNamespace(**{"output": None, "error": None, **json.loads(finished)})

    def _remove(self, given):
        path = Path(given)
        if not path.is_relative_to(self.home):
            return
        if path.is_dir():
            shutil.rmtree(path)
        elif path.exists():
            path.unlink()


instrumented = cache(Instrumented)
