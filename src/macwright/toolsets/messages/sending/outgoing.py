"""What is to be sent: a text, or a file."""

import hashlib
import shutil
import stat
import uuid
from dataclasses import dataclass
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.core.files import private_folder
from macwright.core.results import Json

MAX_TEXT_CHARS = 20_000
MAX_FILE_BYTES = 100_000_000


@dataclass(frozen=True)
class Text:
    body: str

    def __post_init__(self) -> None:
        if not self.body.strip():
            raise ToolError("invalid_argument", "`body` is blank.", "Give the text to send.")
        check_text(self.body)

    @property
    def preview(self) -> Json:
        return {"body": self.body}


@dataclass(frozen=True)
class File:
    path: Path
    size: int
    sha256: str

    @classmethod
    def at(cls, given: str) -> "File":
        try:
            path = Path(given).expanduser()
            if not path.is_absolute():
                raise ToolError("invalid_argument", f"`file` is {given!r}.", "Give its full path.")
            # The person approves the real file, not a link that stands for it.
            path = path.resolve(strict=True)
        except (FileNotFoundError, ValueError, RuntimeError):
            raise ToolError("not_found", f"There is no file {given!r}.", "Give its full path.") from None
        status = path.stat()
        if not stat.S_ISREG(status.st_mode) or not status.st_size:
            raise ToolError("invalid_argument", f"{path} is empty, or not a file.", "Zip a folder first.")
        if status.st_size > MAX_FILE_BYTES:
            raise ToolError("too_large", f"{path} is over iMessage's 100 MB.", "Send a link to it instead.")
        return cls(path, status.st_size, _sha256(path))

    @property
    def preview(self) -> Json:
        return {"file": str(self.path), "size": self.size, "sha256": self.sha256}

    def stage(self, attachments: Path) -> Path:
        """Copy it to where the sandboxed Messages can read it. Messages may go on using that copy."""
        copy = private_folder(attachments / "macwright" / str(uuid.uuid4())) / self.path.name
        try:
            shutil.copyfile(self.path, copy)
            if _sha256(copy) != self.sha256:
                raise ToolError("plan_changed", f"{self.path} changed. Nothing was sent.", "Call again.")
        except BaseException:
            shutil.rmtree(copy.parent, ignore_errors=True)
            raise
        return copy


def check_text(body: str) -> None:
    if len(body) > MAX_TEXT_CHARS:
        cause = f"`body` has {len(body):,} characters, and the limit is {MAX_TEXT_CHARS:,}."
        raise ToolError("too_large", cause, "Send it in parts, or as a file.")
    if "\0" in body:
        raise ToolError("invalid_argument", "`body` holds a NUL character.", "Remove it.")


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
