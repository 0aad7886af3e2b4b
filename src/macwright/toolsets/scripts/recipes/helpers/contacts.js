function contactsApp() {
  return openedApp("com.apple.AddressBook");
}

// By id or by full name.
function contactCalled(wanted) {
  const people = contactsApp().people;
  if (wanted.endsWith(":ABPerson")) return elementWithId(people, wanted, "contact");
  return element(people, wanted, "contact");
}

function cardOf(person) {
  const labelled = (elements, value) =>
    columns(elements, { label: "label", value }).map((row) => ({
      ...row,
      label: String(row.label).replace(/^_\$!<|>!\$_$/g, ""),
    }));
  return {
    ...fields(person, {
      id: "id",
      name: "name",
      organization: "organization",
      job_title: "jobTitle",
      birthday: "birthDate",
    }),
    phones: labelled(person.phones, "value"),
    emails: labelled(person.emails, "value"),
    addresses: labelled(person.addresses, "formattedAddress"),
  };
}

function addContactDetails(person, input) {
  const app = contactsApp();
  if (input.phone !== null) person.phones.push(app.Phone({ label: "mobile", value: input.phone }));
  if (input.email !== null) person.emails.push(app.Email({ label: "home", value: input.email }));
  app.save();
  return { confirmed: !app.unsaved(), contact: cardOf(person) };
}
