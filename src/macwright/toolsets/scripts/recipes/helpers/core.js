// Each function here is appended to the recipes that call it. Keep them at the top level, with their
// closing brace in the first column.

function run(argv) {
  Date.prototype.toJSON = function () {
    return localTime(this);
  };
  try {
    return JSON.stringify(main(JSON.parse(argv[0]), argv.slice(1)));
  } catch (error) {
    if (error.refused) return JSON.stringify({ refused: error.refused });
    throw error;
  }
}

// Ends the recipe with an error. Call it only while nothing has been changed.
function refuse(code, cause, remedy, candidates) {
  throw Object.assign(new Error(cause), { refused: { code, cause, remedy, candidates } });
}

function localTime(date) {
  const minutes = -date.getTimezoneOffset();
  const offset = new Date(Math.abs(minutes) * 60000).toISOString().slice(11, 16);
  return (
    new Date(date.getTime() + minutes * 60000).toISOString().slice(0, 19) + "+-"[Number(minutes < 0)] + offset
  );
}

function daysAfter(date, days) {
  const later = new Date(date);
  later.setDate(later.getDate() + days);
  return later;
}

function midnight(date) {
  return new Date(new Date(date).setHours(0, 0, 0, 0));
}

function additions() {
  const app = Application.currentApplication();
  app.includeStandardAdditions = true;
  return app;
}

function quoted(word) {
  return "'" + String(word).replace(/'/g, "'\\''") + "'";
}

// Runs one program. Every word is quoted, so none can become shell code.
function shell(...words) {
  // A daemon may have started the server with a PATH that lacks some of the system's folders.
  const environment = 'LC_ALL=en_US.UTF-8 PATH="${PATH:+$PATH:}/usr/bin:/bin:/usr/sbin:/sbin"';
  const command = [environment, ...words.map(quoted)].join(" ");
  return additions().doShellScript(command, { alteringLineEndings: false });
}

// The same, but null if the program exits with a failure.
// Apple's own errors are negative, and from 126 the program did not start or was killed.
function tryShell(...words) {
  try {
    return shell(...words);
  } catch (error) {
    if (error.errorNumber > 0 && error.errorNumber < 126) return null;
    throw error;
  }
}

// What an action returns, or null if the app answers with one of these errors.
function orNull(errorNumbers, action) {
  try {
    return action();
  } catch (error) {
    if (errorNumbers.includes(error.errorNumber)) return null;
    throw error;
  }
}

function lines(text) {
  return text.split("\n").filter(Boolean);
}

// The first group of a pattern, or null.
function captured(text, pattern) {
  return pattern.exec(text)?.[1] ?? null;
}

function waitFor(seconds, condition) {
  const deadline = Date.now() + seconds * 1000;
  while (!condition()) {
    if (Date.now() >= deadline) return false;
    delay(0.25);
  }
  return true;
}

// Rows for a collection, from one Apple event for each property rather than one for each cell.
// Do not give it a `whose`, which the app would evaluate again for each property.
function columns(elements, properties) {
  const read = Object.entries(properties).map(([key, property]) => [key, elements[property]()]);
  const count = read[0][1].length;
  if (read.some(([, values]) => values.length !== count))
    throw new Error("The list changed while it was read.");
  return read[0][1].map((_, at) => Object.fromEntries(read.map(([key, values]) => [key, values[at]])));
}

function fields(object, properties) {
  return Object.fromEntries(Object.entries(properties).map(([key, property]) => [key, object[property]()]));
}

// The properties of the elements that these rows' ids name. One by one, unless they are many.
function detailsOf(elements, rows, properties) {
  if (rows.length <= 50) return rows.map((row) => fields(elements.byId(row.id), properties));
  const byId = new Map(columns(elements, properties).map((row) => [row.id, row]));
  return rows.map((row) => byId.get(row.id));
}

function limited(key, items, limit) {
  return { total: items.length, truncated: items.length > limit, [key]: items.slice(0, limit) };
}

// Without the entries that are null.
function given(record) {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== null));
}

function includes(text, part) {
  return String(text ?? "")
    .normalize()
    .toLowerCase()
    .includes(part.normalize().toLowerCase());
}

function sameText(one, other) {
  const plain = (text) =>
    String(text ?? "")
      .normalize()
      .replace(/\s+/g, " ")
      .trim()
      .toLowerCase();
  return plain(one) === plain(other);
}

// The one row with this name or id. With `loosely`, part of a name is enough if only one has it.
function only(rows, wanted, what, loosely) {
  const exact = rows.filter((row) => row.id === wanted || sameText(row.name, wanted));
  const similar = rows.filter((row) => includes(row.name, wanted));
  const found = exact.length || !loosely ? exact : similar;
  if (found.length === 1) return found[0];
  if (found.length)
    refuse(
      "ambiguous",
      `${found.length} ${what}s match "${wanted}".`,
      "Give the id or full name of one of the candidates.",
      found.slice(0, 20),
    );
  refuse(
    "not_found",
    `No ${what} is called "${wanted}".`,
    "Give an exact name, such as one of the candidates.",
    (similar.length ? similar : rows).slice(0, 20),
  );
}

// By id, because an index or a name can come to mean another element once this one changes.
function element(elements, wanted, what, loosely) {
  return elements.byId(only(columns(elements, { id: "id", name: "name" }), wanted, what, loosely).id);
}

function elementWithId(elements, id, what) {
  const found = elements.byId(id);
  if (!found.exists()) refuse("not_found", `No ${what} has the id "${id}".`, "Search for it again.");
  return found;
}

function elementNamed(elements, wanted, what) {
  return elements.byName(only(columns(elements, { name: "name" }), wanted, what).name);
}

// For inputs that are on, off or toggle.
function switched(state, isOn) {
  return state === "toggle" ? !isOn : state === "on";
}
