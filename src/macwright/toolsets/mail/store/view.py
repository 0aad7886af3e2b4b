"""Mail's store as one call sees it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from macwright.toolsets.mail.store.headers import Headers, copy_column, read_headers
from macwright.toolsets.mail.store.location import Envelope, data_folders
from macwright.toolsets.mail.store.mailboxes import Mailboxes
from macwright.toolsets.mail.store.message_file import MessageFile, read_message
from macwright.toolsets.mail.store.selection import Selection, id_list


@dataclass(frozen=True)
class StoreView:
    """An open Envelope Index with its mailboxes. It lasts for one call, since folders come and go."""

    db: Envelope
    mailboxes: Mailboxes
    _folders: dict[int, tuple[str, ...]] = field(default_factory=dict)

    @property
    def everything(self) -> Selection:
        """All that the tools may show."""
        return Selection(frozenset(self.mailboxes.hidden))

    @property
    def without_junk_and_trash(self) -> Selection:
        return Selection(self.everything.left_out | self.mailboxes.with_role("junk", "trash"))

    def headers(self, ids: Collection[int], selection: Selection) -> dict[int, Headers]:
        return read_headers(self.db, (rowid for (rowid,) in selection.among(self.db, ids)))

    def copies(self, messages: Collection[Headers]) -> list[Headers]:
        """The other copies of these messages, unless they are hidden."""
        keys = {message.copy_key for message in messages}
        shared = id_list(shared_id for shared_id, _ in keys if shared_id)
        rows = self.db.rows(f"SELECT ROWID FROM messages WHERE {copy_column(self.db)} IN {shared}")
        others = {rowid for (rowid,) in rows} - {message.id for message in messages}
        found = self.headers(others, self.everything).values() if others else ()
        return [copy for copy in found if copy.copy_key in keys]

    def folders(self, mailbox_id: int) -> tuple[str, ...]:
        """Where a mailbox keeps its files."""
        if mailbox_id not in self._folders:
            mailbox = self.mailboxes.visible.get(mailbox_id)
            found = data_folders(self.db.file, mailbox.account.id, mailbox.path) if mailbox else ()
            self._folders[mailbox_id] = found
        return self._folders[mailbox_id]

    def file(self, message: Headers) -> MessageFile:
        return read_message(self.folders(message.mailbox), message.id)
