"""What the index lacks, found by comparing it with the Envelope Index and the files.

Each message has a stamp, a number that changes if its row comes to mean another message. If the stamps
add up to the same on both sides, nothing has come or gone, and no row needs comparing.
"""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

from macwright.toolsets.mail.index.documents import Job
from macwright.toolsets.mail.index.storage import Incomplete, IndexState, Storage
from macwright.toolsets.mail.store.headers import read_headers
from macwright.toolsets.mail.store.location import Envelope
from macwright.toolsets.mail.store.message_file import NO_FILE, find_file
from macwright.toolsets.mail.store.selection import DATE, Selection
from macwright.toolsets.mail.store.view import StoreView

_PRIME = 2**31 - 1
_STAMPED_COLUMNS = {"date_received": 1, "message_id": 31, "subject": 8191, "sender": 131071, "size": 524287}
_REMOVALS_PER_TRANSACTION = 1_000
_ROWS_PER_STEP = 10_000
_LAST_ID = 2**63 - 1


class _Row(NamedTuple):
    id: int
    date: int
    stamp: int

    @property
    def order(self) -> int:
        """The date and the id in one number, which takes a third of the memory of a pair."""
        return self.date << _LAST_ID.bit_length() | self.id


def total_stamp(store: StoreView) -> int:
    db = store.db
    sql = f"SELECT ifnull(sum({_stamp(db)}), 0) FROM messages WHERE {store.everything.where(db)}"
    return int(db.pool.cached(sql, lambda: db.value(sql), while_same=db.pool.version()))


def reconcile(store: StoreView, storage: Storage, state: IndexState) -> Sequence[int]:
    """Remove from the index what has gone from the store, and return what it lacks, newest first."""
    total = total_stamp(store)
    if total == state.stamp_sum:
        return []
    # Row ids only grow, so as a rule the difference is whatever lies above the last one.
    arrived = _read_rows(store.db, store.everything, storage.highest_id(), _LAST_ID)
    if total == state.stamp_sum + sum(row.stamp for row in arrived):
        return _newest_first([row.order for row in arrived])
    gone, lacking = _compare(store, storage)
    if len(gone) > max(state.documents / 2, _REMOVALS_PER_TRANSACTION):  # As when Mail rebuilds its index.
        storage.discard()
        gone, lacking = _compare(store, storage)
    for start in range(0, len(gone), _REMOVALS_PER_TRANSACTION):
        store.db.call.check()
        storage.remove(gone[start : start + _REMOVALS_PER_TRANSACTION])
    return _newest_first(lacking)


def _compare(store: StoreView, storage: Storage) -> tuple[list[int], list[int]]:
    """The ids that have gone, and the `order` of each row that is lacking. Steps bound the memory."""
    db = store.db
    gone = []
    lacking = []
    above = 0
    while above < _LAST_ID:
        sql = "SELECT ROWID FROM messages WHERE ROWID > ? ORDER BY ROWID LIMIT 1 OFFSET ?"
        last = db.value(sql, [above, _ROWS_PER_STEP - 1]) or _LAST_ID
        # The index is read first, so that what another process adds meanwhile is not taken to have gone.
        indexed = storage.stamps(above, last)
        wanted = _read_rows(db, store.everything, above, last)
        # What this server hides is not removed, since another may show it.
        existing = _read_rows(db, Selection(frozenset()), above, last) if store.mailboxes.hidden else wanted
        stamps = {row.id: row.stamp for row in existing}
        gone += [rowid for rowid, stamp in indexed.items() if stamps.get(rowid) != stamp]
        lacking += [row.order for row in wanted if indexed.get(row.id) != row.stamp]
        above = last
    return gone, lacking


def _newest_first(orders: list[int]) -> Sequence[int]:
    return array("q", (order & _LAST_ID for order in sorted(orders, reverse=True)))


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


def _read_rows(db: Envelope, selection: Selection, above: int, last: int) -> list[_Row]:
    where = f"ROWID > ? AND ROWID <= ? AND {selection.where(db)}"
    sql = f"SELECT ROWID, {DATE}, {_stamp(db)} FROM messages WHERE {where} LIMIT {_ROWS_PER_STEP}"
    return list(map(_Row._make, db.rows(sql, [above, last])))


def _stamp(db: Envelope) -> str:
    """The row id is a factor, so that the sum changes when two messages swap ids. No step can overflow."""
    terms = (
        f"{db.schema.number('messages', name)} % {_PRIME} * {weight}"
        for name, weight in _STAMPED_COLUMNS.items()
    )
    return (
        f"CAST(abs({' + '.join(terms)}) % {_PRIME} * (messages.ROWID % {_PRIME}) % {_PRIME} + 1 AS INTEGER)"
    )
