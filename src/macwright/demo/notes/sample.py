"""The sample notes. They are about the same invented people and plans as the sample messages."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from macwright.demo.notes.blobs import BULLET, CHECKLIST, HEADING, NUMBER, Run
from macwright.demo.notes.note_store import STORE_PATH, NoteWriter

_INSPECTION = (
    b"Move-in inspection\n\nKitchen: the tap drips.\nBedroom: a scratch on the floor, by the window.\n"
)


def build_sample_notes(home: Path) -> Path:
    """Write the store under `home`, and return its path."""
    with closing(NoteWriter(home / STORE_PATH)) as store:
        notes = store.folder("Notes")
        _add_lease(store, store.folder("Apartment", ZPARENT=store.folder("Home")))
        store.note(
            notes,
            "Packing list",
            Run("Tent\n", CHECKLIST, ticked=True),
            Run("Stakes\n", CHECKLIST, indent=1),
            Run("Maya’s headlamp\n", CHECKLIST),
            store.tag("travel"),
            at=_ago(2),
        )
        store.note(
            store.folder("Recipes"),
            "Mom’s crème caramel",
            Run("4 eggs\n500 ml milk\n150 g sugar\n", BULLET),
            Run("Melt half of the sugar.\nBake in a water bath for 45 minutes.\n", NUMBER),
            at=_ago(30),
        )
        store.note(notes, "北京 shopping", "给小张带茶叶\n", store.tag("travel"), at=_ago(39))
        locked = store.note(notes, "Passport numbers", at=_ago(90), ZISPASSWORDPROTECTED=1)
        store.set_body(locked, b"stands for ciphertext")
        trash = store.folder("Recently Deleted", ZFOLDERTYPE=1)
        store.note(trash, "Apartments to see", "Only if the lease falls through.", at=_ago(20))
        return store.path


def _add_lease(store: NoteWriter, folder: int) -> None:
    store.note(
        folder,
        "Lease renewal",
        "Sam wants an answer by ",
        Run("the end of the month", weight=1),
        ". See the ",
        Run("tenants’ guide", link="https://example.com/tenants"),
        ".\n",
        Run("To do\n", HEADING),
        Run("Read the new lease\n", CHECKLIST, ticked=True),
        Run("Ask about the dripping tap\nSign it\n", CHECKLIST),
        store.table(["", "Now", "From March"], ["Rent", "$2,400", "$2,472"], ["Parking", "$100", "$100"]),
        "\n",
        store.file("Inspection.txt", "public.plain-text", _INSPECTION),
        "\n",
        store.tag("home"),
        at=_ago(11),
        ZISPINNED=1,
    )


def _ago(days: int) -> datetime:
    return datetime.now(UTC) - timedelta(days=days)
