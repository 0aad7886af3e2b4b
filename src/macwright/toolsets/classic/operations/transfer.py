"""Copying a file to or from a Mac, with both forks and its Finder information."""

import os
import stat
from dataclasses import replace
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.files import expand_home
from macwright.core.results import Json, omit_empty
from macwright.toolsets.classic.forks import macbinary, native, on_disk
from macwright.toolsets.classic.forks.mac_file import MAX_NAME_LENGTH, MacFile
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol.commands import action, query
from macwright.toolsets.classic.protocol.failures import unreadable
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.protocol.text import ENCODING, to_code, to_mac

MAX_BYTES = 256 * 2**20
_OVERWRITE = "Give another name, or `overwrite`."


def send(
    mac: ClassicMac,
    source: str,
    path: str,
    call: CallContext,
    *,
    codes: dict[str, str | None],
    unpack: bool,
    overwrite: bool,
) -> Json:
    file = _read(_local_path(source), unpack)
    if kind := codes["type"]:
        file = replace(file, type=to_code(kind, "type").encode(ENCODING))
    if creator := codes["creator"]:
        file = replace(file, creator=to_code(creator, "creator").encode(ENCODING))
    is_into_folder = path.endswith(":") or ":" not in path
    name = _checked_name(file.name if is_into_folder else path.rpartition(":")[2])
    whole_path = f"{path.removesuffix(':')}:{name}" if is_into_folder else path

    mac.require_extra(Capability.FILE_TRANSFER, call)
    with mac.turn(call) as turn, turn.asset() as asset:
        command = action("stage_file", filename=asset.name, dest=whole_path, overwrite=int(overwrite))
        asset.write(macbinary.encode(replace(file, name=name)))
        reply = turn.send(command)
    facts = {"path": whole_path, **_describe(file)}
    if (reply.number("DATA"), reply.number("RESOURCE")) == (len(file.data), len(file.resources)):
        return {"outcome": "confirmed", **facts}
    return {"outcome": "unconfirmed", **facts, "note": "The Mac gives other sizes for its copy."}


def fetch(
    mac: ClassicMac, path: str, destination: str, call: CallContext, *, pack: bool, overwrite: bool
) -> Json:
    folder, _, name = path.rpartition(":")
    if not (folder and name):
        cause = f"{path!r} is a volume's or a folder's path, not a file's."
        raise ToolError("invalid_argument", cause, "Give one such as `Macintosh HD:Documents:Read Me`.")
    local = _local_path(destination)
    if local.is_dir() or destination.endswith("/"):
        # A slash is an ordinary character on a Mac, and macOS also stores it as a colon.
        local /= name.replace("/", ":") + (".bin" if pack else "")
    _require_room(local, overwrite)

    mac.require_extra(Capability.FILE_TRANSFER, call)
    with mac.turn(call) as turn, turn.asset() as asset:
        turn.send(query("retrieve_file", path=path, filename=asset.name, maxkb=MAX_BYTES // 1024))
        content = asset.read(MAX_BYTES + 2**16)
    try:
        file = macbinary.decode(content)
    except ValueError as problem:
        raise unreadable(f"the file is damaged, as {problem}") from None

    _require_room(local, overwrite)  # The copy may have taken minutes.
    on_disk.write(MacFile(local.name, content, modified=file.modified) if pack else file, local)
    has_double = not (pack or file.is_plain or native.IS_AVAILABLE)
    beside = omit_empty({"resource_file": has_double and str(on_disk.apple_double(local))})
    return {"outcome": "confirmed", "destination": str(local), **beside, **_describe(file)}


def _local_path(given: str) -> Path:
    if "\0" in given:
        raise ToolError("invalid_argument", "A path cannot hold a null character.", "Remove it.")
    return expand_home(given).absolute()


def _read(source: Path, unpack: bool) -> MacFile:
    facts = source.stat()
    if not stat.S_ISREG(facts.st_mode):
        raise ToolError("invalid_argument", f"{source} is not a file.", "Send files one at a time.")
    if facts.st_size > MAX_BYTES:
        cause = f"{source} has {facts.st_size:,} bytes, and a transfer can take {MAX_BYTES:,}."
        raise ToolError("too_large", cause, "Put it in the shared folder, and copy it on the Mac.")
    try:
        file = on_disk.read(source)
    except ValueError as problem:
        remedy = "Replace that file, or delete it to send only the data fork."
        raise ToolError("file_error", f"{source} cannot be sent: {problem}.", remedy) from None
    try:
        return macbinary.decode(file.data) if unpack and macbinary.is_macbinary(file.data) else file
    except ValueError as problem:
        remedy = "Get a whole copy, or turn `unpack` off to send it as it is."
        raise ToolError("file_error", f"{source} cannot be unpacked: {problem}.", remedy) from None


def _checked_name(given: str) -> str:
    name = to_mac(given.replace(":", "/"), "file's name")
    if len(name) > MAX_NAME_LENGTH:
        cause = f"The name {name!r} has {len(name)} characters, and a Mac allows {MAX_NAME_LENGTH}."
        raise ToolError("invalid_argument", cause, "End `path` in a shorter one.")
    return name


def _require_room(local: Path, overwrite: bool) -> None:
    if not local.parent.is_dir():
        raise ToolError("not_found", f"There is no folder {local.parent}.", "Make it, or choose another.")
    if os.path.lexists(local) and not local.is_file():
        raise ToolError("invalid_argument", f"{local} is there, and is not a file.", "Give a file's name.")
    for taken in filter(os.path.lexists, () if overwrite else (local, *on_disk.side_files_of(local))):
        raise ToolError("file_error", f"{taken} is there already.", _OVERWRITE)


def _describe(file: MacFile) -> Json:
    codes = omit_empty(
        {
            "type": file.type.strip(b"\0").decode(ENCODING),
            "creator": file.creator.strip(b"\0").decode(ENCODING),
        }
    )
    return {**codes, "data_bytes": len(file.data), "resource_bytes": len(file.resources)}
