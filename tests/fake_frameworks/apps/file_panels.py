"""The Open and Save panels, with their Go to Folder sheet.

The identifiers and the order of keys are those of appium/appium-mac2-driver #119. In a Save panel the sheet
takes only a folder (lionheart/openradar-mirror #15994).
"""

from pathlib import Path

from tests.fake_frameworks.apps.controls import TextField, button
from tests.fake_frameworks.apps.panels import open_sheet
from tests.fake_frameworks.model.keyboard import COMMAND, SHIFT


class FilePanel:
    """A sheet on `parent`. With a `name` it is a Save panel, which asks before it replaces a file."""

    def __init__(self, parent, on_choice, *, name=None):
        self._on_choice = on_choice
        self._place = None
        self._name = None
        controls = [
            button("Cancel", (120, 160, 80, 24), lambda: self.window.close(), AXIdentifier="CancelButton"),
            button("Save" if name else "Open", (205, 160, 80, 24), self._accept, AXIdentifier="OKButton"),
        ]
        if name:
            self._name = TextField((75, 20, 200, 22), name, is_bound=True, AXIdentifier="saveAsNameTextField")
            controls.append(self._name)
        identifier = "save-panel" if name else "open-panel"
        self.window = open_sheet(parent, (300, 200), *controls, AXIdentifier=identifier)
        self.window.root.shortcuts["g", COMMAND | SHIFT] = self._ask_for_path
        if self._name:
            self._name.write("AXFocused", True)

    def _ask_for_path(self):
        def go():
            path = Path(field.stored)
            if path.is_dir() or (path.exists() and not self._name):
                self._place = path
                sheet.close()

        field = TextField((10, 10, 260, 22), "/last/used", on_return=go, AXIdentifier="PathTextField")
        sheet = open_sheet(self.window, (280, 100), field, AXIdentifier="GoToWindow")
        sheet.focused = field

    def _accept(self):
        path = self._place
        if self._name:  # A slash in a name is stored as a colon.
            path = path / self._name.stored.replace("/", ":")
        if self._name and path.exists():
            open_sheet(
                self.window, (200, 80), button("Replace", (100, 40, 80, 24), lambda: self._choose(path))
            )
        else:
            self._choose(path)

    def _choose(self, path):
        self.window.close()
        self._on_choice(path)
