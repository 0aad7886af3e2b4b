"""How notes look on a terminal."""

from rich.text import Text

from macwright.cli.views.console import console, literal
from macwright.cli.views.lists import date_and_time, highlighted, show_hint, show_indented, show_range
from macwright.toolsets.notes.results import NoteContent, NoteHeader, NotePage

_FLAGS = ("locked", "pinned", "shared")


def show_note_page(page: NotePage, words: str | None, *, is_by_creation: bool = False) -> None:
    out = console()
    show_range(page.get("range"))
    for note in page["notes"]:
        date = date_and_time(note.get("created") if is_by_creation else note.get("modified"))
        title = highlighted(note["title"], words, "bold")
        out.print(Text.assemble(literal(f"{date} ", "dim"), title, literal(f"  {_about(note)}", "dim")))
        show_indented(out, highlighted(note.get("snippet", ""), words))
    if not page["notes"]:
        out.print("No notes match.")
    if "not_seen" in page:
        out.print(literal(page["not_seen"], "dim"))
    if "cursor" in page:
        out.print(literal(f"{len(page['notes'])} of {page['total']:,}", "dim"))
        show_hint("More: --cursor", page["cursor"])


def show_note(note: NoteContent) -> None:
    """Only the text goes to stdout, so that it can be saved as a Markdown file."""
    aside = console(stderr=True)
    aside.print(literal(f"{date_and_time(note.get('modified'))}  {_about(note)}", "dim"))
    if "text" in note or "attachment" not in note:
        console().print(literal(note.get("text", note["title"])), soft_wrap=True)
    elif "path" in note:
        console().print(literal(note["path"]), soft_wrap=True)
    if remark := note.get("note"):
        aside.print(literal(remark, "yellow"))
    for attachment in note.get("attachments", ()):
        aside.print(literal(f"--attachment {attachment['id']}  {attachment['name']}", "dim"))
    if "next_offset" in note:
        aside.print(literal(f"More: --offset {note['next_offset']}", "dim"))


def _about(note: NoteHeader) -> str:
    """It ends in the last part of the id, which `notes read` takes."""
    place = "/".join(filter(None, [note.get("account"), note.get("folder")]))
    return " · ".join([place, *(flag for flag in _FLAGS if flag in note), note["id"].rpartition("/")[2]])
