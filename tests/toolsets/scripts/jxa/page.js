// A page with just enough of a DOM for the functions that recipes run in a browser.

class Field {
  constructor(facts) {
    Object.assign(this, { labels: [], innerText: "", stored: "", checked: false }, facts);
  }
  get value() {
    return this.stored;
  }
  set value(text) {
    this.stored = text;
  }
  getAttribute() {
    return null;
  }
  click() {
    this.checked = !this.checked;
  }
  dispatchEvent() {}
}

function runInPage(code) {
  if (!code.startsWith("JSON.stringify(")) return pick([null, "a value"]); // The caller's own code.
  if (random() < 0.1) return null; // As on a PDF.
  const fields = [
    new Field({ type: "text", labels: [{ innerText: "Email *" }], innerText: "Alpha" }),
    new Field({ type: "checkbox", name: "subscribe", stored: "Beta" }),
    new Field({ type: "radio", name: "size", stored: "large" }),
    new Field({ type: "select-one", id: "country", options: [{ value: "no", text: "Norway" }] }),
  ];
  const document = {
    body: { innerText: pick(world.texts) },
    readyState: pick(["loading", "complete"]),
    links: [{ innerText: " Alpha ", href: "https://example.com/" }],
    querySelectorAll: () => fields,
  };
  const globals = {
    document,
    getSelection: () => "Alpha",
    CSS: { supports: () => random() < 0.5 },
    Event: class {},
  };
  return new Function(...Object.keys(globals), `return ${code}`)(...Object.values(globals));
}
