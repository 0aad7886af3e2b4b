"""What the Mail tools return."""

from typing import NotRequired

from typing_extensions import TypedDict

from macwright.appdata.documents.results import AttachmentContent
from macwright.core.time_range import UsedRange


class MailSummary(TypedDict):
    """Which message this is, and where."""

    id: int
    """For `mail_read`, and for the Mail recipes' `message_id`."""
    date: NotRequired[str | None]
    """When it was received, in local time."""
    sender: NotRequired[str]
    """The name and address in its From header, which a sender can forge."""
    subject: str
    """Empty if it has none."""
    account: NotRequired[str | None]
    """The account's name, or else its address or its id."""
    mailbox: NotRequired[str | None]
    """The mailbox's path, or one of Gmail's labels."""
    also_in: NotRequired[list[str]]
    """Its other labels, and the mailboxes of its copies."""
    unread: NotRequired[bool]
    """It has not been read."""
    flagged: NotRequired[bool]
    """It has a flag."""


class MailHitExtras(TypedDict):
    """What a search adds to a summary."""

    to: NotRequired[list[str]]
    """Its first few recipients."""
    attachments: NotRequired[list[str]]
    """The names of its first few attachments."""
    snippet: NotRequired[str]
    """The body around the match, or its beginning. A match in hidden text is shown as `[hidden: …]`."""
    body: NotRequired[str | None]
    """Why the body cannot be read in full: `not_downloaded`, `damaged`, `encrypted` or `too_large`."""


class MailHit(MailSummary, MailHitExtras):
    """A message that a search found."""


class MailPage(TypedDict):
    """A page of a search."""

    messages: list[MailHit]
    """Newest first."""
    bodies_unseen: int
    """How many messages that fit the filters were matched on their headers alone. Without `words`, how many
    on this page lack a body."""
    note: NotRequired[str]
    """Why bodies were not seen, or what to try after no match."""
    range: NotRequired[UsedRange]
    """The dates as they were understood, if any were given."""
    cursor: NotRequired[str]
    """Pass it, with the same filters, for older matches."""


class MailAttachment(TypedDict):
    """A file that came with a message."""

    id: str
    """Its MIME part's number. `attachment` takes this or the name."""
    name: str
    """Its file name."""
    mime_type: str
    """What the sender says that it is."""
    size: NotRequired[int]
    """In bytes."""
    not_downloaded: NotRequired[bool]
    """It is only on the server."""
    path: NotRequired[str]
    """Where Mail keeps it, if it is a file of its own and was asked for."""


class MailDetails(TypedDict):
    """What a read adds to a summary."""

    to: NotRequired[list[str]]
    """Its recipients."""
    cc: NotRequired[list[str]]
    """Who was sent a copy."""
    bcc: NotRequired[list[str]]
    """Who was sent a blind copy."""
    reply_to: NotRequired[str | None]
    """Where a reply goes, if not to the sender."""
    attachments: NotRequired[list[MailAttachment]]
    """Its attachments, with the pictures that stand in its text."""
    body: NotRequired[str | None]
    """Why the body cannot be read in full, as in a search. `text` is then what is left, or Mail's preview."""
    thread_length: NotRequired[int]
    """How many messages its thread has, if more than this one."""


class MailContent(MailSummary, MailDetails, AttachmentContent):
    """A message, whose `text` is its body or its thread as Markdown, or the text of one attachment."""

    attachment: NotRequired[MailAttachment]
    """The attachment that was asked for."""
