"""Preparing a shared folder, and adding its Mac to the fleet file."""

import json
import os
import re
import shutil
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.core.files import private_folder
from macwright.core.results import Json, sparse
from macwright.toolsets.classic.fleet_file import entries_in, listed_macs, read_document
from macwright.toolsets.classic.transport import files
from macwright.toolsets.classic.transport.mailbox import FOLDERS


def enrol(given_folder: Path, fleet_file: Path, details: Json) -> Json:
    """Safe to repeat: a folder that the fleet already has keeps its entry."""
    folder, details = os.path.normpath(given_folder.absolute()), sparse(**details)
    document = read_document(fleet_file) if fleet_file.exists() else {"fleet": []}
    listed = listed_macs(document, fleet_file)
    known = entries_in(document, fleet_file) if listed else []
    entry = next((one for one in known if one.shared_folder == folder), None)
    if is_new := entry is None:
        usual_id = re.sub(r"\W+", "-", Path(folder).name.lower()).strip("-")
        listed.append({"id": usual_id, **details, "shared_folder": folder})
    try:
        entry = entry or entries_in(document, fleet_file)[-1]
    except ToolError as error:
        remedy = "That entry was not added. Try again with another `--id`, or other options."
        raise ToolError("invalid_argument", error.cause, remedy) from None
    if any(str(getattr(entry, key)).casefold() != value.strip().casefold() for key, value in details.items()):
        cause = f"That folder is already in {fleet_file} as `{entry.id}`, with other details."
        raise ToolError("invalid_argument", cause, "Edit its entry there.")

    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in FOLDERS:
        if not files.make_folder(Path(folder, name)) and not Path(folder, name).is_dir():
            raise ToolError("file_error", f"{folder}/{name} is not a folder.", "Move it out of the way.")
    if is_new:
        _save(document, fleet_file.resolve())
    return {"id": entry.id, "shared_folder": folder, "fleet": str(fleet_file), "added": is_new}


def _save(document: Json, path: Path) -> None:
    if not path.parent.exists():
        private_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_text(json.dumps(document, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)
