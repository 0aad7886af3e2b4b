"""The files that an outward recipe is given. The user's approval covers their bytes."""

import json
import os
import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.file_snapshot import FileSnapshot
from macwright.core.files import expand_home
from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.path_access import texts_in
from macwright.toolsets.scripts.running.file_uses import file_uses
from macwright.toolsets.scripts.running.script import Script

# A slash alone is more likely a separator than the whole disk.
_LOOKS_LIKE_A_PATH = re.compile(r"~?/[^/]")


@dataclass(frozen=True)
class InputFiles:
    """The files and folders that a script's inputs name, as they were when the run was planned."""

    script: Script
    snapshots: dict[str, FileSnapshot]
    """By the text that names each."""

    @classmethod
    def find(cls, script: Script, home: Path, call: CallContext) -> "InputFiles":
        recipe = script.recipe
        if recipe is None or recipe.effect is not Effect.OUTWARD:
            return cls(script, {})
        call.check_files(lambda: file_uses(script, home))
        parameters = {parameter.name: parameter for parameter in recipe.parameters or ()}
        snapshots = {}
        for name, value in script.inputs.items():
            parameter = parameters.get(name)
            is_path = parameter is not None and parameter.type == "path"
            # A user's recipe may take a path as plain text, and a tip has no types at all.
            if not (is_path or recipe.is_local):
                continue
            for text in texts_in(value):
                if (is_path or _LOOKS_LIKE_A_PATH.match(text)) and _exists(path := expand_home(text, home)):
                    snapshots[text] = FileSnapshot.take(path, call)
                if parameter and parameter.is_sent:
                    _require_sendable(text, snapshots.get(text))
        return cls(script, snapshots)

    @property
    def descriptions(self) -> list[str]:
        """One line for each, with its real path."""
        lines = []
        for given, snapshot in self.snapshots.items():
            line = f"{snapshot.path} ({snapshot.size:,} bytes)"
            if given != str(snapshot.path):
                line += f", given as {given}"
            lines.append(line.replace("\n", "\\n"))
        return lines

    @property
    def hashes(self) -> str:
        return " ".join(snapshot.sha256 for snapshot in self.snapshots.values())

    def copy_sent_files(self, call: CallContext) -> "CopiedFiles":
        """Copy the files of `sent` parameters, so that nothing can change them after they were checked."""
        script = self.script
        parameters = script.recipe.parameters if script.recipe else None
        sent = [each for each in parameters or () if each.is_sent and script.inputs[each.name]]
        if not (sent and self.snapshots):
            return CopiedFiles(script, None)
        folder = Path(tempfile.mkdtemp(prefix="macwright-sent-"))

        def copy(given: str) -> str:
            own_folder = Path(tempfile.mkdtemp(dir=folder))  # Two files may have the same name.
            return str(self.snapshots[given].copy_into(own_folder, call))

        inputs = json.loads(script.arguments[0])
        try:
            for parameter in sent:
                value = inputs[parameter.name]
                inputs[parameter.name] = list(map(copy, value)) if parameter.is_list else copy(value)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return CopiedFiles(replace(script, arguments=[json.dumps(inputs)]), folder)


@dataclass(frozen=True)
class CopiedFiles:
    """A script whose inputs name private copies, and the temporary folder that holds those."""

    script: Script
    folder: Path | None

    def remove(self) -> None:
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)


def _exists(path: Path) -> bool:
    # Unlike pathlib's, these take any text, however long.
    return os.path.isfile(path) or os.path.isdir(path)  # noqa: PTH112, PTH113


def _require_sendable(given: str, snapshot: FileSnapshot | None) -> None:
    if snapshot is None:
        raise ToolError("not_found", f"There is no file or folder {given}.", "Check its path.")
    if snapshot.outside_link:
        cause = (
            f"{snapshot.outside_link} is a link out of its folder, so there is no telling what would leave."
        )
        raise ToolError("invalid_argument", cause, "Zip the folder first, or give its files one by one.")
