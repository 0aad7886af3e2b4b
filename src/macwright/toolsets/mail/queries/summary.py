"""The fields that a search and a read both give for a message."""

from collections.abc import Sequence
from datetime import timedelta

from macwright.core.results import omit_empty
from macwright.core.text import one_line
from macwright.core.time_range import UNIX_EPOCH
from macwright.core.times import show_time
from macwright.toolsets.mail.render.markers import clean, show_marks
from macwright.toolsets.mail.results import MailSummary
from macwright.toolsets.mail.store.headers import Headers
from macwright.toolsets.mail.store.mailboxes import Mailbox
from macwright.toolsets.mail.store.view import StoreView

_MAX_HEADER_CHARS = 500
_LAST_DATE = 250_000_000_000
"""In the year 9892. Python can show none much later."""


def summarise(store: StoreView, headers: Headers, copies: Sequence[Headers]) -> MailSummary:
    own = _mailboxes(store, headers)
    others = [*own[1:], *(mailbox for copy in copies for mailbox in _mailboxes(store, copy))]
    optional = MailSummary(
        id=headers.id,
        date=show_date(headers.date),
        sender=show_header(str(headers.sender)),
        subject="",
        account=own[0].account.name if own else None,
        mailbox=own[0].name if own else None,
        also_in=list(dict.fromkeys(_name_beside(other, own) for other in others if other not in own[:1])),
        unread=not headers.is_read,
        flagged=headers.is_flagged,
    )
    return {**omit_empty(optional), "subject": show_header(headers.subject)}


def show_date(seconds: int) -> str | None:
    return show_time(UNIX_EPOCH + timedelta(seconds=seconds)) if 0 < seconds < _LAST_DATE else None


def show_header(text: str) -> str:
    return show_marks(clean(one_line(text, _MAX_HEADER_CHARS)))


def _mailboxes(store: StoreView, headers: Headers) -> list[Mailbox]:
    """Where the user would look for it first: the inbox, another label, and last Gmail's All Mail."""
    visible = store.mailboxes.visible
    mailboxes = [visible[each] for each in (*headers.labels, headers.mailbox) if each in visible]
    return sorted(mailboxes, key=lambda mailbox: mailbox.role not in ("inbox", "sent"))


def _name_beside(other: Mailbox, own: Sequence[Mailbox]) -> str:
    return other.name if own and other.account == own[0].account else other.full_name
