"""Generates a large history. The same size always gives the same words."""

import random
import uuid
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from macwright.demo.messages.blobs import Url, attributed_body
from macwright.demo.messages.chat_db import ChatWriter, WrittenChat
from macwright.demo.messages.schemas import schema_of

RARE, COMMON, CHINESE = "zanzibarquux", "the", "北京"

_FIRST_DATE, _SPAN = 5 * 10**17, 28 * 10**16
_FREQUENT = f"{COMMON} you and for that are was not but can what just have will now see today 😂 café 👍🏽"
_FIELDS = (
    *("ROWID", "guid", "attributedBody", "handle_id", "service", "date", "is_from_me", "is_read"),
    *("cache_has_attachments", "associated_message_guid", "associated_message_type"),
)
# Apple's table is about 90 columns wide. Scans pay for that width, so it is here too.
_UNUSED = [f"TEXT DEFAULT '{'x' * 36}'"] * 2 + ["INTEGER DEFAULT 0"] * 53
_PADDING = ";".join(f"ALTER TABLE message ADD unused_{n} {kind}" for n, kind in enumerate(_UNUSED))


class _Zipf:
    def __init__(self, items: Sequence[Any], chance: random.Random) -> None:
        self._items, self._chance = items, chance
        self._weights = list(accumulate(1 / rank for rank in range(2, len(items) + 2)))

    def draw(self, count: int) -> list[Any]:
        return self._chance.choices(self._items, cum_weights=self._weights, k=count)


def generate(path: Path, size: int) -> None:
    chance = random.Random(size)
    writer = ChatWriter(path, f"{schema_of()};{_PADDING}")
    db = writer.db
    db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -300000; BEGIN")
    numbers = [f"+1{310 + n // 100}55501{n % 100:02}" for n in range(max(10, min(1200, size // 200)))]
    chats = [writer.chat(number) for number in numbers]
    chats += [writer.chat(*chance.sample(numbers, chance.randint(2, 8))) for _ in range(len(numbers) // 4)]
    chance.shuffle(chats)
    handles = {number: writer.handle(number) for number in numbers}
    insert = f"INSERT INTO message ({', '.join(_FIELDS)}) VALUES ({', '.join('?' * len(_FIELDS))})"
    last_in: dict[int, str] = {}
    for rowid, (chat, text) in enumerate(_conversation(chance, chats, size), 1):
        guid, date = (
            str(uuid.UUID(int=chance.getrandbits(128))).upper(),
            _FIRST_DATE + rowid * (_SPAN // size),
        )
        is_mine, is_tapback = chance.random() < 0.45, text.startswith("Loved") and chat.id in last_in
        body = attributed_body([(text, {"__kIMLinkAttributeName": Url(text)})] if "://" in text else text)
        author = 0 if is_mine and len(chat.members) > 1 else handles[chance.choice(chat.members)]
        state = (is_mine, is_mine or chance.random() > 0.002, text == "\ufffc")
        reaction = (f"p:0/{last_in[chat.id]}", 2000) if is_tapback else (None, 0)
        db.execute(insert, (rowid, guid, body, author, chat.service, date, *state, *reaction))
        db.execute("INSERT INTO chat_message_join VALUES (?, ?, ?)", (chat.id, rowid, date))
        if text == "\ufffc":
            attachment = writer.insert(
                "attachment", guid=guid, transfer_name="IMG.jpeg", mime_type="image/jpeg"
            )
            writer.insert("message_attachment_join", message_id=rowid, attachment_id=attachment)
        if not is_tapback:
            last_in[chat.id] = guid
    db.commit()
    db.execute("PRAGMA journal_mode = WAL")
    writer.close()


def _conversation(
    chance: random.Random, chats: Sequence[WrittenChat], size: int
) -> Iterator[tuple[WrittenChat, str]]:
    invented = (
        "".join(chance.choices("etaoinshrdlucmfwypvbg", k=chance.randint(2, 9))) for _ in range(40_000)
    )
    words = _Zipf([*_FREQUENT.split(), *invented], chance)
    pairs = ["".join(chr(chance.randrange(0x4E00, 0x6000)) for _ in range(2)) for _ in range(4_000)]
    chinese, popular = _Zipf([*pairs[:12], CHINESE, *pairs[12:]], chance), _Zipf(chats, chance)
    chat = chats[0]
    for number in range(size):
        chat = popular.draw(1)[0] if chance.random() < 0.3 else chat
        kind, length = chance.random(), 1 + min(300, int(chance.expovariate(1 / 10)))
        if number == 9:
            yield chat, f"The password hint is {RARE}"
        elif kind < 0.04:
            yield chat, "\ufffc"
        elif kind < 0.06:
            yield chat, f"https://example.com/{'/'.join(words.draw(3))}"
        elif kind < 0.13:
            yield chat, "".join(chinese.draw(length))
        else:
            said = " ".join(words.draw(length)).capitalize()
            yield chat, f"Loved “{said[:50]}”" if kind < 0.19 else said
