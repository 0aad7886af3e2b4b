"""The mailboxes of every account, and finding them by what people call them."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from urllib.parse import unquote

from macwright.appdata.hiding import Hidden, is_inside
from macwright.appdata.words.folding import fold
from macwright.core.errors import ToolError, suggest
from macwright.toolsets.mail.store.accounts import Account, Accounts, read_plist
from macwright.toolsets.mail.store.location import Envelope
from macwright.toolsets.mail.store.roles import DeclaredRoles, Role, declared_roles, role_named, role_of


@dataclass(frozen=True)
class Mailbox:
    """A mailbox, or one of Gmail's labels."""

    id: int
    account: Account
    path: tuple[str, ...]
    role: Role | None
    is_label: bool

    @cached_property
    def name(self) -> str:
        return unicodedata.normalize("NFC", "/".join(self.path))

    @property
    def full_name(self) -> str:
        return f"{self.account.name}/{self.name}"

    @property
    def spellings(self) -> list[list[str]]:
        """Each path by which a setting may name it."""
        paths = [self.path, (self.role,)] if self.role else [self.path]
        return [[name, *path] for name in self.account.names for path in paths]


class Mailboxes:
    """A store's mailboxes. Those that the setting `hide` covers are only in `hidden`."""

    def __init__(self, mailboxes: Iterable[Mailbox], hide: Hidden) -> None:
        self.visible: dict[int, Mailbox] = {}
        self.hidden: dict[int, Mailbox] = {}
        for mailbox in mailboxes:
            is_hidden = hide and any(map(hide.covers, mailbox.spellings))
            (self.hidden if is_hidden else self.visible)[mailbox.id] = mailbox

    @cached_property
    def accounts(self) -> list[Account]:
        return list(dict.fromkeys(mailbox.account for mailbox in self.visible.values()))

    def with_role(self, *roles: Role) -> frozenset[int]:
        return frozenset(mailbox.id for mailbox in self.visible.values() if mailbox.role in roles)

    def find(self, account: str | None, name: str | None) -> list[Mailbox]:
        """All that fit: `Inbox` means that of every account."""
        mailboxes = list(self.visible.values())
        if account:
            accounts = self._accounts_named(account)
            mailboxes = [mailbox for mailbox in mailboxes if mailbox.account in accounts]
        if not name:
            return mailboxes
        if found := [mailbox for mailbox in mailboxes if _is_called(mailbox, name)]:
            return found
        names = sorted({mailbox.name for mailbox in mailboxes})
        where = " in that account" if account else ""
        raise ToolError("not_found", f"There is no mailbox `{name}`{where}.", suggest(name, names))

    def _accounts_named(self, typed: str) -> list[Account]:
        key = fold(typed)
        exact = [account for account in self.accounts if key in map(fold, account.names)]
        partly = [each for each in self.accounts if key in fold(f"{each.description} {each.address}")]
        if exact or partly:
            return exact or partly
        names = [account.name for account in self.accounts]
        raise ToolError("not_found", f"There is no account `{typed}`.", suggest(typed, names))


def read_mailboxes(db: Envelope, accounts: Accounts) -> list[Mailbox]:
    @cache
    def roles_in(account_id: str) -> DeclaredRoles:
        return declared_roles(read_plist(db.file.folder / account_id / ".mboxCache.plist"))

    mailboxes = []
    source = db.schema.column("mailboxes", "source")
    for rowid, url, is_label in db.rows(f"SELECT ROWID, CAST(url AS TEXT), {source} > 0 FROM mailboxes"):
        scheme, _, rest = (url or "").replace("\0", "").partition("://")
        account_id, *encoded = rest.split("/")
        path = tuple(unquote(name) for name in encoded if name)
        role = role_of(path, roles_in(account_id))
        mailboxes.append(Mailbox(rowid, accounts.get(scheme, account_id), path, role, bool(is_label)))
    return mailboxes


def _is_called(mailbox: Mailbox, typed: str) -> bool:
    role = role_named(typed)
    if role == "inbox":  # Not what is inside it, since some servers keep every mailbox there.
        return mailbox.role == role
    if role and role == mailbox.role:
        return True
    paths = [mailbox.path]
    if "/" in typed.strip("/"):
        paths += [(name, *mailbox.path) for name in mailbox.account.names]
    return any(is_inside(path, typed) for path in paths)
