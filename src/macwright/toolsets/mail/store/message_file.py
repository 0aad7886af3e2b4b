"""A message's file and its detached attachments. The index's workers import this, so it stays light."""

import os
import stat
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from macwright.appdata.errors import DecodeError
from macwright.core.files import FileTooLargeError
from macwright.toolsets.mail.mime.body import BodyText, attachments_in, body_of, enclosed_body, is_encrypted
from macwright.toolsets.mail.mime.emlx import parse_emlx
from macwright.toolsets.mail.mime.parts import Part, parse_message, starts_with_header

MAX_FILE_BYTES = 100_000_000
NO_FILE = 0
"""The signature of a file that is not there."""


class Gap(StrEnum):
    """Why some or all of a body cannot be read."""

    NOT_DOWNLOADED = "not_downloaded"
    DAMAGED = "damaged"
    ENCRYPTED = "encrypted"
    TOO_LARGE = "too_large"


class FoundFile(NamedTuple):
    """Where a message's file is."""

    path: str
    signature: int
    """Differs after the file is written again, or its permissions change."""


@dataclass
class MessageFile:
    """What could be read of a message. A fault in the file is in `gap`, and is never raised."""

    found: FoundFile | None
    root: Part | None = None
    body: list[BodyText] = field(default_factory=list)
    attachments: list[Part] = field(default_factory=list)
    gap: Gap | None = None
    damage: str = ""

    def detached_file(self, part: Part) -> Path | None:
        """A part's own file. Mail makes up a name for a part with none, so its folder is listed."""
        assert self.found
        message = Path(self.found.path)
        folder = message.parents[1] / "Attachments" / message.name.partition(".")[0] / part.number
        try:
            # A link could lead to any of the user's files.
            files = [file for file in folder.iterdir() if file.name != ".DS_Store" and not file.is_symlink()]
            if folder.is_symlink() or folder.parent.is_symlink():
                return None
            return min((file for file in files if file.is_file() or file.is_dir()), default=None)
        except OSError:
            return None

    def text_of(self, part: Part) -> bytes:
        """A body part's content, wherever it is. If it is nowhere, that is recorded in `gap`."""
        content = part.content()
        if part.headers.is_detached and not content.strip():
            if (file := self.detached_file(part)) and file.is_file():
                return _read(str(file))
            self.gap = Gap.NOT_DOWNLOADED
        return content

    def enclosed_message(self, part: Part) -> list[BodyText] | None:
        """The body of an attachment that is itself a message. None if it is not one, or cannot be read."""
        if part.headers.mime_type != "message/rfc822" and not part.headers.filename.lower().endswith(".eml"):
            return None
        with suppress(Exception):  # As in `read_message`.
            file = self.detached_file(part)
            content = _read(str(file)) if file else part.content()
            if starts_with_header(content, 0, len(content)):
                return enclosed_body(parse_message(content, 0, len(content)).root, Part.content)
        return None


def find_file(data_folders: Sequence[str], message_id: int) -> FoundFile | None:
    digits = "".join(f"{digit}/" for digit in reversed(str(message_id)[:-3]))
    for folder in data_folders:
        for suffix in ("emlx", "partial.emlx"):
            path = f"{folder}/{digits}Messages/{message_id}.{suffix}"
            with suppress(OSError):
                status = os.stat(path)  # noqa: PTH116 - pathlib would be a fifth of the cost of indexing
                if stat.S_ISREG(status.st_mode):
                    state = f"{suffix} {status.st_size} {status.st_ctime_ns}"
                    return FoundFile(path, zlib.crc32(state.encode()) + 1)
    return None


def read_message(data_folders: Sequence[str], message_id: int) -> MessageFile:
    message = MessageFile(find_file(data_folders, message_id))
    try:
        _fill(message)
    except FileNotFoundError:  # Mail has just moved it.
        return MessageFile(None, gap=Gap.NOT_DOWNLOADED)
    except FileTooLargeError:
        return MessageFile(message.found, gap=Gap.TOO_LARGE)
    except OSError as error:
        return MessageFile(message.found, gap=Gap.DAMAGED, damage=(error.strerror or str(error)).lower())
    except DecodeError as error:
        return MessageFile(message.found, gap=Gap.DAMAGED, damage=str(error))
    except Exception:  # `email` and the codecs let out many kinds, and one message must not stop a search.
        return MessageFile(message.found, gap=Gap.DAMAGED, damage="it is not valid MIME")
    return message


def _fill(message: MessageFile) -> None:
    if not message.found:
        message.gap = Gap.NOT_DOWNLOADED
        return
    message.root, damage = parse_emlx(_read(message.found.path))
    message.body = body_of(message.root, message.text_of)
    message.attachments = list(attachments_in(message.root))
    if damage:
        message.gap = Gap.DAMAGED
        message.damage = damage
    elif is_encrypted(message.root):
        message.gap = Gap.ENCRYPTED
    elif message.found.path.endswith(".partial.emlx") and not (message.body or message.attachments):
        message.gap = Gap.NOT_DOWNLOADED


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
            raise FileTooLargeError
        return file.readall()
