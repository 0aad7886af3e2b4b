"""The Messages toolset's part of `doctor`'s report. Nothing here makes macOS ask for a permission."""

from collections.abc import Iterator

from macwright.appdata.contacts.address_book import read_address_book
from macwright.appdata.sqlite.database import snapshot_findings
from macwright.core.context import CallContext
from macwright.core.toolset import Finding
from macwright.macos.permissions import FULL_DISK_ACCESS, PermissionCheck
from macwright.macos.responsible import responsible_program
from macwright.toolsets.messages.service import Messages
from macwright.toolsets.messages.store import schema
from macwright.toolsets.messages.store.source import MessagesDb


def diagnose(is_granted: PermissionCheck, service: Messages, call: CallContext) -> Iterator[Finding]:
    """Check the database, the source of names, the search index, and whether messages can be sent."""
    with service.read(call) as db:
        yield from _check_database(db)
        yield _check_names(service, db, is_granted)
        yield _check_index(service, db)
        yield _check_sending(service, db)


def _check_database(db: MessagesDb) -> Iterator[Finding]:
    rows = db.value("SELECT count(*) FROM message")
    yield Finding("database", "ok", f"{db.file.path} ({db.file.kind}), {rows:,} rows.")
    yield from snapshot_findings(db)
    features = schema.features(db.schema)
    present = [name for name in features if features[name]]
    absent = [name for name in features if not features[name]]
    yield Finding("schema has", "ok", ", ".join(present) or "Only messages", key="schema_features")
    if absent:
        yield Finding("schema lacks", "note", ", ".join(absent), key="schema_gaps")


def _check_names(service: Messages, db: MessagesDb, is_granted: PermissionCheck) -> Finding:
    source = db.file
    remedy = f"Give {responsible_program()} Full Disk Access, or set `address_book`."
    # A copied database can be read without that permission, and opening Contacts would then make macOS ask.
    if not (service.settings.address_book or source.backup) and is_granted(FULL_DISK_ACCESS) is False:
        detail = "Not looked at, since macOS may ask for access to Contacts."
        return Finding("names", "note", detail, remedy, key="contacts_not_checked")
    location = service.settings.address_book or source.address_book
    book = read_address_book(location, frozen=source.is_frozen)
    if book.problems:
        detail = f"{len(book.contacts):,} cards. Could not read {'; '.join(book.problems)}."
        return Finding("names", "note", detail, remedy, key="contacts_unreadable")
    if not book.contacts:
        detail = f"No cards in {location}. Names come from Messages if it is running, or else are handles."
        return Finding("names", "note", detail, remedy, key="no_contacts")
    return Finding("names", "ok", f"{len(book.contacts):,} cards, from {location}.", key="contacts")


def _check_index(service: Messages, db: MessagesDb) -> Finding:
    cache = service.index(db).disk_cache
    size = cache.size()
    state = f"{size / 1e6:.1f} MB" if size else "Built by the first search"
    return Finding("search index", "ok", f"{state}, in {cache.folder}. It is safe to delete.")


def _check_sending(service: Messages, db: MessagesDb) -> Finding:
    shortcut = service.settings.messages_shortcut
    if db.file.backup:
        return Finding("sending", "note", "Not possible from an iPhone backup.")
    if not service.app.programs.has("shortcuts" if shortcut else "osascript"):
        return Finding("sending", "note", "Not possible here: it needs macOS.")
    if not db.file.is_own:
        detail = "The database is not this Mac's own, so it may never confirm a send."
        return Finding("sending", "note", detail)
    if shortcut:
        return Finding("sending", "ok", f"Through the Shortcut “{shortcut}”.")
    return Finding("sending", "ok", "Through scripting; the first send asks for Automation permission.")
