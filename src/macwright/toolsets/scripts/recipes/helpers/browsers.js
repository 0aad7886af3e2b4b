// What Safari and Chrome call the same things. Without a name: the one in front, or the one that is open.
function browserNamed(name) {
  const browsers = [
    { key: "safari", name: "Safari", title: "name", current: "currentTab" },
    { key: "chrome", name: "Google Chrome", title: "title", current: "activeTab" },
  ];
  const open = browsers.filter((each) => installedApp(each.name)?.running());
  const browser =
    browsers.find((each) => each.key === name) ??
    open.find((each) => Application(each.name).frontmost()) ??
    open[0] ??
    browsers[0];
  return { ...browser, app: Application(browser.name) };
}

function frontTab(browser) {
  if (!runningApp(browser.name).windows.length || !browser.app.windows[0].tabs.length) {
    refuse("not_found", `${browser.name} has no page in front.`, "Open one first.");
  }
  return browser.app.windows[0][browser.current];
}

function tabFacts(browser, tab) {
  return fields(tab, { title: browser.title, url: "url" });
}

function allTabs(browser) {
  const windows = runningApp(browser.name).windows;
  const [ids, titles, urls] = [windows.id(), windows.tabs[browser.title](), windows.tabs.url()];
  // A window without tabs, such as Settings, gives null.
  return ids.flatMap((window_id, at) =>
    (urls[at] ?? []).map((url, index) => ({ window_id, tab: index + 1, title: titles[at][index], url })),
  );
}

function tabsMatching(browser, text) {
  const found = allTabs(browser).filter((tab) => includes(tab.title, text) || includes(tab.url, text));
  if (!found.length) refuse("not_found", `No tab has "${text}" in its title or address.`, "List the tabs.");
  return found;
}

function tabAt(browser, found) {
  return browser.app.windows.byId(found.window_id).tabs[found.tab - 1];
}

function runInTab(browser, tab, code) {
  return browser.key === "safari"
    ? browser.app.doJavaScript(code, { in: tab })
    : browser.app.execute(tab, { javascript: code });
}

// Calls a function inside the front page. Its argument and its result travel as JSON.
function inPage(browser, task, argument) {
  const code = `JSON.stringify((${task})(JSON.parse(${JSON.stringify(JSON.stringify(argument))})))`;
  const reply = runInTab(browser, frontTab(browser), code);
  if (!reply)
    throw new Error("The page did not run the script. It may be a PDF, or one of the browser's own.");
  return JSON.parse(reply);
}

function openTab(browser, url) {
  const app = browser.app;
  app.activate();
  if (!app.windows.length) app.make({ new: browser.key === "safari" ? "document" : "window" });
  const window = app.windows[0];
  const before = window.tabs.length;
  window.tabs.push(app.Tab({ url }));
  selectTab(browser, window, before + 1);
  return { confirmed: window.tabs.length > before, ...tabFacts(browser, window[browser.current]) };
}

function selectTab(browser, window, number) {
  if (browser.key === "safari") window.currentTab = window.tabs[number - 1];
  else window.activeTabIndex = number;
}
