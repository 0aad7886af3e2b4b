"""The Mail tools. Each docstring is what an agent reads."""

from typing import Annotated

from pydantic import Field, StringConstraints

from macwright.appdata.documents.results import Offset
from macwright.appdata.words.query import WordsArgument, parse_words
from macwright.core.context import CallContext
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import MaxChars, Result
from macwright.core.time_range import After, Before, During, TimeRange
from macwright.core.tool import Effect, tool
from macwright.toolsets.mail.queries.read import read_attachment, read_message
from macwright.toolsets.mail.queries.search import MailQuery, search
from macwright.toolsets.mail.results import MailContent, MailPage
from macwright.toolsets.mail.service import Mail

_SECONDS_FOR_THE_SEARCH = 10
_LONGEST_CALL = 3_600

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]


@tool("Search mail", Effect.READ, untrusted=True, timeout=_LONGEST_CALL)
def mail_search(
    mail: Mail,
    call: CallContext,
    words: WordsArgument = None,
    sender: Annotated[Name | None, Field(description="A name, address or domain, or `me`.")] = None,
    to: Annotated[Name | None, Field(description="Like `sender`. Includes Cc.")] = None,
    mailbox: Annotated[Name | None, Field(description="Such as inbox, sent, or a Gmail label.")] = None,
    account: Annotated[Name | None, Field(description="Its name or address.")] = None,
    unread: Annotated[bool, Field(description="Only unread.")] = False,
    flagged: Annotated[bool, Field(description="Only flagged.")] = False,
    has_attachment: Annotated[bool, Field(description="Only with attachments.")] = False,
    after: After = None,
    before: Before = None,
    during: During = None,
    include_deleted: Annotated[bool, Field(description="Also Junk and Trash.")] = False,
    wait_for_index: Annotated[bool, Field(description="First let indexing finish.")] = False,
    cursor: Annotated[str | None, Field(description="From the last page, with the same filters.")] = None,
    limit: Annotated[int, Field(ge=1, le=500, description="Most to return.")] = 20,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> MailPage:
    """Search subjects, people, bodies and attachments' names in all of Mail, newest first.

    Filters work without `words`.
    """
    query = MailQuery(
        parse_words(words),
        TimeRange.of(after, before, during),
        sender=sender,
        to=to,
        mailbox=mailbox,
        account=account,
        unread=unread,
        flagged=flagged,
        has_attachment=has_attachment,
        include_deleted=include_deleted,
    )
    with mail.open(call) as store:
        if wait_for_index and query.words:
            mail.index(store).wait_until_built(store, call.clamp(_LONGEST_CALL) - _SECONDS_FOR_THE_SEARCH)
        return search(mail, store, query, cursor, limit, max_chars)


@tool("Read a mail", Effect.READ, untrusted=True)
def mail_read(
    mail: Mail,
    call: CallContext,
    id: Annotated[int, Field(ge=0, le=2**53 - 1, description="From mail_search.")],  # noqa: A002
    thread: Annotated[bool, Field(description="The whole thread, without repeated quotations.")] = False,
    attachment: Annotated[Name | None, Field(description="Read this one instead: its name or id.")] = None,
    offset: Offset = 0,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Result[MailContent]:
    """Read a mail as Markdown, or an attachment as text or a picture. Marks nothing as read.

    Text that a human reader would not see is shown as `[hidden: …]`.
    """
    with mail.open(call) as store:
        if attachment:
            return read_attachment(store, id, attachment, offset=offset, max_chars=max_chars)
        return Result(read_message(store, id, thread=thread, offset=offset, max_chars=max_chars))


TOOLS = (mail_search, mail_read)
