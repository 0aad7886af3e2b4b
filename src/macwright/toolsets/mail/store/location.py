"""Finding Mail's store, and a mailbox's folders within it."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from macwright.appdata.sqlite.database import Connection
from macwright.appdata.sqlite.snapshot import wal_of
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.macos.permissions import full_disk_access_denied

_INDEX = "MailData/Envelope Index"

ENVELOPE_INDEX = DatabaseSpec(
    "Mail",
    required_table="messages",
    required_column="date_received",
    remedy="Set `mail_dir` to a copy of ~/Library/Mail, or leave it unset for this Mac's own.",
    optional_tables={
        "labels": "message_id, mailbox_id",
        "attachments": "message, name",
        "summaries": "summary",
        "recipients": "message, address, type, position",
    },
)


@dataclass(frozen=True)
class Store(DatabaseFile):
    """An Envelope Index, in a folder such as ~/Library/Mail/V10."""

    @cached_property
    def folder(self) -> Path:
        return self.path.parent.parent

    @cached_property
    def accounts_file(self) -> Path:
        """It is looked for beside the store, so that a copy never takes this Mac's names."""
        return self.folder.parent.parent / "Accounts/Accounts4.sqlite"

    @cached_property
    def accounts_map(self) -> Path:
        return self.path.parent / "Signatures/AccountsMap.plist"

    @cached_property
    def account_sources(self) -> list[Path]:
        return [self.accounts_file, wal_of(self.accounts_file), self.accounts_map]


Envelope = Connection[Store]


def find_store(chosen: Path) -> Store:
    """`chosen` is Mail's folder, one version's folder, its MailData, or the Envelope Index itself."""
    try:
        names = os.listdir(chosen)  # noqa: PTH208 - this runs on every call, and pathlib is slow
        versions = sorted((int(name[1:]) for name in names if re.fullmatch("V[0-9]+", name)), reverse=True)
        places = [*(f"V{version}/{_INDEX}" for version in versions), _INDEX, _INDEX.partition("/")[2]]
        stores = [_store_at(chosen, place) for place in places]
        return next((store for store in stores if store.path.exists()), stores[0])
    except NotADirectoryError:
        return Store(chosen)
    except FileNotFoundError:
        return Store(chosen / "V10" / _INDEX)
    except PermissionError:
        raise full_disk_access_denied(chosen, "Mail") from None


@lru_cache(maxsize=16)
def _store_at(folder: Path, place: str) -> Store:
    return Store(folder / place)


def data_folders(store: Store, account_id: str, path: Sequence[str]) -> tuple[str, ...]:
    """A mailbox's `Data` folders."""
    names = [account_id, *(f"{name}.mbox" for name in path)]
    if any("/" in name or "\0" in name or name == ".." for name in names):
        return ()
    folder = "/".join([str(store.folder), *names])
    if not (children := _listing(folder)):
        folder = _respelt(str(store.folder), names)
        children = _listing(folder)
    inner = [name for name in children if not name.endswith((".mbox", ".plist"))]
    return tuple(f"{folder}/{name}" if name == "Data" else f"{folder}/{name}/Data" for name in inner)


def _respelt(folder: str, names: Sequence[str]) -> str:
    """A Mac ignores case and Unicode form in a path, and a copy's file system may not."""
    for name in names:
        folder += "/" + next(
            (child for child in _listing(folder) if _name_key(child) == _name_key(name)), name
        )
    return folder


def _listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208
    except OSError:
        return []


def _name_key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
