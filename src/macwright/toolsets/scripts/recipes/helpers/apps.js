function installedApp(name) {
  return orNull([-2700], () => Application(name));
}

// From version 15, Keynote, Pages and Numbers are new apps, which may be installed beside the old ones.
// The one that is in use comes first, and then the newer.
function appCalled(name) {
  const iWork = ["Keynote", "Pages", "Numbers"].find((each) => sameText(each, name));
  if (!iWork) return Application(name);
  const installed = [`com.apple.${iWork}`, `com.apple.iWork.${iWork}`].map(installedApp).filter(Boolean);
  if (!installed.length) refuse("not_found", `${iWork} is not installed.`, "It is in the App Store.");
  const running = installed.filter((app) => app.running());
  const inUse = running.length > 1 ? running.find((app) => app.documents.length) : null;
  return inUse ?? running[0] ?? installed[0];
}

// An app that is open already. Asking anything of a closed one would launch it.
function runningApp(name) {
  const app = appCalled(name);
  if (!app.running()) refuse("app_not_running", `${name} is not running.`, "Open it first.");
  return app;
}

// For the apps that an Apple event does not launch. It opens out of sight.
function openedApp(bundleId) {
  const app = Application(bundleId);
  if (app.running()) return app;
  shell("open", "-g", "-j", "-b", bundleId);
  const answers = () => app.running() && orNull([-600, -609], () => app.windows.length) !== null;
  if (!waitFor(15, answers))
    refuse("app_not_running", `${bundleId} did not start.`, "Open it, and see whether it shows a dialog.");
  return app;
}
