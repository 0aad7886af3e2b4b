"""What the index lacks, found by comparing it with the Envelope Index and the files.

Each message has a stamp, a number that changes if its row comes to mean another message. If the stamps
add up to the same on both sides, nothing has come or gone, and no row needs comparing.
"""

from collections.abc import Sequence

from macwright.toolsets.mail.index.documents import Job
from macwright.toolsets.mail.index.storage import Incomplete, IndexState, Storage
from macwright.toolsets.mail.store.headers import read_headers
from macwright.toolsets.mail.store.location import Envelope
from macwright.toolsets.mail.store.message_file import NO_FILE, find_file
from macwright.toolsets.mail.store.selection import Selection
from macwright.toolsets.mail.store.view import StoreView

_PRIME = 2**31 - 1
_STAMPED_COLUMNS = {"date_received": 1, "message_id": 31, "subject": 8191, "sender": 131071, "size": 524287}
_REMOVALS_PER_TRANSACTION = 1_000


def total_stamp(store: StoreView) -> int:
    db = store.db
    sql = f"SELECT ifnull(sum({_stamp(db)}), 0) FROM messages WHERE {store.everything.where(db)}"
    return int(db.pool.cached(sql, lambda: db.value(sql), while_same=db.pool.version()))


def reconcile(store: StoreView, storage: Storage, state: IndexState) -> list[int]:
    """Remove from the index what has gone from the store, and return what it lacks, newest first."""
    total = total_stamp(store)
    if total == state.stamp_sum:
        return []
    # Row ids only grow, so as a rule the difference is whatever lies above the last one.
    arrived = _stamps(store.db, store.everything, above=storage.highest_id())
    if total == state.stamp_sum + sum(arrived.values()):
        return list(arrived)
    # The index is read first, so that what another process adds meanwhile is not taken to have gone.
    indexed = storage.stamps()
    # What this server hides is not removed, since another may show it.
    existing = _stamps(store.db, Selection(frozenset()))
    gone = [rowid for rowid, stamp in indexed.items() if existing.get(rowid) != stamp]
    if len(gone) > max(len(indexed) / 2, _REMOVALS_PER_TRANSACTION):  # As after Mail rebuilds its own index.
        storage.discard()
        indexed = {}
    else:
        for start in range(0, len(gone), _REMOVALS_PER_TRANSACTION):
            store.db.call.check()
            storage.remove(gone[start : start + _REMOVALS_PER_TRANSACTION])
    wanted = _stamps(store.db, store.everything) if store.mailboxes.hidden else existing
    return [rowid for rowid, stamp in wanted.items() if indexed.get(rowid) != stamp]


def changed_files(store: StoreView, incomplete: Sequence[Incomplete]) -> list[int]:
    """Those of the messages whose file has appeared or changed. Mail often downloads a body later."""
    signatures = {each.id: each.signature for each in incomplete}
    changed = []
    for rowid, mailbox in (
        store.everything.among(store.db, signatures, "ROWID, mailbox") if signatures else ()
    ):
        found = find_file(store.folders(mailbox), rowid)
        if (found.signature if found else NO_FILE) != signatures[rowid]:
            changed.append(rowid)
    return changed


def make_jobs(store: StoreView, ids: Sequence[int]) -> list[Job]:
    stamps = dict(store.everything.among(store.db, ids, f"ROWID, {_stamp(store.db)}"))
    return [
        Job(each.id, each.date, stamps[each.id], store.folders(each.mailbox), each.texts(), each.preview)
        for each in read_headers(store.db, stamps).values()
    ]


def _stamps(db: Envelope, selection: Selection, above: int = 0) -> dict[int, int]:
    """By row id, newest first."""
    where = f"ROWID > {above} AND {selection.where(db)}"
    return dict(
        db.rows(f"SELECT ROWID, {_stamp(db)} FROM messages WHERE {where} ORDER BY +date_received DESC")
    )


def _stamp(db: Envelope) -> str:
    """The row id is a factor, so that the sum changes when two messages swap ids. No step can overflow."""
    terms = (
        f"{db.schema.number('messages', name)} % {_PRIME} * {weight}"
        for name, weight in _STAMPED_COLUMNS.items()
    )
    return (
        f"CAST(abs({' + '.join(terms)}) % {_PRIME} * (messages.ROWID % {_PRIME}) % {_PRIME} + 1 AS INTEGER)"
    )
