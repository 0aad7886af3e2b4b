from contextlib import closing

import pytest

from macwright.demo.mail.writer import Envelope, MailWriter
from tests.support import at

ME = "Robin Example <robin@example.com>"
ANN = "Ann Lee <ann@example.org>"


class Store(MailWriter):
    """A store with one account, in which a message needs only what a test is about."""

    def __init__(self, home, *schema):
        super().__init__(home, *schema)
        self.personal = self.account("Personal", "robin@example.com")
        self.inbox = self.mailbox(self.personal, "INBOX")
        self._minutes = 0

    def envelope(self, subject=None, **fields):
        self._minutes += 1
        usual = {"sender": ANN, "at": at(self._minutes), "to": [ME]}
        return Envelope(f"Subject {self._minutes}" if subject is None else subject, **usual | fields)

    def send(self, text="Hello", subject=None, box=None, html=None, attachments=None, **fields):
        return self.deliver(box or self.inbox, self.envelope(subject, **fields), text, html, attachments)

    def raw(self, mime, subject=None, box=None, is_partial=False, **fields):
        mime = mime.encode() if isinstance(mime, str) else mime
        return self.add(box or self.inbox, self.envelope(subject, **fields), mime, is_partial=is_partial)

    def plain(self, text, subject=None, **fields):
        """Quicker than `send`, for many."""
        return self.raw(f"Content-Type: text/plain; charset=utf-8\n\n{text}", subject, **fields)

    def box(self, path):
        return self.mailbox(self.personal, path)

    def gmail(self, *labels):
        account = self.account("Google", "robin@gmail.example")
        all_mail = self.mailbox(account, "[Gmail]/All Mail")
        return all_mail, *(self.mailbox(account, label, all_mail) for label in labels)


@pytest.fixture
def store(home):
    with closing(Store(home)) as writer:
        yield writer


@pytest.fixture
def client(connect, store):
    return connect(toolsets="mail")


@pytest.fixture
def find(client):
    return lambda words=None, **filters: [
        message["id"] for message in client.call("mail_search", words=words, **filters)["messages"]
    ]
