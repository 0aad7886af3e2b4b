"""`mail_search`: a page of matches with their snippets, and what the search could not see."""

import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from macwright.appdata.words.query import Words
from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import busy_error
from macwright.core.results import count_fitting, omit_empty
from macwright.core.time_range import UNIX_EPOCH, TimeRange
from macwright.toolsets.mail.index.index import Coverage, Index
from macwright.toolsets.mail.index.storage import IndexReplacedError
from macwright.toolsets.mail.mime.body import BodyText
from macwright.toolsets.mail.queries.matches import Match, Matcher
from macwright.toolsets.mail.queries.summary import show_header, summarise
from macwright.toolsets.mail.render.body import as_snippet
from macwright.toolsets.mail.results import MailHit, MailHitExtras, MailPage
from macwright.toolsets.mail.service import Mail
from macwright.toolsets.mail.store.headers import TO
from macwright.toolsets.mail.store.message_file import Gap
from macwright.toolsets.mail.store.people import find_addresses
from macwright.toolsets.mail.store.roles import role_named
from macwright.toolsets.mail.store.selection import NEWEST, Position, Selection
from macwright.toolsets.mail.store.view import StoreView

_CURSOR = "mail_search"
_NOT_INDEXED = "not indexed yet"
_NAMES_IN_A_HIT = 3
_ATTACHMENTS_IN_A_HIT = 10
_MOST_SECONDS_FOR_SNIPPETS = 10.0
_OPERATOR = re.compile(r"(?:from|to|cc|subject|in|is|has|label|filename|after|before|(?:new|old)er_than):")
"""Those of Gmail and Outlook, which people and models type from habit."""


@dataclass(frozen=True)
class MailQuery:
    """The arguments of a search, as they were typed."""

    words: Words
    dates: TimeRange
    sender: str | None = None
    to: str | None = None
    mailbox: str | None = None
    account: str | None = None
    unread: bool = False
    flagged: bool = False
    has_attachment: bool = False
    include_deleted: bool = False


def search(
    mail: Mail, store: StoreView, query: MailQuery, cursor: str | None, limit: int, max_chars: int
) -> MailPage:
    before = NEWEST
    if cursor:
        numbers, packed_dates = read_cursor(_CURSOR, cursor, 2)
        before = Position(*numbers)
        query = replace(query, dates=TimeRange.from_bytes(packed_dates))
    selection = _selection(mail, store, query)
    coverage, matches = _find(mail.index(store), store, selection, query.words, before, limit + 1)
    hits = _describe_hits(store, matches[:limit], query.words)
    if coverage:
        unseen = _count_unseen(store, selection, coverage)
    else:
        unseen = Counter(gap for hit in hits if (gap := hit.get("body")))
    notes = [_explain_unseen(unseen, coverage)] if coverage and unseen else []
    if not hits and not cursor:
        notes += _explain_no_hits(store, query, selection)
    page = MailPage(messages=[], bodies_unseen=sum(unseen.values()))
    if notes:
        page["note"] = " ".join(notes)
    page = query.dates.add_to(page)
    page["messages"] = hits = hits[: count_fitting(hits, max_chars, page)]
    if len(hits) < len(matches):
        last = matches[len(hits) - 1].headers
        page["cursor"] = make_cursor(_CURSOR, [last.date, last.id], query.dates.to_bytes())
    return page


def _selection(mail: Mail, store: StoreView, query: MailQuery) -> Selection:
    def addresses(typed: str | None) -> frozenset[int] | None:
        return find_addresses(store, typed, mail.contacts) if typed else None

    left_out = (store.everything if query.include_deleted else store.without_junk_and_trash).left_out
    mailboxes = None
    if query.mailbox or query.account:
        mailboxes = frozenset(mailbox.id for mailbox in store.mailboxes.find(query.account, query.mailbox))
        # To name Junk or Trash, or only what is in them, is to ask for it.
        if query.mailbox and (mailboxes <= left_out or role_named(query.mailbox) in ("junk", "trash")):
            left_out -= mailboxes
    start, stop = query.dates.seconds_since(UNIX_EPOCH)
    return Selection(
        left_out,
        mailboxes,
        senders=addresses(query.sender),
        recipients=addresses(query.to),
        unread=query.unread,
        flagged=query.flagged,
        has_attachment=query.has_attachment,
        start=start,
        stop=stop,
    )


def _find(
    index: Index, store: StoreView, selection: Selection, words: Words, before: Position, count: int
) -> tuple[Coverage | None, list[Match]]:
    for _ in range(3):
        coverage = index.refresh(store) if words else None
        try:
            return coverage, Matcher(store, selection, words, index.storage, coverage).page(before, count)
        except IndexReplacedError:
            continue
    cause = f"Another program keeps replacing the index {index.storage.path}."
    raise busy_error(cause, "Try again in a moment.", retryable=True)


def _describe_hits(store: StoreView, matches: list[Match], words: Words) -> list[MailHit]:
    call = store.db.call
    deadline = time.monotonic() + call.clamp(_MOST_SECONDS_FOR_SNIPPETS)
    hits = []
    for match in matches:
        call.check()
        headers = match.headers
        file = store.file(headers)
        to = headers.addressed(TO)
        if len(to) > _NAMES_IN_A_HIT:
            to[_NAMES_IN_A_HIT:] = [f"{len(to) - _NAMES_IN_A_HIT} more"]
        names = [part.headers.filename for part in file.attachments] or headers.attachment_names
        body = file.body if time.monotonic() < deadline else []
        extras = MailHitExtras(
            to=list(map(show_header, to)),
            attachments=[show_header(name) for name in names[:_ATTACHMENTS_IN_A_HIT] if name],
            snippet=as_snippet(body or [BodyText(headers.preview, is_html=False)], words, call),
            body=file.gap.value if file.gap else None,
        )
        hits.append(MailHit(**summarise(store, headers, match.copies), **omit_empty(extras)))
    return hits


def _count_unseen(store: StoreView, selection: Selection, coverage: Coverage) -> Mapping[str, int]:
    """By reason, among the messages that the filters allow."""

    def count() -> Counter[str]:
        ids_by_reason: dict[str, Sequence[int]] = {_NOT_INDEXED: coverage.pending}
        for gap in Gap:
            ids_by_reason[gap.replace("_", " ")] = [
                each.id for each in coverage.incomplete if each.gap == gap
            ]
        counts = {
            reason: selection.count_among(store.db, ids) for reason, ids in ids_by_reason.items() if ids
        }
        return +Counter(counts)

    if not coverage.pending and not coverage.incomplete:
        return {}
    pool = store.db.pool
    return pool.cached(_count_unseen, count, while_same=(pool.version(), selection, coverage))


def _explain_unseen(unseen: Mapping[str, int], coverage: Coverage) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in unseen.items())
    note = f"Some bodies were not searched, only their headers: {reasons}."
    if coverage.problem:
        return f"{note} The index cannot be used. {coverage.problem}"
    if _NOT_INDEXED in unseen:
        return f"{note} Indexing goes on while macwright runs. To search them all, pass `wait_for_index`."
    return note


def _explain_no_hits(store: StoreView, query: MailQuery, selection: Selection) -> list[str]:
    # By the messages and not the addresses, which would tell who is in hidden mail.
    people = (
        ("from", query.sender, replace(store.everything, senders=selection.senders)),
        ("to", query.to, replace(store.everything, recipients=selection.recipients)),
    )
    notes = [
        f"No mail at all is {direction} `{typed}`, by name, by address or through Contacts."
        for direction, typed, theirs in people
        if typed and not theirs.newest(store.db, NEWEST, 1)
    ]
    if operator := next(filter(None, (_OPERATOR.match(term.parts[0]) for term in query.words.terms)), None):
        notes.append(f"`{operator[0]}` was searched for as text. Leave it out, or use a filter instead.")
    if not query.mailbox and selection.left_out != store.everything.left_out:
        notes.append("Junk and Trash were left out: pass `include_deleted` to search them too.")
    return notes
