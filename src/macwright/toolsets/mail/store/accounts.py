"""The names and addresses of Mail's accounts, which the Envelope Index knows only by their ids."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from macwright.appdata.errors import DecodeError
from macwright.appdata.plists import MAX_BYTES, dig_text, load_plist
from macwright.appdata.sqlite.database import Database
from macwright.appdata.sqlite.snapshot import file_state
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.files import read_bounded
from macwright.toolsets.mail.store.location import Store

ACCOUNTS_DB = DatabaseSpec(
    "Internet Accounts",
    required_table="ZACCOUNT",
    required_column="ZIDENTIFIER",
    remedy="Open Internet Accounts in System Settings.",
)


@dataclass(frozen=True)
class Account:
    """One of Mail's accounts."""

    id: str
    description: str = ""
    address: str = ""

    @property
    def names(self) -> list[str]:
        """Each way to refer to it, the best first."""
        return [name for name in (self.description, self.address, self.id) if name]

    @property
    def name(self) -> str:
        return self.names[0]


@dataclass(frozen=True)
class Accounts:
    """Every account that has a name or an address."""

    by_id: dict[str, Account]
    problem: ToolError | None
    """Why the system's list of accounts could not be read, although it is there."""

    def get(self, scheme: str, account_id: str) -> Account:
        if scheme == "local":
            return Account(account_id, "On My Mac")
        known = self.by_id.get(account_id.upper(), Account(account_id))
        return Account(account_id, known.description, known.address)


def accounts_fingerprint(store: Store) -> object:
    """Differs whenever `read_accounts` might give something new."""
    try:
        return [file_state(path) for path in store.account_sources]
    except OSError:
        return object()


def read_accounts(store: Store, database: Database, call: CallContext) -> Accounts:
    by_id = {}
    problem = None
    for account_id, entry in read_plist(store.accounts_map).items():
        user = (dig_text(entry, "AccountURL") or "").partition("://")[2].partition("/")[0].partition("@")[0]
        by_id[str(account_id).upper()] = Account(account_id, address=_address(unquote(user)))
    try:
        for account_id, description, user in _system_accounts(store, database, call):
            known = by_id.get(account_id, Account(account_id))
            by_id[account_id] = Account(account_id, description, _address(user) or known.address)
    except ToolError as error:
        call.check()
        problem = None if error.code == "database_missing" else error
    return Accounts(by_id, problem)


def read_plist(path: Path) -> dict[Any, Any]:
    """Empty if it is absent or damaged: Mail's property lists only add detail."""
    with suppress(OSError, DecodeError):
        return load_plist(read_bounded(path, MAX_BYTES))
    return {}


def _system_accounts(store: Store, database: Database, call: CallContext) -> list[Any]:
    """The mail account of iCloud or Google is a child, whose parent has the name."""
    with database.read(DatabaseFile(store.accounts_file), call) as db:

        def own_or_inherited(column: str) -> str:
            if not db.schema.has("ZACCOUNT", column):
                return "''"
            return f"CAST(coalesce(nullif(own.{column}, ''), parent.{column}, '') AS TEXT)"

        parent = "own.ZPARENTACCOUNT" if db.schema.has("ZACCOUNT", "ZPARENTACCOUNT") else "NULL"
        return db.rows(
            f"""SELECT upper(own.ZIDENTIFIER), {own_or_inherited("ZACCOUNTDESCRIPTION")},
                {own_or_inherited("ZUSERNAME")}
            FROM ZACCOUNT own LEFT JOIN ZACCOUNT parent ON parent.ROWID = {parent}
            WHERE own.ZIDENTIFIER IS NOT NULL"""
        )


def _address(user: str) -> str:
    return user.lower() if "@" in user else ""
