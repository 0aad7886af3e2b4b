// One of the mailboxes that span every account, or an account's own by name.
function mailboxNamed(name, account) {
  const mail = Application("Mail");
  const standard = {
    inbox: "inbox",
    sent: "sentMailbox",
    drafts: "draftsMailbox",
    junk: "junkMailbox",
    trash: "trashMailbox",
  };
  if (!account && Object.hasOwn(standard, name.toLowerCase())) return mail[standard[name.toLowerCase()]];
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

// By id, or else the one that is selected in Mail.
function mailMessage(id, mailboxName) {
  const [message] =
    id === null ? Application("Mail").selection() : mailboxNamed(mailboxName).messages.whose({ id })();
  if (!message)
    refuse(
      "not_found",
      "There is no such message, or none is selected.",
      "Give an id from mail_list_messages, with its mailbox.",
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
