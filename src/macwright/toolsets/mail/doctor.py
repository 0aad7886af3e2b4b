"""The Mail toolset's part of `doctor`'s report. It starts no indexing, and asks macOS for nothing."""

from collections.abc import Iterator

from macwright.appdata.sqlite.database import snapshot_findings
from macwright.core.context import CallContext
from macwright.core.toolset import Finding
from macwright.toolsets.mail.service import Mail
from macwright.toolsets.mail.store.selection import NEWEST
from macwright.toolsets.mail.store.view import StoreView

_SAMPLE_SIZE = 50


def diagnose(mail: Mail, call: CallContext) -> Iterator[Finding]:
    with mail.open(call) as store:
        db = store.db
        count = db.value(f"SELECT count(*) FROM messages WHERE {store.everything.where(db)}")
        detail = f"{db.file.folder}, {count:,} messages in {len(store.mailboxes.visible):,} mailboxes."
        yield Finding("store", "ok", detail, key="store")
        yield from snapshot_findings(db)
        yield _check_accounts(mail, store)
        mailboxes = [*store.mailboxes.visible.values(), *store.mailboxes.hidden.values()]
        # Each mailbox is counted once, by the spelling that the setting uses if there is one.
        yield from mail.hide.findings(max(mailbox.spellings, key=mail.hide.covers) for mailbox in mailboxes)
        if count:
            yield _check_files(store)
        yield _check_index(mail, store, count)


def _check_accounts(mail: Mail, store: StoreView) -> Finding:
    accounts = store.mailboxes.accounts
    unnamed = sum(account.name == account.id for account in accounts)
    if not unnamed:
        return Finding("accounts", "ok", f"{len(accounts)}, each with a name.", key="accounts")
    problem = mail.accounts(store.db).problem
    detail = f"{unnamed} of {len(accounts)} have no known name, so `account` and `hide` take only their ids."
    remedy = str(problem) if problem else f"Names come from {store.db.file.accounts_file}."
    return Finding("accounts", "note", detail, remedy, key="unnamed_accounts")


def _check_files(store: StoreView) -> Finding:
    ids = [position.id for position in store.everything.newest(store.db, NEWEST, _SAMPLE_SIZE)]
    readable = sum(not store.file(each).gap for each in store.headers(ids, store.everything).values())
    detail = f"{readable} of the newest {len(ids)} can be read."
    if readable * 2 > len(ids):
        return Finding("bodies", "ok", detail, key="bodies")
    remedy = "Leave Mail open until it has downloaded them. A copy needs the accounts' folders too."
    return Finding("bodies", "note", detail, remedy, key="bodies_missing")


def _check_index(mail: Mail, store: StoreView, count: int) -> Finding:
    storage = mail.index(store).storage
    state = "Built from the first search on"
    if storage.path.exists():
        indexed = min(count, storage.state().documents)
        state = f"{indexed:,} of {count:,} messages, {storage.path.stat().st_size / 1e6:.1f} MB"
    return Finding("search index", "ok", f"{state}, in {storage.path.parent}. It is safe to delete.")
