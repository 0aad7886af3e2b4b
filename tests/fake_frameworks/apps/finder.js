// As much of JXA and of Finder's dictionary as the Mac suite's recipes use. finder.py has the behaviour.

const Path = (path) => ({ path });
const itemAt = (url) => ({ url: () => url });

function Application(name) {
  if (name !== "Finder") throw new Error(`The fake cannot script ${name}.`);
  const ask = (command, ...values) => JSON.parse(askFinder(command, ...values));
  return {
    activate: () => ask("activate"),
    reveal: (file) => ask("reveal", file.path),
    delete: (file) => ask("delete", file.path),
    selection: () => ask("selection").map(itemAt),
    get finderWindows() {
      return ask("targets").map((url) => ({ target: itemAt(url) }));
    },
  };
}

Application.currentApplication = () => ({
  doShellScript(line) {
    const { status, stdout, stderr } = JSON.parse(runShell(line));
    if (status) throw Object.assign(new Error(stderr), { errorNumber: status });
    return stdout;
  },
});
