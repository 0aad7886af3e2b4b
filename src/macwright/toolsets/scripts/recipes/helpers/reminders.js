// By bundle id: on some systems the name finds a widget.
function remindersApp() {
  return Application("com.apple.reminders");
}

function reminderProperties() {
  return {
    id: "id",
    title: "name",
    due: "dueDate",
    alarm: "remindMeDate",
    notes: "body",
    priority: "priority",
    completed: "completed",
  };
}

// A row from the answer to `properties()`. Reminders is slow for each event, so that reads all in one.
function reminderRow(record) {
  return Object.fromEntries(Object.entries(reminderProperties()).map(([key, name]) => [key, record[name]]));
}

// By id, or else an open one by its title.
function openReminder(wanted, list) {
  const app = remindersApp();
  if (wanted.startsWith("x-apple-reminder://")) return elementWithId(app.reminders, wanted, "reminder");
  const holder = list === null ? app : element(app.lists, list, "list");
  const rows = holder.reminders
    .whose({ completed: false })
    .properties()
    .map(({ id, name }) => ({ id, name }));
  return app.reminders.byId(only(rows, wanted, "open reminder").id);
}

// A date at midnight means the day, with no time.
function isMidnight(date) {
  return date - midnight(date) === 0;
}

function dueProperties(due) {
  if (due === null) return {};
  return isMidnight(due) ? { alldayDueDate: new Date(due) } : { dueDate: new Date(due) };
}

function alarmProperties(alarm) {
  return alarm === null ? {} : { remindMeDate: new Date(alarm) };
}

// Some versions of Reminders refuse `missing value` for a date. Deleting the property is the other way.
function clearDate(reminder, property) {
  const isCleared = () => reminder[property]() === null;
  if (!isCleared()) orNull([-1700], () => (reminder[property] = null));
  if (!isCleared()) orNull([-1700, -1708, -10000], () => remindersApp().delete(reminder[property]));
}
