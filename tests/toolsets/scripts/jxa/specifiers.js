// A specifier only names something. Its terms are checked when it is built; it is resolved when it is called.

const SPECIFIERS = new WeakMap();
// Every name exists in these collections, since they stand for the file system or for a grid.
const OPEN_ENDED = /^(attribute|action|cell|disk item|item)$/;

const deeply = (value, change) =>
  Array.isArray(value) ? value.map((item) => deeply(item, change)) : change(value);

function forScript(value) {
  return deeply(value, (item) =>
    item instanceof AppObject ? objectSpecifier(item) : item instanceof Date ? new Date(item) : item,
  );
}

function forApp(value) {
  return deeply(value, (item) => (SPECIFIERS.has(item) ? SPECIFIERS.get(item).resolve() : item));
}

function objectSpecifier(object) {
  const resolve = () => (object.isGone ? appleError(-1728) : object);
  return specifier({ app: object.app, kinds: [object.kind], label: object.kind, resolve, isFound: true });
}

function specifier(facts) {
  const proxy = new Proxy(() => {}, {
    apply: () => (read(facts), forScript(facts.resolve())),
    get: (_, name) => member(facts, name, proxy),
    set: (_, name, value) => (assign(facts, name, value), true),
    ownKeys: () => usedAsValue(facts),
  });
  SPECIFIERS.set(proxy, facts);
  return proxy;
}

function read(facts) {
  appleEvent(facts.app, `get ${facts.label}`);
  const collection = [facts, facts.owner].find((each) => each?.isElements);
  if (collection) world.events.at(-1).lists = collection.kinds[0];
}

function usedAsValue(facts) {
  violation(`The specifier ${facts.label} is used as a value. Call it.`);
}

// The instrumented script passes every condition and operand through this, which no proxy could see.
function asValue(value) {
  const facts = SPECIFIERS.get(value);
  return facts && !facts.isFound ? usedAsValue(facts) : value;
}

// A variable may hold either an element or null, but a property that was not called is never null.
function besideNull(value) {
  return SPECIFIERS.get(value)?.name ? asValue(value) : value;
}

function member(facts, name, proxy) {
  const { app, kinds, label } = facts;
  if (typeof name === "symbol" || /^(toJSON|toString|valueOf)$/.test(name)) usedAsValue(facts);
  const own = (facts.isElements && elementsMember(facts, name)) || facts.extras?.(name);
  if (own) return own.value;
  // Calendar has no `properties` of many events, and Mail's would download each message.
  if (name === "properties" && kinds[0] === "reminder") return () => (read(facts), allProperties(facts));
  const property = app.property(kinds, name);
  if (property) {
    const classes = property.types
      .map((type) => type.replace(/\.ctxt$/, "")) // TextEdit refers to its class of rich text by an id.
      .filter((type) => app.terms.classes[type] && !app.terms.classes[type].isRecord);
    const found = property.types[0] === "specifier" && app.terms.classes.item ? ["item"] : classes;
    const resolve = () => deeply(facts.resolve(), (object) => (object ?? appleError(-1728)).get(name));
    return specifier({ app, kinds: found, label: `${label}.${name}`, resolve, owner: facts, name });
  }
  const kind = app.element(kinds, name);
  if (kind === "character") return characters(facts);
  if (kind === "attribute run") return attributeRuns(facts);
  if (kind) {
    // Rich text is a string here, so what it holds is kept on its owner.
    const holders = () => (typeof facts.resolve() === "string" ? facts.owner : facts).resolve();
    const resolve = () => deeply(holders(), (object) => [...(object ?? appleError(-1728)).elements(kind)]);
    return specifier({ app, kinds: [kind], label: `${label}.${name}`, resolve, holders, isElements: true });
  }
  if (kinds.length && isCommand(app, name)) return (options) => command(app, name, proxy, options);
  violation(
    kinds.length
      ? `${label} has no property, element or command "${name}" in ${app.name}.`
      : `The specifier ${label} is used as a value. Call it.`,
  );
}

function allProperties({ app, kinds, resolve }) {
  const names = Object.keys(app.terms.classes[kinds[0]].properties);
  return deeply(resolve(), (object) =>
    Object.fromEntries(names.map((name) => [name, forScript(object.get(name))])),
  );
}

function characters(text) {
  const write = (at, value) => {
    const old = text.resolve();
    text.owner.resolve().values[text.name] = old.slice(0, at) + value + old.slice(at + 1);
  };
  return specifier({
    ...text,
    kinds: ["character"],
    isElements: true,
    resolve: () => text.resolve().split(""),
    write,
  });
}

// Each word has a style of its own, unless the plan gives `runs`. Those beside an emptied one become one.
function attributeRuns(text) {
  const values = () => text.owner.resolve().values;
  const resolve = () => [...(values().runs ?? text.resolve()?.match(/\S+\s*|\s+/g) ?? [])];
  const write = (at, value) => {
    const runs = resolve();
    if (value || !at) runs[at] = value;
    else runs.splice(at - 1, 3, runs[at - 1] + (runs[at + 1] ?? ""));
    Object.assign(values(), { runs: runs.filter(Boolean), [text.name]: runs.join("") });
  };
  return specifier({ ...text, kinds: ["attribute run"], isElements: true, resolve, write });
}

function elementsMember(facts, name) {
  const { app, kinds, label } = facts;
  // On a nested collection, a choice is made in each inner one.
  const inner = (list, choose) =>
    list.length && Array.isArray(list[0]) ? list.map((each) => inner(each, choose)) : choose(list);
  const one = (choose) => specifier({ app, kinds, label, resolve: () => inner(facts.resolve(), choose) });
  const having = (key, wanted) => (list) => {
    const isIt = (object) => object.get(key) === wanted && (key !== "name" || isFoundByName(object));
    return list.find(isIt) ?? findAnywhere(facts, key, wanted) ?? appleError(-1728);
  };
  if (/^\d+$/.test(name)) return { value: one((list) => list[name] ?? appleError(-1719)) };
  if (name === "length") return { value: (appleEvent(app, `count ${label}`), facts.resolve().length) };
  if (name === "byName")
    return {
      value: (wanted) => (requireType(app, ["text"], wanted, "byName"), named(facts, wanted, having)),
    };
  if (name === "byId") {
    const key = ID_PROPERTIES[kinds[0]] ?? "id";
    if (!app.property(kinds, key)) violation(`A ${kinds[0]} has no id.`);
    return {
      value: (wanted) => (requireType(app, ["text", "integer"], wanted, "byId"), one(having(key, wanted))),
    };
  }
  if (name === "push") return { value: (made) => push(facts, made) };
  if (name !== "whose") return undefined;
  const narrowed = (test) => {
    const matches = predicate(app, kinds, test);
    const resolve = () => (scan(facts.holders(), kinds[0], test), facts.resolve().filter(matches));
    return specifier({ ...facts, resolve });
  };
  return { value: narrowed };
}

function named(facts, wanted, having) {
  const { app, kinds, label } = facts;
  const isOpen = OPEN_ENDED.test(kinds[0]) || (app.name === "System Events" && kinds[0] === "folder");
  const find = (holder) => {
    if (!isOpen) return having("name", wanted)(facts.resolve());
    holder.named ??= {};
    return (holder.named[kinds[0] + wanted] ??= new AppObject(app, kinds[0], holder));
  };
  return specifier({ app, kinds, label, resolve: () => deeply(facts.holders(), find) });
}

// An app finds an id wherever the object is, as with a reminder in any list. Mail looks only in the mailbox.
function findAnywhere(facts, key, wanted) {
  const under = (object) =>
    Object.values(object.children)
      .flat()
      .flatMap((child) => [child, ...under(child)]);
  return key === "id" && facts.kinds[0] !== "message"
    ? under(facts.app.root).find(
        (each) => each.kind === facts.kinds[0] && !each.isGone && each.values.id === wanted,
      )
    : undefined;
}

function push(facts, made) {
  const { app, kinds, label } = facts;
  const object = SPECIFIERS.get(made)?.unmade;
  if (!object || !app.terms.classes[object.kind].lineage.includes(kinds[0]))
    violation(`${label} takes only a new ${kinds[0]}.`);
  if (appleEvent(app, `make ${kinds[0]}`, true)) insert(object, facts.holders(), kinds[0]);
}

function insert(object, holder, kind) {
  Object.assign(object, { container: holder, siblings: holder.ownElements(kind), isGone: false });
  object.isNew ||= !/document/.test(kind);
  object.siblings.push(object);
}

function assign(facts, name, value) {
  const { app, kinds, label } = facts;
  if (facts.isElements && /^\d+$/.test(name)) {
    requireType(app, kinds, value, label);
    if (appleEvent(app, `set ${label}`, true))
      facts.write ? facts.write(Number(name), value) : remove(facts.resolve()[name]);
    return;
  }
  if (facts.setExtra?.(name, value)) return;
  const property =
    app.property(kinds, name) ?? violation(`${label} has no property "${name}" in ${app.name}.`);
  if (!property.writable) violation(`${label}.${name} is read-only.`);
  const clearsDate = kinds[0] === "reminder" && property.types[0] === "date" && value === null;
  if (!clearsDate) requireType(app, property.types, value, `${label}.${name}`);
  if (appleEvent(app, `set ${label}.${name}`, true))
    deeply(facts.resolve(), (object) => object.set(name, forApp(value)));
}

function remove(object) {
  if (object.isGone) return;
  object.isGone = true;
  object.siblings?.splice(object.siblings.indexOf(object), 1);
}

const folded = (value) =>
  typeof value === "string" ? value.toLowerCase() : value instanceof Date ? value.getTime() : value;
const TESTS = {
  _equals: (value, wanted) => value === wanted,
  _contains: (value, wanted) => value?.includes(wanted),
  _beginsWith: (value, wanted) => value?.startsWith(wanted),
  _endsWith: (value, wanted) => value?.endsWith(wanted),
  _greaterThan: (value, wanted) => value !== null && value > wanted,
  _lessThan: (value, wanted) => value !== null && value < wanted,
};

function predicate(app, kinds, test) {
  const entries = Object.entries(test);
  if (entries.length !== 1) violation("A test has one key: join several with _and.");
  const [[key, operand]] = entries;
  if (key === "_and" || key === "_or") {
    if (!(operand.length > 1)) violation(`${key} needs two or more tests.`);
    const parts = operand.map((each) => predicate(app, kinds, each));
    return (object) => parts[key === "_and" ? "every" : "some"]((part) => part(object));
  }
  const property =
    app.property(kinds, key) ?? violation(`A ${kinds[0]} has no property "${key}" in ${app.name}.`);
  const [[name, wanted]] = isRecord(operand) ? Object.entries(operand) : [["_equals", operand]];
  if (!TESTS[name]) violation(`There is no test ${name}.`);
  requireType(app, property.types, wanted, `the test of ${key}`);
  return (object) => TESTS[name](folded(object.get(key)), folded(wanted));
}
