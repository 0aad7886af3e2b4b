// By bundle id: on some systems the name finds a widget.
function notesApp() {
  return Application("com.apple.Notes");
}

function asHtml(text) {
  const escaped = text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return escaped
    .split(/\r?\n/)
    .map((line) => `<div>${line || "<br>"}</div>`)
    .join("");
}

function noteProperties() {
  return { id: "id", title: "name", modified: "modificationDate" };
}

function isNoteId(text) {
  return text.startsWith("x-coredata://");
}

// Scripting tells Recently Deleted from other folders only by its name, which is in the user's language.
function isRecentlyDeleted(folderName) {
  return [
    "Recently Deleted", "Apagadas recentemente", "Apagados recentemente", "Äskettäin poistetut",
    "Đã xóa gần đây", "Eliminadas recientemente", "Eliminados recientemente", "Eliminati di recente",
    "Nedávno smazané", "Nedávno vymazané", "Nemrég töröltek", "Nylig slettet", "Nyligen raderade",
    "Nyligt slettet", "Onlangs verwijderd", "Ostatnio usunięte", "Récemment supprimées", "Recent verwijderd",
    "Senast raderade", "Senest slettet", "Son Silinenler", "Șterse recent", "Suppressions récentes",
    "Supprimés récemment", "Zuletzt gelöscht", "Πρόσφατα διαγραμμένα", "Недавно удаленные",
    "Недавно удалённые", "เพิ่งลบ", "最近删除", "最近刪除", "最近削除した項目", "최근 삭제된 항목",
  ].some((name) => sameText(name, folderName));
}

function deletedNoteIds() {
  const folders = notesApp().folders;
  return folders.name().flatMap((name, at) => (isRecentlyDeleted(name) ? folders[at].notes.id() : []));
}

// Rows for all notes but the deleted ones, which the app lists with the rest.
function liveNotes(properties) {
  const deleted = new Set(deletedNoteIds());
  return columns(notesApp().notes, properties).filter((row) => !deleted.has(row.id));
}

// By id or by title. It is never a deleted one.
function liveNote(wanted, loosely) {
  const notes = notesApp().notes;
  if (!isNoteId(wanted))
    return notes.byId(only(liveNotes({ id: "id", name: "name" }), wanted, "note", loosely).id);
  if (deletedNoteIds().includes(wanted))
    refuse("denied", "That note is in Recently Deleted.", "notes_move_to_folder brings it back.");
  return elementWithId(notes, wanted, "note");
}

function unlockedNote(wanted, loosely) {
  const note = liveNote(wanted, loosely);
  if (note.passwordProtected()) refuse("denied", "That note is locked.", "The user can open it in Notes.");
  return note;
}
