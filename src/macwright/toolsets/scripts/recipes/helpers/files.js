// Paths are absolute by the time a recipe has them, so none can be taken for an option.

function pathExists(path) {
  return tryShell("test", "-e", path) !== null || tryShell("test", "-L", path) !== null;
}

function isFolder(path) {
  return tryShell("test", "-d", path) !== null;
}

function existingPath(path) {
  if (!pathExists(path)) refuse("not_found", `There is no ${path}.`, "Check the path.");
  return path;
}

function existingFolder(path) {
  if (!isFolder(path))
    refuse("not_found", `There is no folder ${path}.`, "Create it first, or check the path.");
  return path;
}

function unusedPath(path) {
  if (pathExists(path)) refuse("file_error", `${path} exists, and was left alone.`, "Choose another name.");
  existingFolder(parentOf(path));
  return path;
}

// As Finder numbers a name that is taken.
function numberedPath(path) {
  const [, stem, extension] = /^(.*?[^/])(\.[^./]*|)$/s.exec(path);
  let found = path;
  for (let number = 2; pathExists(found); number++) found = `${stem} ${number}${extension}`;
  return found;
}

function parentOf(path) {
  return path.replace(/(.)\/[^/]*$|[^/]*$/s, "$1");
}

function nameOf(path) {
  return path.split("/").pop();
}

function inFolder(folder, name) {
  return `${folder.replace(/\/$/, "")}/${name}`;
}

function homePath(relative) {
  return inFolder(String(additions().pathTo("home folder")), relative);
}

function savedFile(path) {
  return { confirmed: waitFor(5, () => pathExists(path)), path };
}

function pathOfUrl(url) {
  return decodeURIComponent(url.replace(/^file:\/\/(localhost)?/, "")).replace(/(.)\/$/, "$1");
}

// System Events lists a folder much faster than Finder does.
function folderItems(path) {
  const folder = Application("System Events").folders.byName(existingFolder(path));
  const folders = folder.folders.name();
  const items = columns(folder.diskItems, {
    name: "name",
    path: "posixPath",
    bytes: "size",
    modified: "modificationDate",
  });
  return items.map((item) => ({ ...item, is_folder: folders.includes(item.name) }));
}

function makeFolder(parent, name) {
  const path = unusedPath(inFolder(parent, name));
  shell("mkdir", path);
  return { confirmed: isFolder(path), path };
}

// Moves each [from, to], having first checked that none would replace anything.
function moveAll(moves) {
  for (const [from, to] of moves) {
    existingPath(from);
    // On a disk that ignores case, a file's own name in other letters seems taken.
    if (tryShell("test", from, "-ef", to) === null || from.toLowerCase() !== to.toLowerCase()) unusedPath(to);
  }
  if (new Set(moves.map(([, to]) => to.toLowerCase())).size < moves.length) {
    refuse("file_error", "Two of them would get the same name.", "Rename one first.");
  }
  for (const [from, to] of moves)
    shell("mv", from.toLowerCase() === to.toLowerCase() ? "-f" : "-n", from, to);
  return {
    confirmed: moves.every(([, to]) => pathExists(to)),
    moved: moves.map(([from, to]) => ({ from, to })),
  };
}

// The files directly in a folder, without the hidden ones.
function plainFileNames(folder) {
  const list = 'cd "$1" && for name in *; do if [ -f "$name" ]; then printf "%s/" "$name"; fi; done';
  return shell("sh", "-c", list, "sh", existingFolder(folder)).split("/").filter(Boolean);
}

// Creates or replaces a file. The text goes to a draft, so that a full disk leaves what was there.
// It goes in pieces, since a command line has a limit.
function writeInPieces(path, text) {
  const exists = pathExists(path);
  if (exists && tryShell("test", "-f", path) === null)
    refuse("file_error", `${path} is not a file.`, "Choose another name.");
  const isLink = tryShell("test", "-L", path) !== null;
  const target = isLink ? shell("sh", "-c", 'readlink -f "$1"', "sh", path).replace(/\n$/, "") : path;
  const draft = inFolder(existingFolder(parentOf(target)), `.macwright-${Math.random().toString(36).slice(2)}`);
  try {
    if (exists) shell("cp", "-p", target, draft); // For its permissions and tags.
    shell("sh", "-c", 'printf "" > "$1"', "sh", draft);
    for (const piece of text.match(/.{1,25000}/gsu) || [])
      shell("sh", "-c", 'printf %s "$1" >> "$2"', "sh", piece, draft);
    shell("mv", "-f", draft, target);
  } catch (error) {
    tryShell("sh", "-c", 'rm -f "$1"', "sh", draft);
    refuseWrite(path, error);
  }
}

// Adds all of the text to a file, or none: what fitted on a full disk is cut off again.
function appendToFile(path, text) {
  if (!pathExists(path)) return writeInPieces(path, text);
  const size = fileSize(path);
  try {
    shell("sh", "-c", 'printf %s "$1" >> "$2"', "sh", text, path);
  } catch (error) {
    if (fileSize(path) > size) shell("sh", "-c", 'dd if=/dev/null of="$1" bs=1 seek="$2"', "sh", path, size);
    refuseWrite(path, error);
  }
}

function fileSize(path) {
  return parseInt(shell("wc", "-c", path));
}

function refuseWrite(path, error) {
  if (!(error.errorNumber > 0)) throw error; // Apple's own errors are negative.
  const cause = `${path} could not be written, and is as it was: ${error.message.trim()}`;
  refuse("file_error", cause, "Check that its disk has free space, and that you may write in its folder.");
}

// For a program that walks folders, and fails at the end if it could not read one of them.
function walkFolders(...words) {
  const output = shell("sh", "-c", '"$@" 2>/dev/null; printf "\\n%s" $?', "sh", ...words);
  return { found: lines(output).slice(0, -1), skipped_unreadable: !output.endsWith("\n0") };
}
