"""Looking in Notes' store before a recipe changes a note. Scripting does not show all that a note holds."""

import json
import unicodedata
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta

from macwright.appdata.core_data import APPLE_EPOCH
from macwright.appdata.notes.body import Feature
from macwright.appdata.notes.rows import Folder, NoteRow, read_folders, read_notes, scripting_id_prefix
from macwright.appdata.notes.settings import NotesSettings
from macwright.appdata.notes.store import NoteStore
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.text import one_line
from macwright.environment import Environment
from macwright.toolsets.scripts.running.script import Script

_MAX_CANDIDATES = 20
_MAX_TITLE_CHARS = 200
_FEATURE_NAMES: dict[Feature, str] = {"ticks": "a checklist"}
_MAY_LOSE = (
    "Adding text writes the whole note again, which removes any links and checklists in it. "
    "macwright cannot tell whether it has any: {reason}"
)


@dataclass(frozen=True)
class _StoredNote:
    id: str
    """As scripting takes it."""
    row: NoteRow
    folder: Folder
    features: frozenset[Feature] | None
    """None if its body cannot be read."""


class _UnreadableError(Exception):
    """The store cannot be read. The message says why."""


def check_note(script: Script, environment: Environment, call: CallContext) -> Script:
    """The script with what the store says of its note, if it is a bundled recipe that may destroy content."""
    if script.recipe is None or script.recipe.is_local:
        return script
    if script.recipe.id == "notes_append":
        return _check_append(script, environment, call)
    if script.recipe.id == "notes_delete":
        return _name_deleted_note(script, environment, call)
    return script


def _check_append(script: Script, environment: Environment, call: CallContext) -> Script:
    """Refuse a note that would lose something, and have the user asked about one that might."""

    def ask(reason: str) -> Script:
        return replace(script, may_lose_content=True, caution=_MAY_LOSE.format(reason=reason))

    try:
        notes = _find_notes(script.inputs["note"], environment, call)
    except _UnreadableError as problem:
        return ask(str(problem))
    if not notes:
        return ask("Notes' store has no such note. It may be new, or in a mail account.")
    note = _the_live_one(notes, script.inputs["note"])
    if note.row.is_locked:
        raise ToolError("denied", "That note is locked.", "The user can open it in Notes.")
    if note.features is None or note.row.modified is None:
        return ask("its content has not been downloaded, or cannot be decoded.")
    if note.features:
        names = " and ".join(_FEATURE_NAMES.get(each, each) for each in sorted(note.features))
        cause = f"That note has {names}, which a script would remove by adding text. Nothing was changed."
        raise ToolError(
            "unsupported", cause, "Make a new note, or type into this one with the desktop tools."
        )
    modified = APPLE_EPOCH + timedelta(seconds=note.row.modified)
    checked = {"id": note.id, "modified": round(modified.timestamp() * 1000)}
    return replace(script, arguments=[json.dumps({**json.loads(script.arguments[0]), "checked": checked})])


def _the_live_one(notes: list[_StoredNote], wanted: str) -> _StoredNote:
    live = [note for note in notes if not note.folder.is_trash]
    if not live:
        remedy = f"notes_move_to_folder brings it back, given its id {notes[0].id}."
        raise ToolError("denied", "That note is in Recently Deleted.", remedy)
    if len(live) > 1:
        candidates = [{"id": note.id, "name": note.row.title} for note in live[:_MAX_CANDIDATES]]
        cause = f'{len(live)} notes match "{wanted}".'
        raise ToolError("ambiguous", cause, "Give the id of one of the candidates.", candidates=candidates)
    return live[0]


def _name_deleted_note(script: Script, environment: Environment, call: CallContext) -> Script:
    """An id tells the user nothing, so the approval gives the title too."""
    wanted = script.inputs["note"]
    try:
        notes = [note for note in _find_notes(wanted, environment, call) if note.id == wanted]
    except _UnreadableError:
        return script
    if not notes:
        return script
    note = _the_live_one(notes, wanted)
    return replace(script, caution=f"That is the note “{one_line(note.row.title, _MAX_TITLE_CHARS)}”.")


def _find_notes(wanted: str, environment: Environment, call: CallContext) -> list[_StoredNote]:
    """The notes with this id or title, deleted ones included."""
    settings = environment.settings.section(NotesSettings)
    if "notes" in settings.disabled_toolsets:
        raise _UnreadableError("the setting `disabled_toolsets` keeps it out of Notes' store.")
    title = _comparable(wanted)
    try:
        with closing(NoteStore(settings, environment.home, environment.folders.cache)) as store:
            with store.read(call) as db:
                prefix = scripting_id_prefix(db)
                folders = read_folders(db)
                rows = {f"{prefix}{row.id}": row for row in read_notes(db)}
            # Features are read after dates, so an edit in between makes the recipe refuse.
            return [
                _StoredNote(key, row, folders[row.folder_id], store.features(key, call))
                for key, row in rows.items()
                if key == wanted or _comparable(row.title) == title
            ]
    except ToolError as error:
        call.check()  # A cancelled call is not an unreadable store.
        raise _UnreadableError(f"{error.cause} {error.remedy}") from None


def _comparable(title: str) -> str:
    """As the recipes' `sameText` compares titles."""
    return " ".join(unicodedata.normalize("NFC", title).lower().split())
