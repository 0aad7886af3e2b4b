// `Application()`, its commands, and the other globals of JXA.

const DICTIONARIES = {};
const READS =
  /^(exists|count|search|getVolumeSettings|systemInfo|infoFor|pathTo|listDisks|theClipboard|doShellScript|doJavaScript|execute)$/;

const BUNDLE_IDS = {
  "com.apple.Notes": "Notes",
  "com.apple.reminders": "Reminders",
  "com.apple.iCal": "Calendar",
  "com.apple.AddressBook": "Contacts",
};

class App {
  constructor(key) {
    this.name = IWORK.exec(key)?.[3] ?? key;
    this.terms = DICTIONARIES[this.name] ??= JSON.parse(hostDictionary(this.name));
    this.root = new AppObject(this, "application");
    if (world.contents[key]) this.root.fill(world.contents[key]);
    this.isRunning = !world.closed.includes(key) && (world.allRunning || random() < 0.85);
  }
  property(kinds, name) {
    return kinds
      .map((kind) => this.terms.classes[kind]?.properties)
      .find((each) => each && Object.hasOwn(each, name))?.[name];
  }
  element(kinds, name) {
    return kinds
      .map((kind) => this.terms.classes[kind]?.elements)
      .find((each) => each && Object.hasOwn(each, name))?.[name];
  }
}

function appNamed(given) {
  const name = BUNDLE_IDS[given] ?? given;
  if (!world.apps.has(name)) world.apps.set(name, new App(name));
  return world.apps.get(name);
}

function applicationSpecifier(app) {
  let hasAdditions = false;
  const act = (name, change) => () => void (appleEvent(app, name, true) && change());
  const builtIn = {
    running: () => app.isRunning,
    id: () => `com.example.${app.name}`,
    activate: act("activate", () => ((app.isRunning = true), (app.root.values.frontmost = true))),
    quit: act("quit", () => (app.isRunning = false)),
  };
  const extras = (name) => {
    if (Object.hasOwn(builtIn, name)) return { value: builtIn[name] };
    if (Object.hasOwn(app.terms.constructors, name))
      return { value: (values) => unmade(app, app.terms.constructors[name], values) };
    if (app.property(["application"], name) || app.element(["application"], name)) return undefined;
    const handler = [app, appNamed("StandardAdditions")].find((each) => isCommand(each, name));
    if (handler && handler !== app && !hasAdditions) violation(`${name} needs includeStandardAdditions.`);
    return handler && { value: (...given) => command(handler, name, ...splitArguments(given)) };
  };
  const setExtra = (name, value) => name === "includeStandardAdditions" && ((hasAdditions = value), true);
  return specifier({
    app,
    kinds: ["application"],
    label: app.name,
    resolve: () => app.root,
    isFound: true,
    extras,
    setExtra,
  });
}

const isRecord = (value) => !SPECIFIERS.has(value) && value?.constructor === Object;
const isCommand = (app, name) => Object.hasOwn(app.terms.commands, name);

function splitArguments([first, second]) {
  return isRecord(first) && second === undefined ? [undefined, first] : [first, second];
}

function unmade(app, kind, values = {}) {
  const object = Object.assign(new AppObject(app, kind), { isGone: true });
  for (const [name, value] of Object.entries(values)) {
    const property =
      app.property([kind], name) ?? violation(`A ${kind} has no property "${name}" in ${app.name}.`);
    requireType(app, property.types, value, `${kind}.${name}`);
    object.values[name] = forApp(value);
  }
  const made = objectSpecifier(object);
  SPECIFIERS.get(made).unmade = object;
  return made;
}

function misfit(app, definition, direct, options) {
  const given = { ...options, ...(direct === undefined || direct === null ? {} : { "": direct }) };
  for (const [name, value] of Object.entries(given)) {
    const types = definition.parameters[name]?.types;
    if (!types) return name ? `has no parameter "${name}"` : "takes no direct parameter";
    if (!accepts(app, types, value))
      return SPECIFIERS.has(value)
        ? `is given a specifier as the value of "${name}"`
        : `takes ${types.join(" or ")} for "${name}"`;
  }
  const missing = Object.entries(definition.parameters).find(
    ([name, each]) => !each.optional && !(name in given),
  );
  return missing && `needs the parameter "${missing[0]}"`;
}

function command(app, name, direct, options = {}) {
  const property = SPECIFIERS.get(direct);
  if (name === "delete" && property?.name && app.name === "Reminders") return deleteDate(property);
  const definitions = app.terms.commands[name];
  const problems = definitions.map((each) => misfit(app, each, direct, options));
  const definition =
    definitions[problems.findIndex((problem) => !problem)] ??
    violation(`${app.name}'s ${name} ${problems[0]}.`);
  const takesEffect = appleEvent(app, name, !READS.test(name));
  Object.assign(world.events.at(-1), {
    direct: typeof direct === "string" ? direct : null,
    options: Object.keys(options),
  });
  if (name === "exists") return exists(direct);
  const [target, given] = [
    forApp(direct),
    Object.fromEntries(Object.entries(options).map(([key, value]) => [key, forApp(value)])),
  ];
  const effect = REPORTED_COMMANDS[`${app.name}.${name}`] ?? REPORTED_COMMANDS[name] ?? EFFECTS[name];
  const hasResult = READS.test(name) || /^(make|open|reply)$/.test(name);
  const result = takesEffect || hasResult ? effect?.(app, target, given, options) : undefined;
  if (result !== undefined || !definition.result.length) return forScript(result);
  return forScript(invent(app, name, definition.result));
}

function exists(given) {
  try {
    return Boolean(forApp(given));
  } catch (error) {
    return [-1728, -1719].includes(error.errorNumber) ? false : violation(error.message);
  }
}

const removeIfObject = (_app, target) =>
  void (target instanceof AppObject ? remove(target) : hostRemove(String(target)));
const playerState = (state) => (app) => void (app.root.values.playerState = state);
const writeFile = (path) => void (path instanceof FilePath && hostWrite(String(path)));
const volume = (app) => (world.volume ??= invent(app, "", ["volume settings"]));
const fileInto = (object, holder) =>
  void (holder instanceof AppObject && holder.elements(object.kind).push(object));

const EFFECTS = {
  delete: removeIfObject,
  close: removeIfObject,
  make(app, _target, given, options) {
    const kind =
      app.terms.constructors[given.new[0].toUpperCase() + given.new.slice(1)] ??
      violation(`${app.name} has no class ${given.new}.`);
    const object = SPECIFIERS.get(
      unmade(app, kind, { ...options.withProperties, ...(given.named ? { name: given.named } : {}) }),
    ).unmade;
    if (world.deaf) object.values = {};
    insert(object, app.root, kind);
    if (kind === "document" && app.name === "Safari")
      app.root.elements("window").unshift(new AppObject(app, "window", app.root));
    return object;
  },
  move: (_app, target, given) => fileInto(target, given.to),
  duplicate: (_app, target, given) => fileInto(target, given.to),
  add: (_app, items, given) => items.forEach((item) => fileInto(item, given.to)),
  eject: removeIfObject,
  empty: (_app, trash) => void (trash.children.item = []),
  addRowBelow: (app, row) =>
    void row.siblings.push(
      Object.assign(new AppObject(app, "row", row.container), { siblings: row.siblings }),
    ),
  play: playerState("playing"),
  pause: playerState("paused"),
  save: (_app, _target, given) => writeFile(given.in),
  export: (_app, _target, given) => writeFile(given.to),
  say: (_app, _text, given) => writeFile(given.savingTo),
  getVolumeSettings: (app) => ({ ...volume(app) }),
  setVolume: (app, _level, given) => void Object.assign(volume(app), given),
  setTheClipboardTo: (_app, text) => void (world.clipboard = text),
  theClipboard: () => world.clipboard ?? "",
  chooseFromList: (_app, items) => pick([false, [items[0]]]),
  pathTo: () => new FilePath(world.home),
  import: () => pick([null, undefined]), // Nothing, or whatever the dictionary says.
  doJavaScript: (_app, code) => runInPage(code),
  execute: (_app, _tab, given) => runInPage(given.javascript),
  doShellScript(_app, line, given) {
    const ended = JSON.parse(hostShell(JSON.stringify(line), random(), JSON.stringify(world.outputs)));
    if (ended.violation) violation(ended.violation);
    world.events.at(-1).changes = ended.changes;
    if (ended.opens && !world.deaf)
      Object.assign(appNamed(ended.opens), { isRunning: true, readyAt: world.elapsed + LAUNCH_MS });
    if (ended.status) appleError(ended.status, ended.stderr);
    return given.alteringLineEndings === false
      ? ended.stdout
      : ended.stdout.replace(/\n$/, "").replaceAll("\n", "\r");
  },
};

function Application(name) {
  if (typeof name !== "string") violation("Application takes a name.");
  if (IWORK.test(name) && !name.includes(".")) violation(`Two apps may be called ${name}: use a bundle id.`);
  if (world.notInstalled.includes(name)) appleError(-2700, "Application can't be found.");
  return applicationSpecifier(appNamed(name));
}

Application.currentApplication = () => Application("osascript");
const Path = (path) =>
  /^\//.test(path) ? new FilePath(path) : violation(`Path needs a full path, not ${path}.`);

function delay(seconds) {
  requireType(appNamed("osascript"), ["number"], seconds, "delay");
  world.elapsed += Math.max(seconds, world.shortestPause) * 1000;
  world.hasPaused = true;
}

// The little of AppKit and MediaRemote that recipes use. No dictionary stands behind this.
const ObjC = { import() {}, deepUnwrap: (value) => value };
const nowPlayingInfo = () => ({
  valueForKey: (key) => ({ js: world.nowPlaying[key.replace("kMRMediaRemoteNowPlayingInfo", "")] }),
});
const $ = {
  NSPasteboard: {
    get generalPasteboard() {
      return {
        changeCount: pick([1, 2]),
        pasteboardItems: { count: pick([0, 1]) },
        writeObjects() {},
        propertyListForType: () => pick([undefined, world.paths]),
      };
    },
  },
  NSBundle: { bundleWithPath: () => ({ load: true }) },
  NSClassFromString: () => ({
    localNowPlayingItem: world.nowPlaying && { nowPlayingInfo: nowPlayingInfo() },
  }),
  NSImage: { alloc: { initWithContentsOfFile: (path) => path } },
  NSURL: { fileURLWithPath: (path) => path },
  NSArray: { arrayWithObject: (item) => [item] },
  NSScreen: {
    screens: {
      objectAtIndex: () => ({
        frame: { size: { width: 1440, height: 900 } },
        visibleFrame: { origin: { x: 0, y: 60 }, size: { width: 1440, height: 815 } },
      }),
    },
  },
};

// What these give depends on the Mac's region.
for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
  Date.prototype[name] = () => violation(`${name} depends on the region.`);
}
const RegionProofDate = new Proxy(Date, {
  construct(_, given) {
    if (typeof given[0] === "string") violation("A date is built from text.");
    return given.length ? new Date(...given) : new Date(clock());
  },
  get(_, name) {
    if (name === "parse") violation("A date is built from text.");
    return name === "now" ? clock : Date[name];
  },
});

const compiled = new Map();
const reached = new Set();
const reach = (branch, value) => (reached.add(branch), value);

// What the apps hold after a run, for a test that said what they held before it.
function describeObjects() {
  const isPlain = (value) =>
    ![value].flat().some((each) => each instanceof AppObject || each instanceof FilePath);
  return world.objects
    .filter((object) => !object.isGone)
    .map(({ kind, container, values }) => ({
      ...Object.fromEntries(Object.entries(values).filter(([, value]) => isPlain(value))),
      kind,
      in: container?.values.name ?? container?.kind,
    }));
}

function runScript(source, planned) {
  const plan = JSON.parse(planned);
  const ending = {};
  startWorld(plan);
  try {
    if (!compiled.has(source))
      compiled.set(source, new Function("Date", `${source}\nreturn run;`)(RegionProofDate));
    ending.output = asValue(compiled.get(source)(plan.argv));
  } catch (error) {
    ending.error = { message: error.message, number: error.errorNumber ?? -2700 };
    if (error.name !== "Error" && !world.violations.length)
      world.violations.push(`${error.name}: ${error.message}`);
  }
  return JSON.stringify({
    ...ending,
    violations: world.violations,
    events: world.events,
    seconds: world.elapsed / 1000,
    objects: Object.keys(world.contents).length ? describeObjects() : [],
    fault: world.fault ?? null,
    reached: [...reached],
  });
}
