// The fake's state. Objects and their values are invented on first use, from a seed and their types.

let world;

function startWorld(plan) {
  world = {
    ...plan,
    state: plan.seed * 2654435761,
    apps: new Map(),
    objects: [],
    lastIds: {},
    events: [],
    filters: new Map(),
    violations: [],
    elapsed: 0,
    hasPaused: false,
  };
}

// Time passes only with Apple events and pauses.
const clock = () => world.now + world.elapsed;

function random() {
  let bits = (world.state = (world.state + 0x6d2b79f5) | 0);
  bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
  bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
  return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
}

const pick = (choices) => choices[Math.floor(random() * choices.length)];

// Recorded as well as thrown, so that a `try` in the script cannot hide it.
function violation(message) {
  world.violations.push(message);
  throw new TypeError(message);
}

function appleError(errorNumber, message = "The app gave an error.") {
  throw Object.assign(new Error(message), { errorNumber });
}

// Returns whether a change takes effect: apps are known to accept one and do nothing.
function appleEvent(app, name, changes = false) {
  const isPoll = world.hasPaused && world.events.some((event) => event.name === name);
  world.events.push({ name, changes, isPoll });
  world.elapsed += EVENT_MS;
  if (MUST_BE_OPENED.includes(app.name)) {
    if (!app.isRunning) world.violations.push(`${app.name} is closed, and gives -600 until it is opened.`);
    if (!app.isRunning || world.elapsed < app.readyAt) appleError(-600);
  }
  if (world.events.length === world.faultAt) {
    world.fault = world.faultNumber;
    appleError(world.faultNumber);
  }
  return !world.deaf;
}

// Charges the current event for one evaluation of a `whose`.
function scan(holders, label, test) {
  const key = JSON.stringify([[holders].flat(Infinity).map((each) => each.serial), label, test]);
  const event = world.events.at(-1);
  if (world.filters.get(key) === event) return;
  if (world.filters.has(key)) violation(`A filter of ${label} is evaluated twice.`);
  world.filters.set(key, event);
  event.scans = label;
  world.elapsed += SCAN_MS;
}

class FilePath {
  constructor(path) {
    this.path = path;
  }
  toString() {
    return this.path;
  }
  toJSON() {
    violation("A Path is not JSON: convert it with String().");
  }
}

class AppObject {
  constructor(app, kind, container = null) {
    Object.assign(this, { app, kind, container, values: {}, children: {}, isNew: false });
    this.serial = world.objects.push(this);
  }
  // Takes what a test gives: values by property, and lists of elements by class. There are no other elements.
  fill(contents) {
    this.isNew = true;
    for (const [name, value] of Object.entries(contents)) {
      const property = this.app.property([this.kind], name);
      if (!property && this.app.terms.classes[name])
        for (const each of value) insert(new AppObject(this.app, name).fill(each), this, name);
      else if (isRecord(value) && value.date === undefined)
        this.values[name] = new AppObject(this.app, property.types[0], this).fill(value);
      else this.values[name] = revive(value);
    }
    return this;
  }
  get(name) {
    const property = this.app.property([this.kind], name) ?? appleError(-1728);
    const reported = REPORTED_VALUES[`${this.app.name}.${this.kind}.${name}`]?.(this);
    if (reported !== undefined) return reported;
    if (name === "rowCount" && !(name in this.values)) return this.elements("row").length;
    if (!(name in this.values)) this.values[name] = invent(this.app, name, property.types, this);
    return this.values[name];
  }
  set(name, value) {
    const write = REPORTED_WRITES[`${this.app.name}.${this.kind}.${name}`];
    if (write) write(this, value);
    else if (this.kind === "reminder" && value === null) clearReminderDate(this, name);
    else this.values[name] = value;
  }
  elements(kind) {
    return REPORTED_ELEMENTS[`${this.app.name}.${this.kind}.${kind}`]?.(this) ?? this.ownElements(kind);
  }
  ownElements(kind) {
    const count = this.isNew ? 0 : (world.counts[kind] ?? pick(likelyCounts(this, kind)));
    const made = () => Object.assign(new AppObject(this.app, kind, this), { siblings: this.children[kind] });
    if (!this.children[kind]) {
      this.children[kind] = [];
      for (let at = 0; at < count; at++) this.children[kind].push(made());
    }
    return this.children[kind];
  }
}

function likelyCounts(holder, kind) {
  if (/^(row|cell)$/.test(kind)) return kind === "row" ? [1, 3, 5, 5] : [3];
  if (kind === "mailbox" && isMailbox(holder)) return depthOf(holder) > 2 ? [0] : [0, 0, 1];
  return /folder/.test(kind) && depthOf(holder) > 3 ? [0] : [0, 1, 2, 3, 3];
}

const depthOf = (object) => (object.container ? 1 + depthOf(object.container) : 0);

// What apps give as `missing value`, though their dictionaries do not say so.
const OFTEN_MISSING =
  /^(location|body|dueDate|excludedDates|keywords|source|text|file|bundleIdentifier|outputVolume|inputVolume|currentStreamTitle)$/;

// Where a dictionary says less than is known.
const CORRECTED_TYPES = { "Finder.selection": ["list of item"] };

const ID_FORMS = { note: "x-coredata://S/ICNote/p#", reminder: "x-apple-reminder://#", person: "#:ABPerson" };

function invent(app, name, types, owner) {
  const samples =
    world.samples[`${owner?.kind}.${name}`] ?? world.samples[`${app.name}.${name}`] ?? world.samples[name];
  if (samples) return revive(pick(samples));
  if (
    owner?.kind !== "note" &&
    (OFTEN_MISSING.test(name) || types.includes("missing value")) &&
    random() < 0.25
  )
    return null;
  const type = (CORRECTED_TYPES[`${app.name}.${name}`] ?? types)[0];
  if (/^(id|uid|calendarIdentifier)$/.test(name)) {
    const number = (world.lastIds[owner?.kind] = (world.lastIds[owner?.kind] ?? 0) + 1);
    return type === "integer" ? number : (ID_FORMS[owner?.kind] ?? "id#").replace("#", number);
  }
  if (type.startsWith("list of "))
    return Array.from({ length: pick([0, 1, 2]) }, () => invent(app, "", [type.slice(8)]));
  if (app.terms.enumerations[type]) return pick(app.terms.enumerations[type]);
  if (/^(text|rich text|text\.ctxt)$/.test(type)) return pick(world.texts);
  if (/^(integer|double integer|number|real)$/.test(type)) return pick([0, 1, 2, 3, 50]);
  if (type === "boolean") return random() < 0.5;
  if (type === "date") return new Date(world.now + pick([-9000, -30, -0.05, 1, 3, 200]) * 3600000);
  if (/^(file|alias)$/.test(type)) return new FilePath(pick(world.paths));
  if (type === "rectangle") return { x: 0, y: 25, width: 800, height: 600 };
  const definition = app.terms.classes[type];
  if (!definition?.isRecord) return new AppObject(app, definition ? type : "item", owner);
  return Object.fromEntries(
    Object.entries(definition.properties).map(([key, each]) => [key, invent(app, key, each.types)]),
  );
}

function revive(sample) {
  return sample?.date === undefined
    ? Array.isArray(sample)
      ? sample.map(revive)
      : sample
    : new Date(sample.date);
}

function accepts(app, types, value) {
  const specifier = SPECIFIERS.get(value);
  return types.some((type) => {
    if (type.startsWith("list of "))
      return Array.isArray(value) && value.every((item) => accepts(app, [type.slice(8)], item));
    if (app.terms.enumerations[type]) return app.terms.enumerations[type].includes(value);
    if (/^(text|rich text|text\.ctxt|character|attribute run|placeholder text)$/.test(type))
      return typeof value === "string";
    if (type === "integer") return Number.isInteger(value);
    if (/^(double integer|number|real)$/.test(type)) return Number.isFinite(value);
    if (type === "boolean") return typeof value === "boolean";
    if (type === "date") return value instanceof Date && !isNaN(value);
    if (/^(file|alias)$/.test(type)) return value instanceof FilePath;
    if (type === "missing value") return value === null;
    if (type.endsWith("specifier")) return Boolean(specifier?.kinds.length) || value instanceof FilePath;
    if (!app.terms.classes[type]) return value !== undefined && (!specifier || specifier.kinds.length > 0);
    return Boolean(specifier?.kinds.some((kind) => app.terms.classes[kind].lineage.includes(type)));
  });
}

function requireType(app, types, value, where) {
  if (accepts(app, types, value)) return;
  violation(
    SPECIFIERS.has(value)
      ? `A specifier is used as the value of ${where}.`
      : `${where} takes ${types.join(" or ")}, not ${String(value)}.`,
  );
}
