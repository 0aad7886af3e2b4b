"""Choosing messages by what the Envelope Index says of them, which is never copied and so never stale."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from macwright.toolsets.mail.store.location import Envelope

NO_DATE = -(2**40)
"""Stands for a missing date, and sorts before every real one, as NULL does."""
DATE = f"CAST(ifnull(date_received, {NO_DATE}) AS INTEGER)"
_IDS_PER_COUNT = 10_000


class Position(NamedTuple):
    """A message's place in the order of results, which go from the greatest down."""

    date: int
    id: int


NEWEST = Position(2**62, 0)


@dataclass(frozen=True)
class Selection:
    """The filters of a search, other than `words`. None allows any."""

    left_out: frozenset[int]
    """Mailboxes. A message in one is left out even if another label would allow it."""
    mailboxes: frozenset[int] | None = None
    senders: frozenset[int] | None = None
    recipients: frozenset[int] | None = None
    unread: bool = False
    flagged: bool = False
    has_attachment: bool = False
    start: float = -math.inf
    stop: float = math.inf

    @property
    def is_narrow(self) -> bool:
        """Whether it filters by more than dates, so that it may allow few messages."""
        return self != Selection(self.left_out, start=self.start, stop=self.stop)

    def where(self, db: Envelope, *, by_id: bool = False) -> str:
        """SQL for `messages`. With `by_id`, the caller names the rows, and no index is to be used."""
        plus = "+" if by_id else ""
        conditions = [f"{db.schema.number('messages', 'deleted')} = 0"]
        if self.left_out:
            conditions.append(f"NOT {_in_mailboxes(self.left_out)}")
        if self.mailboxes is not None:
            conditions.append(_in_mailboxes(self.mailboxes))
        if self.senders is not None:
            conditions.append(f"{plus}sender IN {id_list(self.senders)}")
        if self.recipients is not None:
            addressed = f"SELECT message FROM recipients WHERE address IN {id_list(self.recipients)}"
            conditions.append(f"{plus}messages.ROWID IN ({addressed})")
        if self.unread:
            conditions.append(f"{plus}read = 0")
        if self.flagged:
            conditions.append(f"{plus}flagged > 0")
        if self.has_attachment:
            conditions.append("EXISTS (SELECT 1 FROM attachments WHERE message = messages.ROWID)")
        if math.isfinite(self.start):
            conditions.append(f"{plus}date_received >= {self.start}")
        if math.isfinite(self.stop):
            conditions.append(f"{plus}date_received < {self.stop}")
        return " AND ".join(conditions)

    def ids(self, db: Envelope) -> set[int]:
        return {rowid for (rowid,) in db.rows(f"SELECT ROWID FROM messages WHERE {self.where(db)}")}

    def newest(self, db: Envelope, before: Position, count: int) -> list[Position]:
        rows = db.rows(
            f"""SELECT {DATE}, ROWID FROM messages WHERE {self.where(db)} AND ({DATE}, ROWID) < (?, ?)
            ORDER BY date_received DESC, ROWID DESC LIMIT ?""",
            [*before, count],
        )
        return list(map(Position._make, rows))

    def among(self, db: Envelope, ids: Iterable[int], columns: str = "ROWID") -> list[Any]:
        """Rows for those of these messages that it allows."""
        where = f"messages.ROWID IN {id_list(ids)} AND {self.where(db, by_id=True)}"
        return db.rows(f"SELECT {columns} FROM messages WHERE {where}")

    def count_among(self, db: Envelope, ids: Sequence[int]) -> int:
        batches = (ids[start : start + _IDS_PER_COUNT] for start in range(0, len(ids), _IDS_PER_COUNT))
        return sum(self.among(db, batch, "count(*)")[0][0] for batch in batches)


def id_list(ids: Iterable[int]) -> str:
    """SQL for any number of integers. As JSON, a hundred thousand of them are still one short statement."""
    return f"(SELECT value FROM json_each('{list(map(int, ids))}'))"


def _in_mailboxes(mailboxes: frozenset[int]) -> str:
    ids = id_list(mailboxes)
    labelled = f"SELECT 1 FROM labels WHERE labels.message_id = messages.ROWID AND +mailbox_id IN {ids}"
    return f"(+mailbox IN {ids} OR EXISTS ({labelled}))"
