"""Mail as a source of `search_everything`."""

from typing import cast

from macwright.core.context import CallContext
from macwright.core.search_source import Hit, SourceAnswer, SourceQuery
from macwright.toolsets.mail.results import MailHit, MailPage
from macwright.toolsets.mail.service import Mail
from macwright.toolsets.mail.tools import mail_read, mail_search


def search(mail: Mail, call: CallContext, query: SourceQuery) -> SourceAnswer:
    returned = mail_search.function(
        mail,
        call,
        words=query.words,
        sender=query.person,
        during=query.dates,
        limit=query.limit,
        wait_for_index=query.wait_for_index,
    )
    page = cast(MailPage, returned)
    hits = list(map(_as_hit, page["messages"]))
    note = page.get("note", "").replace("`include_deleted`", f"`include_deleted` to {mail_search.name}")
    return SourceAnswer(hits, mail_search.name, has_more="cursor" in page, not_seen=note or None)


def _as_hit(message: MailHit) -> Hit:
    return Hit(
        id=message["id"],
        title=message["subject"],
        date=message.get("date"),
        person=message.get("sender"),
        place="/".join(filter(None, [message.get("account"), message.get("mailbox")])),
        snippet=message.get("snippet"),
        read_with=f"{mail_read.name}(id)",
    )
