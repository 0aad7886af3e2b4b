"""Finder as scripts see it, on real files, and the JavaScript engine that runs those scripts."""

import json
import subprocess
import unicodedata
from pathlib import Path
from urllib.parse import quote

import quickjs

from tests.fake_frameworks.apps.controls import label


class Finder:
    """It reveals, selects and trashes. `trash` is the folder that stands for the Trash."""

    def __init__(self, mac, trash):
        self._app = next(app for app in mac.apps if app.bundle_id == "com.apple.finder")
        self._trash = trash
        self._revealed = {}
        """The item that is selected in each window."""

    def run_jxa(self, source, argv):
        """Return what the script's `run` does. A script's error raises `quickjs.JSException`."""
        engine = quickjs.Context()
        engine.add_callable("askFinder", lambda command, *values: json.dumps(getattr(self, command)(*values)))
        engine.add_callable("runShell", _run_shell)
        engine.eval(Path(__file__).with_suffix(".js").read_text(encoding="utf-8"))
        return engine.eval(f"{source}\nrun({json.dumps(argv)})")

    def activate(self):
        self._app.mac.activate(self._app)

    def reveal(self, path):
        item = Path(path)
        window = self._app.open_window(
            item.parent.name, (100, 100, 400, 300), label(item.name, (20, 60, 300, 20))
        )
        self._revealed[window] = item

    def delete(self, path):
        self._trash.mkdir(exist_ok=True)
        Path(path).rename(self._trash / Path(path).name)

    def selection(self):
        return [_url(self._revealed[window]) for window in self._app.windows[:1]]

    def targets(self):
        return [_url(self._revealed[window].parent) for window in self._app.windows]


def _url(path):
    """Assumed, as the harder case: accents are decomposed, as they are in NSURL's file paths."""
    return f"file://{quote(unicodedata.normalize('NFD', str(path)))}{'/' if path.is_dir() else ''}"


def _run_shell(line):
    ended = subprocess.run(["/bin/sh", "-c", line], capture_output=True, encoding="utf-8")
    return json.dumps({"status": ended.returncode, "stdout": ended.stdout, "stderr": ended.stderr})
