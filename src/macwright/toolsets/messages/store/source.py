"""Finding a Messages database: a Mac's own chat.db, a copy of one, or an iPhone backup."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from macwright.appdata.contacts.address_book import own_address_book
from macwright.appdata.errors import DecodeError
from macwright.appdata.plists import load_plist
from macwright.appdata.sqlite.database import Connection
from macwright.appdata.sqlite.spec import DatabaseFile
from macwright.core.errors import ToolError
from macwright.macos.permissions import full_disk_access_denied
from macwright.toolsets.messages.store.schema import CHAT_DB

_MESSAGES = Path("Library/Messages")
_OWN_FOLDERS = ("Attachments", "StickerCache")
_APP_FOLDERS = (("Library", "Messages"), ("Library", "SMS"))
"""Where those folders are on a Mac, and on an iPhone."""


@dataclass(frozen=True)
class Source(DatabaseFile):
    """A Messages database, with the places of its attachments and contacts."""

    home: Path
    backup: Path | None = None
    """The folder of the iPhone backup that it is in."""

    @property
    def is_own(self) -> bool:
        """Whether this is the database that Messages uses on this Mac."""
        return self.path == Path(os.path.realpath(self.home / _MESSAGES / "chat.db"))

    @property
    def kind(self) -> str:
        """What sort of database this is, in words for the user."""
        if self.backup:
            return "iPhone backup"
        return "this Mac's Messages" if self.is_own else "database file"

    @property
    def address_book(self) -> Path:
        if self.backup:
            return _backup_file(self.backup, "HomeDomain-Library/AddressBook/AddressBook.sqlitedb")
        return own_address_book(self.home)

    @property
    def attachments_folder(self) -> Path:
        return self.path.parent / "Attachments"

    @property
    def staging_folder(self) -> Path:
        """Where the sandboxed Messages can read a file that is to be sent."""
        return self.home / _MESSAGES / "Attachments"

    def attachment_file(self, stored: str) -> Path:
        """The file for an attachment's stored path, which need not exist.

        A row can name any path, so one that leads outside Messages' own folders is refused.
        """
        outside = ToolError(
            "outside_messages",
            f"The attachment is at {stored}, outside Messages' own folders.",
            "macwright does not read files elsewhere. The user can open it in Messages.",
        )
        parts = PurePosixPath(stored).parts
        if ".." in parts or "\0" in stored:
            raise outside
        if self.backup:
            relative = stored.removeprefix("~/").removeprefix("/var/mobile/")
            if not relative.startswith(tuple(f"Library/SMS/{folder}/" for folder in _OWN_FOLDERS)):
                raise outside
            roots = [self.backup]
            candidates = [_backup_file(self.backup, f"MediaDomain-{relative}")]
        else:
            bases = [self.path.parent, self.home / _MESSAGES]
            roots = [base / folder for base in bases for folder in _OWN_FOLDERS]
            # A copied history keeps the first Mac's paths, with its folders beside the database.
            tail = _tail_from_own_folder(parts)
            candidates = [base.joinpath(*tail) for base in bases] if tail else [Path(stored)]
        chosen = next(filter(os.path.lexists, candidates), candidates[0])
        found = Path(os.path.realpath(chosen))
        if not any(found.is_relative_to(os.path.realpath(root)) for root in roots):
            raise outside
        return found


MessagesDb = Connection[Source]
"""A connection to a Messages database, for the length of one call."""


def find_source(configured: Path | None, home: Path) -> Source:
    """Find the database at the configured file or folder, or else this Mac's own."""
    path = configured or home / _MESSAGES / "chat.db"
    try:
        path = Path(os.path.realpath(path, strict=True))
        if path.is_dir():
            return _source_in_folder(path, home)
    except PermissionError:
        raise full_disk_access_denied(path, CHAT_DB.app) from None
    except OSError:
        raise CHAT_DB.missing(path) from None
    return Source(path, home)


def _source_in_folder(folder: Path, home: Path) -> Source:
    names = {entry.name.lower(): entry for entry in folder.iterdir()}
    for name in ("chat.db", "sms.db"):
        if name in names:
            return Source(names[name].resolve(), home)
    if "manifest.plist" in names and _is_encrypted(names["manifest.plist"]):
        raise ToolError(
            "encrypted_backup",
            f"The iPhone backup in {folder} is encrypted.",
            "Decrypt it first, or make a new backup in Finder with “Encrypt local backup” off.",
        )
    database = _backup_file(folder, "HomeDomain-Library/SMS/sms.db")
    if not database.exists():
        cause = f"The folder {folder} holds no chat.db or sms.db, and is not an iPhone backup with messages."
        remedy = f"{CHAT_DB.remedy} A backup is the folder with Manifest.plist."
        raise ToolError("database_missing", cause, remedy)
    return Source(database, home, backup=folder, is_frozen=True)


def _is_encrypted(manifest: Path) -> bool:
    try:
        return bool(load_plist(manifest.read_bytes()).get("IsEncrypted"))
    except DecodeError:
        return False


def _backup_file(backup: Path, domain_and_path: str) -> Path:
    """Where a backup keeps one of the phone's files: under the hash of its domain and path."""
    name = hashlib.sha1(domain_and_path.encode(), usedforsecurity=False).hexdigest()
    flat = backup / name  # Until iOS 9.
    return flat if flat.exists() else backup / name[:2] / name


def _tail_from_own_folder(parts: tuple[str, ...]) -> tuple[str, ...]:
    """The end of a path, from Messages' own folder on. It is empty if the path has no such folder."""
    for position in range(2, len(parts)):
        if parts[position - 2 : position] in _APP_FOLDERS and parts[position] in _OWN_FOLDERS:
            return parts[position:]
    return ()
