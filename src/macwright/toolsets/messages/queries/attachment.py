"""Getting an attachment in a form that a model can read: a picture, a text or a path."""

from macwright.appdata.documents.content import show_attachment
from macwright.appdata.documents.text import Attachment
from macwright.core.results import Result, omit_empty
from macwright.toolsets.messages.results.tool_types import AttachmentFile
from macwright.toolsets.messages.store.attachments import find_attachment
from macwright.toolsets.messages.store.source import MessagesDb


def load_attachment(
    db: MessagesDb, attachment_id: int, offset: int, max_edge: int, max_chars: int
) -> Result[AttachmentFile]:
    row, path = find_attachment(db, attachment_id)
    attachment = Attachment(path, row.name, row.mime_type)
    file = omit_empty(
        AttachmentFile(
            id=row.id, name=row.name, mime_type=row.mime_type, size=attachment.size, path=str(path)
        )
    )
    shown = show_attachment(
        attachment, db.call, offset=offset, max_edge=max_edge, max_chars=max_chars, beside=file
    )
    return Result({**file, **shown.data}, shown.picture)
