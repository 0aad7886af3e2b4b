"""Generates a large Mail store under a home folder. The same size always gives the same words."""

import base64
import quopri
import random
import uuid
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.header import Header
from email.utils import format_datetime
from itertools import accumulate
from pathlib import Path

from macwright.demo.mail.writer import Envelope, MailWriter

RARE = "zanzibarquux"
"""It is in the body of the tenth message, and nowhere else."""
COMMON = "the"
TWO_WORDS = "dentist airport"
"""Each is in about a quarter of the messages."""
CHINESE = "北京"

_ME = "Robin Example <robin@example.com>"
_FIRST_DATE = datetime(2017, 1, 1, tzinfo=UTC)
_SPAN = timedelta(days=9 * 365)
_FREQUENT = f"{COMMON} to and a of you in for is that on we it with this be are your at have".split()
_FOREIGN = f"café Müller résumé Straße mañana привет {CHINESE} 会议 ありがとう 안녕하세요 don’t — 🎉".split()
_VOCABULARY_SIZE = 40_000
_STYLE = "<style>td { color: #333 } @media (max-width: 600px) { .wide { display: none } }</style>"


class _Writer:
    """Words that follow Zipf's law, and messages made of them."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        invented = [self.name().lower() for _ in range(_VOCABULARY_SIZE)]
        self._words = [*_FREQUENT, *invented[:45], *TWO_WORDS.split(), *invented[45:250], *_FOREIGN]
        self._words += invented[250:]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def name(self) -> str:
        choose = self._chance.choice
        syllables = range(self._chance.randint(1, 3))
        endings = ["", "", "n", "r", "l", "st", "ck"]
        return "".join(
            choose("bcdfghklmnprstvw") + choose("aeiou") + choose(endings) for _ in syllables
        ).title()

    def line(self, fewest: int, most: int) -> str:
        count = self._chance.randint(fewest, most)
        return " ".join(self._chance.choices(self._words, cum_weights=self._weights, k=count))

    def mime(self, envelope: Envelope, lines: list[str]) -> bytes:
        plain = b"Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
        plain += quopri.encodestring("\n".join(lines).encode())
        rows = "".join(f'<tr><td style="padding: 8px; font-size: 14px">{line}</td></tr>' for line in lines)
        html = b"Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: base64\n\n"
        html += base64.encodebytes(f"<html>{_STYLE}<body><table>{rows}</table></body></html>".encode())
        both = self._multipart("alternative", plain, html)
        body = self._chance.choice([plain, html, both, both])
        for name in envelope.attachment_names:
            detached = f'Content-Type: application/pdf; name="{name}"\nX-Apple-Content-Length: 90000\n\n'
            body = self._multipart("mixed", body, detached.encode())
        headers = {
            "From": envelope.sender,
            "To": envelope.to[0],
            "Subject": Header(envelope.subject, "utf-8").encode(),
            "Date": format_datetime(envelope.at),
            "Message-ID": envelope.message_id,
            "MIME-Version": "1.0",
        }
        return "".join(f"{name}: {value}\n" for name, value in headers.items()).encode() + body

    def _multipart(self, kind: str, *parts: bytes) -> bytes:
        boundary = f"Apple-Mail=_{uuid.UUID(int=self._chance.getrandbits(128))}"
        start = f'Content-Type: multipart/{kind}; boundary="{boundary}"\n'.encode()
        return f"\n--{boundary}\n".encode().join([start, *parts]) + f"\n--{boundary}--\n".encode()


def generate(home: Path, size: int) -> None:
    """One account keeps its mail in folders. The other is like Gmail, with its inbox only a label."""
    chance = random.Random(size)
    write = _Writer(chance)
    people = [f"{write.name()} {write.name()} <{write.name()}@example.org>" for _ in range(10 + size // 50)]
    with closing(MailWriter(home)) as mail:
        work = mail.account("Work", "robin@example.com")
        gmail = mail.account("Google", "robin@gmail.example")
        sent = mail.mailbox(work, "Sent Messages")
        all_mail = mail.mailbox(gmail, "[Gmail]/All Mail")
        label = mail.mailbox(gmail, "INBOX", source=all_mail)
        mailboxes = [sent, all_mail, *(mail.mailbox(work, name) for name in ("INBOX", "Archive", "Projects"))]
        mail.db.execute("BEGIN")
        for number in range(1, size + 1):
            (mailbox,) = chance.choices(mailboxes, [10, 40, 15, 30, 5])
            other = people[int(len(people) * chance.random() ** 3)]
            envelope = Envelope(
                subject=write.line(2, 7),
                sender=_ME if mailbox is sent else other,
                to=[other if mailbox is sent else _ME],
                at=_FIRST_DATE + _SPAN * number / size,
                message_id=f"<{number}@example.org>",
                is_read=chance.random() < 0.97,
                labels=[label] if mailbox is all_mail and chance.random() < 0.3 else [],
                attachment_names=[f"{write.name()}.pdf"] if chance.random() < 0.1 else [],
            )
            lines = [write.line(8, 40) for _ in range(min(200, 1 + int(chance.lognormvariate(1.8, 0.9))))]
            if number == 10:
                lines.append(RARE)
            mail.add(mailbox, envelope, write.mime(envelope, lines), is_partial=chance.random() < 0.5)
        mail.db.execute("COMMIT")
