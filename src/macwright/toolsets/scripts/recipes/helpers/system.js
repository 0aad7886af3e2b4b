// The named app's process, or else the one in front.
function appProcess(name) {
  const processes = Application("System Events").processes;
  const rows = columns(processes.whose({ backgroundOnly: false }), {
    name: "name",
    id: "id",
    front: "frontmost",
  });
  const row = name === null ? rows.find((each) => each.front) : only(rows, name, "running app", true);
  if (!row) refuse("not_found", "No app is in front.", "Name the app.");
  return processes.byId(row.id);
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

function wifiDevice() {
  const device = captured(
    shell("networksetup", "-listallhardwareports"),
    /Port: (?:Wi-Fi|AirPort|WLAN)\s+Device: (\S+)/,
  );
  if (device === null) refuse("unsupported", "This Mac has no Wi-Fi.", "Use its wired connection.");
  return device;
}
