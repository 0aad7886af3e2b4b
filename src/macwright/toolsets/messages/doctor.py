"""What `doctor` says about Messages. It prompts for no permission."""

from collections.abc import Iterator

from macwright.appdata.contacts.address_book import read_address_book
from macwright.core.context import CallContext
from macwright.core.toolset import Finding
from macwright.macos.permissions import FULL_DISK_ACCESS, PermissionCheck
from macwright.toolsets.messages.service import Messages
from macwright.toolsets.messages.store import schema
from macwright.toolsets.messages.store.source import MessagesDb


def diagnose(is_granted: PermissionCheck, library: Messages, call: CallContext) -> Iterator[Finding]:
    with library.read(call) as db:
        yield from _database(db)
        yield _names(library, db, is_granted)
        shelf = library.index(db).shelf
        size = f"{shelf.size() / 1e6:.1f} MB" if shelf.size() else "Built by the first search"
        yield Finding("search index", "ok", f"{size}, in {shelf.folder}. It is safe to delete.")
        yield _sending(library, db)


def _database(db: MessagesDb) -> Iterator[Finding]:
    source, rows = db.file, db.value("SELECT count(*) FROM message")
    yield Finding("database", "ok", f"{source.path} ({source.kind}), {rows:,} rows.")
    if db.pool.snapshot:
        remedy = "Put it in a folder that you can write to, where it can be read in place."
        yield Finding(
            "snapshot", "note", "It is read from a private copy, made again on each change.", remedy
        )
    features = schema.features(db.schema)
    yield Finding(
        "schema has", "ok", ", ".join(name for name in features if features[name]) or "Only messages"
    )
    if lacking := [name for name in features if not features[name]]:
        yield Finding("schema lacks", "note", ", ".join(lacking))


def _names(library: Messages, db: MessagesDb, is_granted: PermissionCheck) -> Finding:
    source, remedy = db.file, "Give the host app Full Disk Access, or set `address_book`."
    # A copied database can be read without that permission, and a look at Contacts would then make macOS ask.
    if not (library.settings.address_book or source.backup) and is_granted(FULL_DISK_ACCESS) is False:
        return Finding("names", "note", "Not looked at, since macOS may ask for access to Contacts.", remedy)
    location = library.settings.address_book or source.address_book
    book = read_address_book(location, frozen=source.is_frozen)
    if book.contacts and not book.problems:
        return Finding("names", "ok", f"{len(book.contacts):,} cards, from {location}.")
    found = (
        f"{len(book.contacts):,} cards. Could not read {'; '.join(book.problems)}." if book.problems else ""
    )
    return Finding(
        "names",
        "note",
        found or f"No cards in {location}. Names come from Messages if it is running, or else are handles.",
        remedy,
    )


def _sending(library: Messages, db: MessagesDb) -> Finding:
    shortcut = library.settings.messages_shortcut
    if db.file.backup:
        return Finding("sending", "note", "Not possible from an iPhone backup.")
    if not library.app.programs.has("shortcuts" if shortcut else "osascript"):
        return Finding("sending", "note", "Not possible here: it needs macOS.")
    if not db.file.is_own:
        return Finding(
            "sending", "note", "The database is not this Mac's own, so it may never confirm a send."
        )
    how = (
        f"the Shortcut “{shortcut}”"
        if shortcut
        else "scripting; the first send asks for Automation permission"
    )
    return Finding("sending", "ok", f"Through {how}.")
