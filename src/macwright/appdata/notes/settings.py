from macwright.core.settings import PathSetting, Settings

USUAL_PATH = "Library/Group Containers/group.com.apple.notes/NoteStore.sqlite"


class NotesSettings(Settings):
    """Which Notes store is read."""

    notes_db: PathSetting = None
