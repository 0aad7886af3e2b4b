"""Copying a file to or from a Mac, with both forks and its Finder information."""

import os
import stat
from dataclasses import replace
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.files import expand_home
from macwright.core.results import omit_empty
from macwright.toolsets.classic.forks import macbinary, native, on_disk
from macwright.toolsets.classic.forks.mac_file import MAX_NAME_LENGTH, MacFile
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol.commands import action, query
from macwright.toolsets.classic.protocol.failures import bad_reply_error
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.protocol.text import ENCODING, to_code, to_mac
from macwright.toolsets.classic.results import (
    ClassicAction,
    ClassicFetchedFile,
    ClassicFileInfo,
    ClassicSentFile,
)

MAX_BYTES = 256 * 2**20
_MACBINARY_OVERHEAD_BYTES = 2**16


def send(
    mac: ClassicMac,
    source: Path,
    path: str,
    call: CallContext,
    *,
    file_type: str | None,
    creator: str | None,
    unpack: bool,
    overwrite: bool,
) -> ClassicSentFile:
    """Copy the local file `source` to `path` on the Mac, which names a file or a folder."""
    file = _read_source(source, unpack)
    if file_type:
        file = replace(file, type=to_code(file_type, "type").encode(ENCODING))
    if creator:
        file = replace(file, creator=to_code(creator, "creator").encode(ENCODING))
    is_folder = path.endswith(":") or ":" not in path
    if is_folder:
        name = _checked_name(file.name)
        whole_path = f"{path.removesuffix(':')}:{name}"
    else:
        name = _checked_name(path.rpartition(":")[2])
        whole_path = path

    mac.require_extension(Capability.FILE_TRANSFER, call)
    with mac.exchange(call) as exchange, exchange.asset() as asset:
        command = action("stage_file", filename=asset.name, dest=whole_path, overwrite=int(overwrite))
        asset.write(macbinary.encode(replace(file, name=name)))
        reply = exchange.send(command)
    is_same_size = (reply.number("DATA"), reply.number("RESOURCE")) == (len(file.data), len(file.resources))
    if is_same_size:
        action_result = ClassicAction(outcome="confirmed")
    else:
        action_result = ClassicAction(outcome="unconfirmed", note="The Mac gives other sizes for its copy.")
    return {**action_result, "path": whole_path, **_describe(file)}


def fetch_destination(path: str, destination: str, *, pack: bool) -> Path:
    """Where the file at `path` on the Mac would be saved. `destination` names a local file or folder."""
    folder, _, name = path.rpartition(":")
    if not (folder and name):
        cause = f"{path!r} is a volume's or a folder's path, not a file's."
        raise ToolError("invalid_argument", cause, "Give one such as `Macintosh HD:Documents:Read Me`.")
    local = local_path(destination)
    if local.is_dir() or destination.endswith("/"):
        # A slash is an ordinary character on a Mac, and macOS also stores it as a colon.
        local_name = name.replace("/", ":")
        local /= f"{local_name}.bin" if pack else local_name
    return local


def fetch(
    mac: ClassicMac, path: str, local: Path, call: CallContext, *, pack: bool, overwrite: bool
) -> ClassicFetchedFile:
    """Copy the file at `path` on the Mac to the file `local`."""
    _check_destination(local, overwrite)

    mac.require_extension(Capability.FILE_TRANSFER, call)
    with mac.exchange(call) as exchange, exchange.asset() as asset:
        exchange.send(query("retrieve_file", path=path, filename=asset.name, maxkb=MAX_BYTES // 1024))
        content = asset.read(MAX_BYTES + _MACBINARY_OVERHEAD_BYTES)
    try:
        file = macbinary.decode(content)
    except ValueError as problem:
        raise bad_reply_error(f"the file is damaged, as {problem}") from None

    _check_destination(local, overwrite)  # The copy may have taken minutes.
    resource_file = None
    if pack:
        on_disk.write(MacFile(local.name, content, modified=file.modified), local)
    else:
        on_disk.write(file, local)
        if not (file.is_plain or native.IS_AVAILABLE):
            resource_file = str(on_disk.appledouble_path(local))
    return omit_empty(
        ClassicFetchedFile(
            outcome="confirmed", destination=str(local), resource_file=resource_file, **_describe(file)
        )
    )


def local_path(given: str) -> Path:
    if "\0" in given:
        raise ToolError("invalid_argument", "A path cannot hold a null character.", "Remove it.")
    return expand_home(given).absolute()


def _read_source(source: Path, unpack: bool) -> MacFile:
    status = source.stat()
    if not stat.S_ISREG(status.st_mode):
        raise ToolError("invalid_argument", f"{source} is not a file.", "Send files one at a time.")
    if status.st_size > MAX_BYTES:
        cause = f"{source} has {status.st_size:,} bytes, and a transfer can take {MAX_BYTES:,}."
        raise ToolError("too_large", cause, "Put it in the shared folder, and copy it on the Mac.")
    try:
        file = on_disk.read(source)
    except ValueError as problem:
        remedy = "Replace that file, or delete it to send only the data fork."
        raise ToolError("file_error", f"{source} cannot be sent: {problem}.", remedy) from None
    if not (unpack and macbinary.is_macbinary(file.data)):
        return file
    try:
        return macbinary.decode(file.data)
    except ValueError as problem:
        remedy = "Get a whole copy, or turn `unpack` off to send it as it is."
        raise ToolError("file_error", f"{source} cannot be unpacked: {problem}.", remedy) from None


def _checked_name(given: str) -> str:
    name = to_mac(given.replace(":", "/"), "file's name")
    if len(name) > MAX_NAME_LENGTH:
        cause = f"The name {name!r} has {len(name)} characters, and a Mac allows {MAX_NAME_LENGTH}."
        raise ToolError("invalid_argument", cause, "End `path` in a shorter one.")
    return name


def _check_destination(local: Path, overwrite: bool) -> None:
    if not local.parent.is_dir():
        raise ToolError("not_found", f"There is no folder {local.parent}.", "Make it, or choose another.")
    if os.path.lexists(local) and not local.is_file():
        raise ToolError("invalid_argument", f"{local} is there, and is not a file.", "Give a file's name.")
    if overwrite:
        return
    for taken in (local, *on_disk.side_files_of(local)):
        if os.path.lexists(taken):
            raise ToolError("file_error", f"{taken} is there already.", "Give another name, or `overwrite`.")


def _describe(file: MacFile) -> ClassicFileInfo:
    return omit_empty(
        ClassicFileInfo(
            type=file.type.strip(b"\0").decode(ENCODING),
            creator=file.creator.strip(b"\0").decode(ENCODING),
            data_bytes=len(file.data),
            resource_bytes=len(file.resources),
        )
    )
