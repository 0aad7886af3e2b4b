"""`classic init`: preparing a shared folder, and adding its Mac to the fleet file."""

import fcntl
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NotRequired

from typing_extensions import TypedDict

from macwright.core.arguments import validated
from macwright.core.errors import ToolError
from macwright.core.files import atomic_write, private_folder
from macwright.core.results import Json
from macwright.toolsets.classic.fleet_file import FleetEntry, listed_macs, parse_entries, read_document
from macwright.toolsets.classic.transport import files
from macwright.toolsets.classic.transport.mailbox import FOLDERS


class ClassicShareSetup(TypedDict):
    """What `classic init` did."""

    id: str
    """The Mac's id in the fleet."""
    shared_folder: str
    """The folder that was prepared."""
    fleet: str
    """The fleet file."""
    added: bool
    """False if the fleet had that folder already."""
    agent: NotRequired[str]
    """What became of the Classic agent: `installed`, `current` or `kept`. Absent with `--no-agent`."""


def init_share(
    given_folder: Path, fleet_file: Path, given_details: Mapping[str, str | None]
) -> ClassicShareSetup:
    """Make the share's folders and its fleet entry. A folder that the fleet already has keeps its entry."""
    folder = os.path.normpath(given_folder.absolute())
    details = {key: value for key, value in given_details.items() if value}
    validated(FleetEntry, {"id": "any", **details, "shared_folder": folder})
    with _lock_folder(_resolve_links(fleet_file).parent):
        return _add_to_fleet(folder, fleet_file, details)


@contextmanager
def _lock_folder(folder: Path) -> Iterator[None]:
    """Lock the fleet file's folder: the file itself is replaced, and a lock file would be left behind."""
    if not folder.exists():
        private_folder(folder)
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _add_to_fleet(folder: str, fleet_file: Path, details: dict[str, str]) -> ClassicShareSetup:
    document = {"fleet": []} if _is_missing_or_empty(fleet_file) else read_document(fleet_file)
    listed = listed_macs(document, fleet_file)
    known = parse_entries(document, fleet_file) if listed else []
    entry = next((each for each in known if each.shared_folder == folder), None)
    is_new = entry is None
    if is_new:
        listed.append({"id": details.get("id") or _default_id(folder), **details, "shared_folder": folder})
    try:
        entry = entry or parse_entries(document, fleet_file)[-1]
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
        _save(document, _resolve_links(fleet_file))
    return {"id": entry.id, "shared_folder": folder, "fleet": str(fleet_file), "added": is_new}


def _default_id(folder: str) -> str:
    default = re.sub(r"\W+", "-", Path(folder).name.lower()).strip("-")
    if not default:
        raise ToolError(
            "invalid_argument", f"No id can be made from the name of {folder}.", "Give an `--id`."
        )
    return default


def _is_missing_or_empty(path: Path) -> bool:
    try:
        return path.stat().st_size == 0
    except FileNotFoundError:
        return True


def _resolve_links(path: Path) -> Path:
    """Follow links, so that saving keeps them. `Path.resolve` would raise no OSError for a loop."""
    return Path(os.path.realpath(path))


def _save(document: Json, path: Path) -> None:
    with atomic_write(path, private=False) as draft:
        draft.write_text(json.dumps(document, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
