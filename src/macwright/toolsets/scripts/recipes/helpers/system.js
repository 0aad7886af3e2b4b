// Rows for the apps in the Dock. By id, since two processes may have one name.
function runningApps(properties) {
  const processes = Application("System Events").processes;
  const ids = processes.whose({ backgroundOnly: false }).id();
  return ids.map((id) => ({ id, ...fields(processes.byId(id), properties) }));
}

// A process's own name may be "Electron", so an app goes by three.
function processNames() {
  return { name: "name", displayed_name: "displayedName", bundle_id: "bundleIdentifier" };
}

function hasInName(row, part) {
  return includes(row.name, part) || includes(row.displayed_name, part);
}

function runningAppCalled(wanted, loosely) {
  const rows = runningApps(processNames());
  const having = (text) =>
    rows.filter((row) => Object.keys(processNames()).some((key) => sameText(row[key], text)));
  const narrowings = [
    () => having(wanted),
    () => having(installedApp(wanted)?.id() ?? wanted), // The name of its file, such as Visual Studio Code.
    () => rows.filter((row) => loosely && hasInName(row, wanted)),
  ];
  for (const narrow of narrowings) {
    const found = narrow();
    if (found.length === 1) return found[0];
    if (found.length)
      refuse("ambiguous", `${found.length} running apps match "${wanted}".`, "Give a bundle id.", found);
  }
  refuse("not_found", `No running app is called "${wanted}".`, "Give one of the candidates.", rows);
}

// The named app's process, or else the one in front.
function appProcess(name) {
  const processes = Application("System Events").processes;
  const id = name === null ? processes.whose({ frontmost: true }).id()[0] : runningAppCalled(name, true).id;
  if (id === undefined) refuse("not_found", "No app is in front.", "Name the app.");
  return processes.byId(id);
}

// Keys go to whatever is in front, so this makes sure of what that is.
function bringForward(process) {
  process.frontmost = true;
  if (!waitFor(3, () => process.frontmost())) {
    refuse(
      "busy",
      `${process.name()} did not come to the front, so no key was pressed.`,
      "Close any dialog, and try again.",
    );
  }
  return process;
}

// The window with this in its title, or else the front one.
function appWindow(process, title) {
  const rows = process.windows.name().map((name, index) => ({ name, index }));
  if (!rows.length)
    refuse("not_found", `${process.name()} has no window on this desktop.`, "Open one first.");
  return process.windows[title === null ? 0 : only(rows, title, "window", true).index];
}

function frameOf(window) {
  const [[x, y], [width, height]] = [window.position(), window.size()];
  return { x, y, width, height };
}

function setFrame(window, frame) {
  window.position = [frame.x, frame.y];
  window.size = [frame.width, frame.height];
  const now = frameOf(window);
  // An app may round its size to whole rows and columns.
  return { confirmed: Object.keys(now).every((key) => Math.abs(now[key] - frame[key]) <= 20), ...now };
}

function captureScreen(path, ...options) {
  const file = path === null ? numberedPath(homePath("Desktop/Screenshot.png")) : unusedPath(path);
  shell("screencapture", "-x", "-t", captured(file, /\.(jpg|pdf|tiff)$/) ?? "png", ...options, file);
  return savedFile(file);
}

function captureFrame(path, frame) {
  return captureScreen(path, `-R${frame.x},${frame.y},${frame.width},${frame.height}`);
}

// Otherwise a dialog opens behind the app that the user is in.
function inFront() {
  const app = additions();
  app.activate();
  return app;
}

function wifiDeviceOrNull() {
  const ports = shell("networksetup", "-listallhardwareports");
  return captured(ports, /Port: (?:Wi-Fi|AirPort|WLAN)\s+Device: (\S+)/);
}

function wifiDevice() {
  return wifiDeviceOrNull() ?? refuse("unsupported", "This Mac has no Wi-Fi.", "Use its wired connection.");
}
