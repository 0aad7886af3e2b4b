"""The content of a send: a text or a file, checked against the limits."""

import shutil
import stat
import uuid
from dataclasses import dataclass
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.file_snapshot import FileSnapshot
from macwright.core.file_use import Access, FileUse
from macwright.core.files import expand_home, private_folder

MAX_TEXT_CHARS = 20_000
MAX_FILE_BYTES = 100_000_000


@dataclass(frozen=True)
class OutgoingText:
    """A text that can be sent."""

    body: str

    def __post_init__(self) -> None:
        if not self.body.strip():
            raise ToolError("invalid_argument", "`body` is blank.", "Give the text to send.")
        check_text(self.body)


class OutgoingFile(FileSnapshot):
    """A file that can be sent. Its hash ties the user's approval to this content."""

    @classmethod
    def from_path(cls, given: str, call: CallContext) -> "OutgoingFile":
        path = _resolve(given, call)
        status = path.stat()
        if not stat.S_ISREG(status.st_mode) or not status.st_size:
            remedy = "Give a file that has content. To send a folder, zip it first."
            raise ToolError("invalid_argument", f"{path} is empty, or not a file.", remedy)
        if status.st_size > MAX_FILE_BYTES:
            raise ToolError("too_large", f"{path} is over iMessage's 100 MB.", "Send a link to it instead.")
        return cls.take(path, call)

    def stage(self, staging_folder: Path, call: CallContext) -> Path:
        """Copy the file to where the sandboxed Messages can read it. Messages may go on using that copy."""
        folder = private_folder(staging_folder / "macwright" / str(uuid.uuid4()))
        try:
            return self.copy_into(folder, call)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise


OutgoingContent = OutgoingText | OutgoingFile


def check_text(body: str) -> None:
    """Raise if the text is too long, or cannot be passed to a program."""
    if len(body) > MAX_TEXT_CHARS:
        cause = f"`body` has {len(body):,} characters, and the limit is {MAX_TEXT_CHARS:,}."
        raise ToolError("too_large", cause, "Send it in parts, or as a file.")
    if "\0" in body:
        raise ToolError("invalid_argument", "`body` holds a NUL character.", "Remove it.")


def _resolve(given: str, call: CallContext) -> Path:
    """The real path of a file, so that the user approves the file itself and not a link to it."""
    not_found = ToolError("not_found", f"There is no file {given!r}.", "Give its full path.")
    try:
        path = expand_home(given)
        if path.is_absolute():
            call.check_files(lambda: [FileUse(Access.READ, path)])
            return path.resolve(strict=True)
    except (FileNotFoundError, ValueError, RuntimeError):
        raise not_found from None
    if given.startswith("~"):  # The home folder of a user who does not exist.
        raise not_found
    raise ToolError("invalid_argument", f"`file` is {given!r}.", "Give its full path.")
