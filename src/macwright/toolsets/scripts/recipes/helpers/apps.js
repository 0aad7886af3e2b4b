// By bundle id: on some systems the names "Notes" and "Reminders" find a widget.
function notesApp() {
  return Application("com.apple.Notes");
}

function remindersApp() {
  return Application("com.apple.reminders");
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

function unlockedNote(wanted, loosely) {
  const note = element(notesApp().notes, wanted, "note", loosely);
  if (note.passwordProtected()) refuse("denied", "That note is locked.", "The user can open it in Notes.");
  return note;
}

function reminderProperties() {
  return {
    id: "id",
    title: "name",
    due: "dueDate",
    notes: "body",
    priority: "priority",
    completed: "completed",
  };
}

function openReminder(wanted, list) {
  const app = remindersApp();
  const holder = list === null ? app : element(app.lists, list, "list");
  const rows = columns(holder.reminders.whose({ completed: false }), { id: "id", name: "name" });
  return app.reminders.byId(only(rows, wanted, "open reminder").id);
}

// A date at midnight means the day, with no time.
function dueProperties(due) {
  if (due === null) return {};
  return due === midnight(due).getTime() ? { alldayDueDate: new Date(due) } : { dueDate: new Date(due) };
}

function cardOf(person) {
  const labelled = (elements, value) =>
    columns(elements, { label: "label", value }).map((row) => ({
      ...row,
      label: String(row.label).replace(/^_\$!<|>!\$_$/g, ""),
    }));
  return {
    ...fields(person, {
      id: "id",
      name: "name",
      organization: "organization",
      job_title: "jobTitle",
      birthday: "birthDate",
    }),
    phones: labelled(person.phones, "value"),
    emails: labelled(person.emails, "value"),
    addresses: labelled(person.addresses, "formattedAddress"),
  };
}

function addContactDetails(person, input) {
  const app = Application("Contacts");
  if (input.phone !== null) person.phones.push(app.Phone({ label: "mobile", value: input.phone }));
  if (input.email !== null) person.emails.push(app.Email({ label: "home", value: input.email }));
  app.save();
  return { confirmed: !app.unsaved(), contact: cardOf(person) };
}

function trackProperties() {
  return { id: "persistentID", title: "name", artist: "artist", album: "album", seconds: "duration" };
}

function playingTrack() {
  const music = runningApp("Music");
  if (music.playerState() === "stopped") refuse("not_found", "Nothing is playing.", "Play something first.");
  return music.currentTrack;
}

function tracksMatching(text) {
  return Application("Music").tracks.whose({
    _or: ["name", "artist", "album"].map((property) => ({ [property]: { _contains: text } })),
  });
}

// The items with these ids, or else those selected in Photos.
function chosenPhotos(ids) {
  const photos = Application("Photos");
  const items = ids === null ? photos.selection() : ids.map((id) => photos.mediaItems.byId(id));
  if (!items.length || !items.every((item) => item.exists()))
    refuse(
      "not_found",
      "No photo is selected, or an id is wrong.",
      "Select some in Photos, or give ids from photos_search.",
    );
  return items;
}

function photoProperties() {
  return { id: "id", file_name: "filename", title: "name", date: "date", favorite: "favorite" };
}

// The file at `path`, opened if need be, or else the front document.
function documentOf(appName, path) {
  if (path !== null) return Application(appName).open(Path(existingPath(path)));
  const app = runningApp(appName);
  if (!app.documents.length)
    refuse("not_found", `${appName} has no document open.`, "Open one, or give its path.");
  return app.documents[0];
}

// A named table and sheet, or else the first table of the sheet that is showing.
function numbersTable(input) {
  const document = documentOf("Numbers", input.document_path);
  const sheet =
    input.sheet === null ? document.activeSheet : elementNamed(document.sheets, input.sheet, "sheet");
  return input.table === null ? sheet.tables[0] : elementNamed(sheet.tables, input.table, "table");
}

// Numbers takes text that starts with = as a formula, unless the cell is formatted as text.
function fillRow(table, index, values) {
  if (table.columnCount() < values.length) table.columnCount = values.length;
  values.forEach((value, column) => {
    const cell = table.rows[index].cells[column];
    if (typeof value === "string") cell.format = "text";
    if (value !== null) cell.value = value;
  });
  return table.rows[index].cells.value().slice(0, values.length);
}

function sameCells(read, written) {
  return written.every((value, at) => (read[at] ?? "") === (value ?? ""));
}

function wordCount(text) {
  return (text ?? "").split(/\s+/).filter(Boolean).length;
}
