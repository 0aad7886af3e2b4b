// Mail's property for one of the mailboxes that span every account, or null.
function standardMailbox(name) {
  const standard = {
    inbox: "inbox",
    sent: "sentMailbox",
    drafts: "draftsMailbox",
    junk: "junkMailbox",
    trash: "trashMailbox",
  };
  return Object.hasOwn(standard, name.toLowerCase()) ? standard[name.toLowerCase()] : null;
}

// Mail lists an account's mailboxes flat, by their last names, and finds a nested one only by its index.
function mailboxesOf(owner, account) {
  return owner.mailboxes.name().map((name, index) => ({ name, account, mailbox: owner.mailboxes[index] }));
}

function allMailboxes() {
  const mail = Application("Mail");
  const inAccounts = mail.accounts.name().flatMap((name, index) => mailboxesOf(mail.accounts[index], name));
  return [...inAccounts, ...mailboxesOf(mail, "On My Mac")];
}

function mailboxPath({ name, account, mailbox }) {
  const names = [name];
  const above = (inner) => orNull([-1728, -1700], () => inner.container());
  for (let outer = above(mailbox); outer; outer = above(outer)) {
    const outerName = orNull([-1728, -1700], () => outer.name());
    if (!outerName || outerName === account) break;
    names.unshift(outerName);
  }
  return names.join("/");
}

function endsWithPath(path, end) {
  return `/${path}`.normalize().toLowerCase().endsWith(`/${end}`.normalize().toLowerCase());
}

// The one of these rows that has this name or path, with or without its account's name in front.
function oneMailbox(rows, wanted) {
  const matches = rows
    .filter((row) => endsWithPath(wanted, row.name))
    .map((row) => ({ ...row, path: mailboxPath(row) }))
    .filter((row) => endsWithPath(`${row.account}/${row.path}`, wanted));
  const whole = matches.filter((row) => sameText(row.path, wanted));
  const found = whole.length ? whole : matches;
  if (found.length === 1) return found[0].mailbox;
  if (found.length)
    refuse(
      "ambiguous",
      `${found.length} mailboxes match "${wanted}".`,
      "Give the id of one of the candidates.",
      found.map(({ name, account, path }) => ({ name, id: `${account}/${path}`, account })),
    );
  refuse(
    "not_found",
    `No mailbox is called "${wanted}".`,
    "Give one of the candidates, or a path from mail_list_accounts.",
    rows.slice(0, 50).map(({ name, account }) => ({ name, account })),
  );
}

function mailboxNamed(name) {
  const standard = standardMailbox(name);
  return standard ? Application("Mail")[standard] : oneMailbox(allMailboxes(), name);
}

function mailProperties() {
  return {
    id: "id",
    date: "dateReceived",
    sender: "sender",
    subject: "subject",
    read: "readStatus",
    flagged: "flaggedStatus",
  };
}

// Newest first, with only an id, a date and these properties.
// A `whose` over a large mailbox can take minutes and freezes Mail, so whole columns are read.
function recentMail(mailbox, days, properties) {
  const since = daysAfter(Date.now(), -days);
  return columns(mailbox.messages, { id: "id", date: "dateReceived", ...properties })
    .filter((row) => row.date > since)
    .sort((one, other) => other.date - one.date);
}

function listOfMail(mailbox, rows, limit) {
  const found = limited("messages", rows, limit);
  return { ...found, messages: detailsOf(mailbox.messages, found.messages, mailProperties()) };
}

function holdsMail(mailbox, id) {
  return mailbox.messages.byId(id).exists();
}

// Asking a mailbox for an id is one quick event. The one of this name is asked first.
function mailboxHolding(id, name) {
  if (standardMailbox(name) && holdsMail(mailboxNamed(name), id)) return mailboxNamed(name);
  const isNamed = (row) => endsWithPath(name, row.name);
  const rows = allMailboxes().sort((one, other) => isNamed(other) - isNamed(one));
  return (rows.find((row) => holdsMail(row.mailbox, id)) ?? refuseMissingMail()).mailbox;
}

// By id, or else the one that is selected in Mail.
function mailMessage(id, mailboxName) {
  if (id === null) return Application("Mail").selection()[0] ?? refuseMissingMail();
  return mailboxHolding(id, mailboxName).messages.byId(id);
}

function refuseMissingMail() {
  refuse(
    "not_found",
    "There is no such message, or none is selected.",
    "Give an id from the tool mail_search, or from the recipe mail_list_messages.",
  );
}

function composeMail(input, visible) {
  const mail = Application("Mail");
  const files = (input.attachments ?? []).map(existingPath);
  const message = mail.OutgoingMessage(
    given({ subject: input.subject, content: input.body_content, sender: input.sender, visible }),
  );
  mail.outgoingMessages.push(message);
  for (const address of input.recipient ?? []) message.toRecipients.push(mail.ToRecipient({ address }));
  for (const address of input.cc ?? []) message.ccRecipients.push(mail.CcRecipient({ address }));
  for (const address of input.bcc ?? []) message.bccRecipients.push(mail.BccRecipient({ address }));
  for (const file of files) {
    message.content.attachments.push(mail.Attachment({ fileName: Path(file) }));
    delay(1); // Mail attaches in the background, and would send without it.
  }
  return message;
}

function draftFacts(message) {
  return {
    subject: message.subject(),
    to: message.toRecipients.address(),
    cc: message.ccRecipients.address(),
  };
}

// Without a window: Mail ignores text that is set in a reply whose window is open.
function hiddenReply(original, text, replyToAll) {
  const reply = original.reply({ openingWindow: false, replyToAll });
  reply.content = text;
  return reply;
}

function startsWithText(message, text) {
  const bare = (each) => String(each).replace(/\s/g, "");
  return bare(message.content()).startsWith(bare(text));
}

function quotationNote() {
  return "Mail marks text from a script as a quotation, and it may look like one to its readers.";
}

// It is confirmed once a message with its subject shows in Sent.
function sendMail(message) {
  const sent = Application("Mail").sentMailbox;
  const facts = draftFacts(message);
  const count = sent.messages.length;
  const began = Date.now() - 2000;
  if (!message.send()) throw new Error("Mail did not take the message. It may be in Drafts.");
  const isOurs = (row) => row.date >= began && sent.messages.byId(row.id).subject() === facts.subject;
  const hasGrown = waitFor(10, () => sent.messages.length > count);
  return {
    confirmed: hasGrown && columns(sent.messages, { id: "id", date: "dateSent" }).some(isOurs),
    ...facts,
  };
}
