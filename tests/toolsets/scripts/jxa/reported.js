// What people who ran scripts on a Mac found, where an app does not do what its dictionary suggests.
// `owner/repo#N` is a thread on GitHub.

// About 17 ms for a read, and 18 s for one filter over 306 events (s-morgan-jeffries/apple-calendar-mcp,
// docs/research/calendar-api-gap-analysis.md). A specifier is lazy, so every use of it filters again.
const EVENT_MS = 17;
const SCAN_MS = 18000;

// An Apple event does not launch these, and gives -600. `open -gj` does (ShenSeanChen/waku-agent#172,
// supermemoryai/apple-mcp#65).
const MUST_BE_OPENED = ["Calendar", "Contacts"];
const LAUNCH_MS = 500;

// Version 15 of Keynote, Pages and Numbers is a separate app, such as "Keynote Creator Studio" with the id
// com.apple.Keynote, and may be installed beside com.apple.iWork.Keynote (iwork-mcp, src/jxa.ts).
const IWORK = /^(com\.apple\.(iWork\.)?)?(Keynote|Pages|Numbers)$/;

// Calendar.sdef gives these the code of `id`, which is all that `byId` needs.
const ID_PROPERTIES = { event: "uid", calendar: "calendarIdentifier" };

const isMailbox = (object) => object?.kind === "mailbox";
const withDescendants = (holder, kind) =>
  holder.ownElements(kind).flatMap((each) => [each, ...withDescendants(each, kind)]);

// By app, class and property. `undefined` leaves the value to be invented.
const REPORTED_VALUES = {
  "Mail.message.mailbox": (message) => (isMailbox(message.container) ? message.container : undefined),
  "Mail.mailbox.container": (mailbox) => (isMailbox(mailbox.container) ? mailbox.container : null),
  "Mail.mailbox.account"(mailbox) {
    let top = mailbox;
    while (isMailbox(top.container)) top = top.container;
    if (top.container.kind === "account") return top.container;
    return top.siblings ? null : undefined; // One that is On My Mac has no account.
  },
  // Music on macOS 26 does not describe a streamed track (raycast/extensions#21764).
  "Music.application.currentTrack": () => (world.isStreaming ? appleError(-1728) : undefined),
};

// By app, class and the class of the elements.
const REPORTED_ELEMENTS = {
  // An account lists its mailboxes flat, by their last names (s-morgan-jeffries/apple-mail-fast-mcp#247).
  "Mail.account.mailbox": (account) => withDescendants(account, "mailbox"),
  // The app's notes include those in Recently Deleted (listings of macOS 12 and 14 in RhetTbull/apple-notes-parser).
  "Notes.application.note": (app) => app.elements("folder").flatMap((folder) => folder.elements("note")),
};

// By app, class and property: what setting it does.
const REPORTED_WRITES = {
  // Ignored while a reply's window is open (sweetrb/apple-mail-mcp#7, omarshahine/apple-pim#73). Without a
  // window it replaces the quoted original (sweetrb/apple-mail-mcp#249).
  "Mail.outgoing message.content"(message, text) {
    if (!message.isReplyInWindow) message.values.content = text;
  },
  // `body` has no link targets (antoniorodr/memo#33), ticks or tags (RhetTbull/macnotesapp#51), and setting
  // it replaces the whole note. A test puts such things in `beyondBody`.
  "Notes.note.body"(note, body) {
    const plaintext = body
      .replace(/<\/div>/g, "\n")
      .replace(/<[^>]*>/g, "")
      .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    Object.assign(note.values, { body, plaintext, beyondBody: [] });
  },
  // Not from a report: a script's text has no styles or links, so the document is left with one style.
  "TextEdit.document.text": (document, text) => void Object.assign(document.values, { text, runs: [text] }),
};

// Reminders is reported to refuse `missing value` for a date with -1700, although some scripts rely on it.
// Others delete the property.
function clearReminderDate(reminder, name) {
  if (world.refusesMissingDate) appleError(-1700);
  reminder.values[name] = null;
}

function deleteDate({ app, owner, name }) {
  if (appleEvent(app, "delete", true)) owner.resolve().values[name] = null;
}

// `byName` reaches only the mailboxes at the top of an account (s-morgan-jeffries/apple-mail-fast-mcp#247).
const isFoundByName = (object) => !(isMailbox(object) && isMailbox(object.container));

function fileCopy(message, mailbox, values = {}) {
  const copy = new AppObject(message.app, "message");
  insert(copy, mailbox, "message");
  Object.assign(copy.values, message.values, { id: 1000 + copy.serial }, values);
  copy.children = message.children;
}

// By app and command.
const REPORTED_COMMANDS = {
  "Mail.reply"(app, original, given) {
    const reply = new AppObject(app, "outgoing message");
    insert(reply, app.root, "outgoing message");
    reply.isReplyInWindow = given.openingWindow;
    Object.assign(reply.values, {
      subject: `Re: ${original.get("subject").replace(/^Re: /, "")}`,
      sender: "Me <me@example.com>",
      content: "",
    });
    const recipient = new AppObject(app, "to recipient");
    recipient.values.address = original.get("replyTo").replace(/.*<|>/g, "");
    insert(recipient, reply, "to recipient");
    return reply;
  },
  "Mail.save": (app, target, given) =>
    target.kind === "outgoing message"
      ? fileCopy(target, app.root.get("draftsMailbox"))
      : writeFile(given.in),
  "Mail.send"(app, message) {
    if (world.isOffline) return undefined;
    fileCopy(message, app.root.get("sentMailbox"), { dateSent: new Date(clock()) });
    return true;
  },
  // A message gets a new id where it lands. On Gmail it may stay in the inbox as well
  // (s-morgan-jeffries/apple-mail-mcp, .claude/skills/applescript-mail/SKILL.md).
  "Mail.move"(_app, message, given) {
    fileCopy(message, given.to);
    if (!world.moveLeavesOriginal) remove(message);
  },
  "Mail.delete"(app, message) {
    fileCopy(message, app.root.get("trashMailbox"));
    remove(message);
  },
  // `open` may give nothing, although the document opens.
  open(app, file) {
    if (world.deaf) return null;
    const document = new AppObject(app, "document");
    document.values.file = file;
    insert(document, app.root, "document");
    app.isRunning = true;
    return world.opensSilently ? null : document;
  },
};
