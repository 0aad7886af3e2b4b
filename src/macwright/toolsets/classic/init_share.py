"""Preparing a shared folder, and adding its Mac to the fleet file."""

import fcntl
import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from macwright.core.arguments import validated
from macwright.core.errors import ToolError
from macwright.core.files import private_folder
from macwright.core.results import Json, omit_empty
from macwright.toolsets.classic.fleet_file import FleetEntry, entries_in, listed_macs, read_document
from macwright.toolsets.classic.transport import files
from macwright.toolsets.classic.transport.mailbox import FOLDERS


def init_share(given_folder: Path, fleet_file: Path, details: Json) -> Json:
    """Safe to repeat: a folder that the fleet already has keeps its entry."""
    folder, details = os.path.normpath(given_folder.absolute()), omit_empty(dict(**details))
    validated(FleetEntry, {"id": "any", **details, "shared_folder": folder})
    with _alone_in(_real(fleet_file).parent):
        return _enrol(folder, fleet_file, details)


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """The folder is what is locked, because the file is replaced, and a lock file would be litter."""
    if not folder.exists():
        private_folder(folder)
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _enrol(folder: str, fleet_file: Path, details: Json) -> Json:
    document = {"fleet": []} if _is_blank(fleet_file) else read_document(fleet_file)
    listed = listed_macs(document, fleet_file)
    known = entries_in(document, fleet_file) if listed else []
    entry = next((one for one in known if one.shared_folder == folder), None)
    if is_new := entry is None:
        listed.append({"id": details.get("id") or _usual_id(folder), **details, "shared_folder": folder})
    try:
        entry = entry or entries_in(document, fleet_file)[-1]
    except ToolError as error:
        remedy = "That entry was not added. Try again with another `--id` or `--alias`."
        raise ToolError("invalid_argument", error.cause, remedy) from None
    if any(str(getattr(entry, key)).casefold() != value.strip().casefold() for key, value in details.items()):
        cause = f"That folder is already in {fleet_file} as `{entry.id}`, with other details."
        raise ToolError("invalid_argument", cause, "Edit its entry there.")
    if is_new and fleet_file.exists() and not os.access(fleet_file, os.W_OK):
        cause = f"The fleet file {fleet_file} is read-only."
        raise ToolError("file_error", cause, "Make it writable, or name another with `--config`.")

    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in FOLDERS:
        if not files.make_folder(Path(folder, name)) and not Path(folder, name).is_dir():
            raise ToolError("file_error", f"{folder}/{name} is not a folder.", "Move it out of the way.")
    if is_new:
        _save(document, _real(fleet_file))
    return {"id": entry.id, "shared_folder": folder, "fleet": str(fleet_file), "added": is_new}


def _usual_id(folder: str) -> str:
    if not (usual := re.sub(r"\W+", "-", Path(folder).name.lower()).strip("-")):
        raise ToolError(
            "invalid_argument", f"No id can be made from the name of {folder}.", "Give an `--id`."
        )
    return usual


def _is_blank(path: Path) -> bool:
    try:
        return path.stat().st_size == 0
    except FileNotFoundError:
        return True


def _real(path: Path) -> Path:
    """So that a link to the fleet file stays one. `Path.resolve` raises no OSError for a loop."""
    return Path(os.path.realpath(path))


def _save(document: Json, path: Path) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_text(json.dumps(document, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)
