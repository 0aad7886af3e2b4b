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

// A standard mailbox, or an account's own by name.
function mailboxNamed(name, account) {
  const mail = Application("Mail");
  if (!account && standardMailbox(name)) return mail[standardMailbox(name)];
  const rows = (account ? [account] : mail.accounts.name()).flatMap((owner) =>
    mail.accounts
      .byName(owner)
      .mailboxes.name()
      .map((box) => ({ name: box, id: `${owner}/${box}`, account: owner })),
  );
  const found = only(rows, name, "mailbox");
  return mail.accounts.byName(found.account).mailboxes.byName(found.name);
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

// Newest first. Mail is slow over a whole mailbox, so there is always a first date.
function recentMail(mailbox, days, ...conditions) {
  const since = { dateReceived: { _greaterThan: daysAfter(Date.now(), -days) } };
  const matching = mailbox.messages.whose(conditions.length ? { _and: [since, ...conditions] } : since);
  return columns(matching, mailProperties()).sort((one, other) => other.date - one.date);
}

// Every mailbox, those of this name first. Mail lists an account's mailboxes flat, by their last names.
function allMailboxes(first) {
  const mail = Application("Mail");
  const lastName = first.split("/").pop().toLowerCase();
  return [...mail.accounts(), mail]
    .flatMap((owner) =>
      owner.mailboxes
        .name()
        .map((name, index) => ({ owner, index, isFirst: String(name).toLowerCase() === lastName })),
    )
    .sort((one, other) => other.isFirst - one.isFirst)
    .map(({ owner, index }) => owner.mailboxes[index]);
}

// A list of none or one. An id is unique across mailboxes, and Mail looks it up in an index.
function mailWithId(id, mailboxName) {
  const standard = standardMailbox(mailboxName);
  const found = standard ? Application("Mail")[standard].messages.whose({ id })() : [];
  if (found.length) return found;
  for (const mailbox of allMailboxes(mailboxName)) {
    const elsewhere = mailbox.messages.whose({ id })();
    if (elsewhere.length) return elsewhere;
  }
  return [];
}

// By id, or else the one that is selected in Mail.
function mailMessage(id, mailboxName) {
  const [message] = id === null ? Application("Mail").selection() : mailWithId(id, mailboxName);
  if (!message)
    refuse(
      "not_found",
      "There is no such message, or none is selected.",
      "Give an id from the tool mail_search, or from the recipe mail_list_messages.",
    );
  return message;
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
