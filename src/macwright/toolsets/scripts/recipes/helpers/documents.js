// The file at `path`, opened if need be, or else the front document.
function documentOf(appName, path) {
  if (path !== null) return openDocument(appCalled(appName), existingPath(path));
  const app = runningApp(appName);
  if (!app.documents.length)
    refuse("not_found", `${appName} has no document open.`, "Open one, or give its path.");
  return app.documents[0];
}

// `open` may give nothing although the document opens, and the front one may still be another.
function openDocument(app, path) {
  const opened = app.open(Path(path));
  if (opened) return opened;
  const position = () => app.documents.file().map(String).indexOf(path);
  if (!waitFor(10, () => position() >= 0))
    refuse("busy", `${path} did not open.`, "See whether the app is showing a dialog.");
  return app.documents[position()]();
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
