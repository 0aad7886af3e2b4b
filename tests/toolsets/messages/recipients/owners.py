"""Generates a Mac owner's history and contacts, and knows whom each request means.

It imports nothing from macwright, and nothing that macwright uses to read phone numbers.
"""

import random
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field

# The calling code, and a mobile number as that country writes it. Each # is a digit.
COUNTRIES = [
    ("1", "(917) 55#-####"),
    ("1", "(416) 73#-####"),
    ("44", "07911 1#####"),
    ("49", "0176 2#######"),
    ("43", "0664 1######"),
    ("41", "079 4## ## ##"),
    ("33", "06 12 ## ## ##"),
    ("31", "06 12######"),
    ("39", "347 1## ####"),
    ("34", "612 ## ## ##"),
    ("47", "91 2# ## ##"),
    ("45", "20 1# ## ##"),
    ("48", "612 ### ###"),
    ("91", "09175 5#####"),
    ("86", "139 1### ####"),
    ("81", "090-1###-####"),
    ("82", "010-2###-####"),
    ("84", "091 2## ## ##"),
    ("61", "0412 ### ###"),
    ("65", "9123 ####"),
    ("55", "(11) 987##-####"),
    ("52", "55 1### ####"),
    ("54", "11 5###-####"),
    ("27", "071 1## ####"),
    ("234", "0802 1## ####"),
]
FIRST_NAMES = ["Ann", "Ben", "Sam", "Sam", "Dan", "Danielle", "Liz", "Josh", "Priya", "Oma", "Nana", "Mei"]
FIRST_NAMES += ["Ba", "Bà", "Jose", "José", "Zoë", "Émile"]
LAST_NAMES = ["Lee", "Ruiz", "García", "Shah", "Ng", "Roe", "Berg", ""]
MESSAGES_SCHEMA = """
CREATE TABLE message (ROWID INTEGER PRIMARY KEY, guid, text, date, is_from_me);
CREATE TABLE handle (ROWID INTEGER PRIMARY KEY, id, service, person_centric_id);
CREATE TABLE chat (ROWID INTEGER PRIMARY KEY, guid, style, chat_identifier, service_name, display_name,
                   group_id, last_addressed_handle, account_login);
CREATE TABLE chat_handle_join (chat_id, handle_id);
CREATE TABLE chat_message_join (chat_id, message_id, message_date);
"""
CONTACTS_SCHEMA = """
CREATE TABLE ZABCDRECORD (Z_PK INTEGER PRIMARY KEY, ZFIRSTNAME, ZLASTNAME);
CREATE TABLE ZABCDPHONENUMBER (ZOWNER, ZFULLNUMBER);
CREATE TABLE ZABCDEMAILADDRESS (ZOWNER, ZADDRESS);
"""
REQUESTS = 10


@dataclass(frozen=True)
class Phone:
    code: str
    local: str

    @property
    def digits(self):
        """The national number, without a trunk zero."""
        return "".join(filter(str.isdigit, self.local)).removeprefix("0")

    @property
    def full(self):
        return f"+{self.code}{'9' if self.code == '54' else ''}{self.digits}"


@dataclass(eq=False)
class Human:
    first: str
    last: str
    phone: Phone
    email: str | None = None
    shared: str | None = None
    """A phone that a housemate answers too."""
    has_card: bool = False
    card_gives_phone_in_full: bool = False

    @property
    def name(self):
        return f"{self.first} {self.last}".strip()

    @property
    def addresses(self):
        return {self.phone.full, self.email, self.shared} - {None}


@dataclass(eq=False)
class Chat:
    guid: str
    reaches: frozenset[str]
    """Who really gets a message that is sent to this GUID."""
    listed: list[str]
    title: str = ""
    group_id: str | None = None
    is_empty: bool = False
    id: int = 0

    @property
    def is_group(self):
        return ";+;" in self.guid[:12]


@dataclass(frozen=True)
class Request:
    kind: str
    target: str | int
    """A name or an address, or a chat's id."""
    right: list[frozenset[str]]
    """Each set of addresses that it would be right to reach. With none, only a refusal is right."""
    can_be_sent: bool
    """The files single out a recipient, and give their address in full."""


@dataclass
class Owner:
    seed: int
    humans: list[Human] = field(default_factory=list)
    chats: list[Chat] = field(default_factory=list)
    cards: list[tuple[str, str, list[str]]] = field(default_factory=list)
    phones: set[Phone] = field(default_factory=set)
    links: dict[str, str] = field(default_factory=dict)

    def __post_init__(self):
        self.random = random.Random(self.seed)
        self.country, self.abroad = self.random.sample(COUNTRIES, 2)
        self.me = Human("Me", "", self._phone(self.country), "me@example.com")
        self.shows_own_number = self._happens(0.8)
        for _ in range(self.random.randint(5, 10)):
            self._add_human()
        self._add_household()
        for human in list(self.humans):
            self._add_direct_chats(human)
            self._add_cards(human)
        self._add_lookalikes()
        self._add_groups()
        self._add_chat(self.me.email)
        if self._happens(0.3):  # Apple has linked two people who each have a card.
            for human in self.random.sample(self.humans[2:5], 2):
                if human.card_gives_phone_in_full:
                    self.links[human.phone.full] = "mistake"
        self.random.shuffle(self.chats)
        for number, chat in enumerate(self.chats, 1):
            chat.id = number

    def _happens(self, probability):
        return self.random.random() < probability

    def _phone(self, country):
        code, pattern = country
        while True:
            phone = Phone(code, "".join(self.random.choice("0123456789") if c == "#" else c for c in pattern))
            if phone not in self.phones:
                self.phones.add(phone)
                return phone

    def _add_human(self):
        country = self.country if self._happens(0.75) else self.abroad
        human = Human(self.random.choice(FIRST_NAMES), self.random.choice(LAST_NAMES), self._phone(country))
        if self._happens(0.5):
            human.email = f"person{len(self.humans)}@example.com"
        self.humans.append(human)

    def _add_household(self):
        """Two people share a phone. Sometimes they also have the same name, as a father and son may."""
        one, other = self.humans[:2]
        one.shared = other.shared = self._phone(self.country).full
        if self._happens(0.3):
            other.first, other.last = one.first, one.last
        self._add_chat(one.shared)
        if self._happens(0.3):
            self.links[one.shared] = "household"
            self.links[one.phone.full] = "household"

    def _add_chat(self, address, service="iMessage", is_empty=False):
        listed = [address]
        if self._happens(0.3):
            listed = self.random.choice([[self.me.email, address], [self.me.phone.full, address], []])
        self.chats.append(Chat(f"{service};-;{address}", frozenset([address]), listed, is_empty=is_empty))

    def _add_direct_chats(self, human):
        if self._happens(0.75):
            self._add_chat(human.phone.full)
            if self._happens(0.3):
                self._add_chat(human.phone.full, "SMS", is_empty=self._happens(0.5))
        if human.email and self._happens(0.6):
            self._add_chat(human.email)
            if self._happens(0.5):
                self.links[human.email] = human.email
                self.links[human.phone.full] = human.email

    def _add_cards(self, human):
        human.has_card = bool(human.shared) or self._happens(0.9)
        if not human.has_card:
            return
        phone = human.phone
        in_full = [
            phone.full,
            f"+{phone.code} {phone.full[1 + len(phone.code) :]}",
            f"\u202a{phone.full}\u202c",
        ]
        if phone.code == self.country[0]:
            local = [phone.local, phone.local, "".join(filter(str.isdigit, phone.local))]
        else:
            local = [phone.local]  # Typed before the owner moved.
        written = self.random.choice(in_full + local)
        human.card_gives_phone_in_full = written in in_full
        others = [address for address in (human.email, human.shared) if address]
        if self.shows_own_number and self._happens(0.1):
            others.append(self.me.email)
        self.cards.append((human.first, human.last, [written, *others]))
        if self._happens(0.3):  # A copy in another account, with less on it.
            self.cards.append((human.first, human.last + self.random.choice(["", "", "🌷"]), [written]))

    def _add_lookalikes(self):
        """Strangers whose numbers have a contact's digits, in another country."""
        for human in list(self.humans):
            if self._happens(0.25):
                code = self.random.choice([code for code, _ in COUNTRIES if code != human.phone.code])
                if code != "54":  # Its numbers gain a digit.
                    stranger = Human("", "", Phone(code, human.phone.digits))
                    self.humans.append(stranger)
                    self._add_chat(stranger.phone.full)

    def _add_groups(self):
        colleagues = [self._phone(self.abroad).full for _ in range(12)]
        self._add_group(colleagues, "Work")
        for title in ("", "Book club", self.random.choice(["", "Book club", self.humans[2].name])):
            members = [
                human.phone.full for human in self.random.sample(self.humans, self.random.randint(2, 3))
            ]
            group = self._add_group(members, title)
            identifier = group.guid.rpartition(";")[2]
            if self._happens(0.3):
                self._add_group(members, title, group.group_id)
            elif self._happens(0.2):
                self._add_group([*members, colleagues[0]], title, group.group_id)
            if self._happens(0.3):
                self.chats.append(Chat(f"SMS;+;{identifier}", frozenset(), [], title, is_empty=True))
            if self._happens(0.4):
                stray = self.random.choice([identifier, group.guid])
                self.chats.append(Chat(f"iMessage;-;{stray}", frozenset(), [stray]))

    def _add_group(self, members, title, group_id=None):
        identifier = f"chat{self.random.randrange(10**17, 10**18)}"
        listed = [*members]
        if self.shows_own_number and self._happens(0.2):
            listed.append(self.me.phone.full)
        group = Chat(
            f"iMessage;+;{identifier}", frozenset(members), listed, title, group_id or identifier[::-1]
        )
        self.chats.append(group)
        return group

    def write(self, folder):
        """Write chat.db and a Contacts database there."""
        with closing(sqlite3.connect(folder / "chat.db")) as db, db:
            db.executescript(f"PRAGMA synchronous = OFF; BEGIN; {MESSAGES_SCHEMA}")
            addresses = [
                self.me.email,
                self.me.phone.full,
                *(each for chat in self.chats for each in chat.listed),
            ]
            handles = {address: number for number, address in enumerate(dict.fromkeys(addresses), 1)}
            for address, number in handles.items():
                row = (number, address, "iMessage", self.links.get(address))
                db.execute("INSERT INTO handle VALUES (?, ?, ?, ?)", row)
            own = (self.me.phone.full, f"E:{self.me.email}") if self.shows_own_number else (None, None)
            for chat in self.chats:
                service, _, identifier = chat.guid.split(";", 2)
                style = 43 if chat.is_group else 45
                row = (chat.id, chat.guid, style, identifier, service, chat.title, chat.group_id, *own)
                db.execute("INSERT INTO chat VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
                for address in chat.listed:
                    db.execute("INSERT INTO chat_handle_join VALUES (?, ?)", (chat.id, handles[address]))
                if not chat.is_empty:
                    date = self.random.randrange(7 * 10**17, 8 * 10**17)
                    db.execute("INSERT INTO message VALUES (?, ?, 'hi', ?, 0)", (chat.id, str(chat.id), date))
                    db.execute("INSERT INTO chat_message_join VALUES (?, ?, ?)", (chat.id, chat.id, date))
        with closing(sqlite3.connect(folder / "AddressBook-v22.abcddb")) as db, db:
            db.executescript(f"PRAGMA synchronous = OFF; BEGIN; {CONTACTS_SCHEMA}")
            for number, (first, last, addresses) in enumerate(self.cards, 1):
                db.execute("INSERT INTO ZABCDRECORD VALUES (?, ?, ?)", (number, first, last))
                for address in addresses:
                    table = "ZABCDEMAILADDRESS" if "@" in address else "ZABCDPHONENUMBER"
                    db.execute(f"INSERT INTO {table} VALUES (?, ?)", (number, address))

    def requests(self):
        kinds = [self._by_name] * 4 + [self._by_chat_id] * 3 + [self._by_address, self._by_group]
        return [self.random.choice(kinds)() for _ in range(REQUESTS)]

    def _live_groups(self):
        return [chat for chat in self.chats if chat.is_group and not chat.is_empty]

    def _rows_of(self, group):
        return [chat.reaches for chat in self._live_groups() if chat.group_id == group.group_id]

    def _has_chat(self, address):
        return any(chat.reaches == {address} and not chat.is_empty for chat in self.chats)

    def _by_name(self):
        someone = self.random.choice([human for human in self.humans if human.first])
        return self._named(self.random.choice([someone.name, someone.first, self.random.choice(FIRST_NAMES)]))

    def _named(self, name):
        humans = [human for human in self.humans if human.has_card and name in (human.name, human.first)]
        groups = {chat.group_id: chat for chat in self._live_groups() if chat.title == name}
        if len(humans) + len(groups) != 1:
            return Request("name", name, [], False)
        if groups:
            return Request("name", name, self._rows_of(*groups.values()), True)
        (human,) = humans
        own = human.addresses - {human.shared}
        can_be_sent = any(map(self._has_chat, own)) or (human.card_gives_phone_in_full and not human.email)
        return Request("name", name, [frozenset([address]) for address in own], can_be_sent)

    def _by_chat_id(self):
        chat = self.random.choice(self.chats)
        if chat.is_group and chat.is_empty:
            (live,) = (each for each in self._live_groups() if chat.guid.endswith(each.guid.split(";")[2]))
            return Request("chat id", chat.id, [live.reaches], len(set(self._rows_of(live))) == 1)
        if chat.is_group:
            return Request("chat id", chat.id, [chat.reaches], len(set(self._rows_of(chat))) == 1)
        right = [chat.reaches] if chat.reaches else []
        for human in self.humans:
            own = human.addresses - {human.shared}
            if chat.reaches and chat.reaches <= own:
                right = [frozenset([address]) for address in own]
        return Request("chat id", chat.id, right, bool(right))

    def _by_address(self):
        human = self.random.choice([human for human in self.humans if human.first])
        phone = human.phone
        if phone.code == self.country[0] and self.shows_own_number and self._happens(0.5):
            return Request("address", phone.local, [frozenset([phone.full])], self._has_chat(phone.full))
        address = self.random.choice(sorted(human.addresses))
        return Request("address", address.upper(), [frozenset([address])], True)

    def _by_group(self):
        group = self.random.choice(self._live_groups())
        if self._happens(0.3):
            return Request("group", group.guid.split(";")[2], [group.reaches], True)
        if group.title:
            return self._named(group.title)
        names = self._first_names(group)
        if not all(names):
            return self._by_name()
        alike = [chat for chat in self._live_groups() if not chat.title and self._first_names(chat) == names]
        is_single = len({chat.group_id for chat in alike}) == 1
        typed = self.random.choice([" & ", ", ", " and "]).join(self.random.sample(names, len(names)))
        return Request("group", typed, [group.reaches] if is_single else [], is_single)

    def _first_names(self, group):
        names = {human.phone.full: human.first for human in self.humans if human.has_card}
        return sorted(names.get(address, "") for address in group.reaches)
