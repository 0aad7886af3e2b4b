function calendarApp() {
  return openedApp("com.apple.iCal");
}

// Calendars are kept by index: two accounts may each have one of a name, and JXA cannot read their ids.
function calendarsNamed(name) {
  const calendars = calendarApp().calendars;
  const rows = columns(calendars, { name: "name", writable: "writable" }).map((row, index) => ({
    ...row,
    events: calendars[index].events,
  }));
  const found = rows.filter((row) => name === null || sameText(row.name, name));
  if (!found.length)
    refuse(
      "not_found",
      "There is no such calendar.",
      "Give one of the candidates.",
      rows.map((row) => ({ name: row.name })),
    );
  return found;
}

// The calendar that Calendar's settings give new events to, or null.
function defaultCalendar() {
  const setting = (key) => tryShell("defaults", "read", "com.apple.iCal", key)?.trim();
  const chosen = setting("CalDefaultCalendar");
  const isFixed = chosen && chosen !== "UseLastSelectedAsDefaultCalendar";
  const id = isFixed ? chosen : setting("last selected calendar list item");
  if (!id) return null;
  const calendar = calendarApp().calendars.byId(id);
  const facts = orNull([-1728, -10000], () => fields(calendar, { name: "name", writable: "writable" }));
  return facts && { ...facts, events: calendar.events };
}

// Where a new event goes. `choice` is for the result: it says why, if there were others.
function calendarForNewEvent(name) {
  const writable = calendarsNamed(name).filter((each) => each.writable);
  if (!writable.length)
    refuse("denied", "That calendar cannot be written to.", "Choose one from calendar_list_calendars.");
  if (writable.length === 1) return { ...writable[0], choice: {} };
  const preferred = defaultCalendar();
  const isUsable = preferred?.writable && writable.some((each) => each.name === preferred.name);
  const calendar = isUsable ? preferred : writable[0];
  const reason = isUsable
    ? "the user's default calendar"
    : `the first of ${writable.length} that can be written to`;
  const choice = {
    note: `It is in ${calendar.name}, ${reason}.`,
    calendars: writable.map((each) => each.name),
  };
  return { ...calendar, choice };
}

function eventProperties() {
  return {
    id: "uid",
    title: "summary",
    start: "startDate",
    end: "endDate",
    all_day: "alldayEvent",
    location: "location",
    repeats: "recurrence",
    status: "status",
  };
}

// The start and end of each time that an event takes place in a period, or null if that cannot be worked out.
// Calendar gives a series only at its first date.
function spansBetween({ start, end, repeats }, from, to) {
  const touches = (span) => span.start < to && (span.end > from || span.start >= from);
  if (!repeats || start >= to) return [{ start, end }].filter(touches);
  // In days, and with one to spare: a day on which the clocks change does not last 24 hours.
  const starts = occurrences(start, repeats, daysAfter(from - (end - start), -1), to);
  const spanFrom = (date) => ({ start: date, end: daysAfter(end, dayNumber(date) - dayNumber(start)) });
  return starts && starts.map(spanFrom).filter(touches);
}

// A calendar's events, each with its `spans` in the period.
// Whole columns are faster than one `whose`, and the rest are read only if the dates show a need.
function storedEvents(calendar, from, to) {
  const { start, end, repeats, ...others } = eventProperties();
  const times = columns(calendar.events, { start, end, repeats }).map((row) => ({
    ...row,
    spans: spansBetween(row, from, to),
  }));
  if (times.every((row) => row.spans?.length === 0)) return [];
  const details = columns(calendar.events, { ...others, skipped: "excludedDates" });
  if (details.length !== times.length) throw new Error("The calendar changed while it was read.");
  return details.map((row, at) => ({ ...row, ...times[at], calendar: calendar.name }));
}

function eventsBetween(name, from, to) {
  const stored = calendarsNamed(name).flatMap((calendar) => storedEvents(calendar, from, to));
  const events = [];
  const unexpanded = [];
  for (const { skipped, spans, ...event } of stored) {
    if (spans === null) unexpanded.push(event);
    const skippedDays = (skipped ?? []).map(dayNumber);
    for (const span of spans ?? []) {
      if (skippedDays.includes(dayNumber(span.start))) continue;
      events.push({ ...event, ...span, ...(span.start > event.start ? { estimated: true } : {}) });
    }
  }
  events.sort((one, other) => one.start - other.start);
  return { events, unexpanded };
}

// For the result of a recipe that has used these events.
function estimateNote(events) {
  if (!events.some((event) => event.estimated)) return {};
  return {
    note:
      "The later dates of a series are estimated. Scripts cannot see its time zone, nor reliably which dates " +
      "were skipped or moved. The tool calendar_events can.",
  };
}

function takesTime(event) {
  return !event.all_day && event.status !== "cancelled";
}

// A single event that can be changed, with the name of its calendar.
function singleEvent(id, calendarName) {
  const calendar = calendarsNamed(calendarName)
    .sort((one, other) => other.writable - one.writable)
    .find((each) => each.events.byId(id).exists());
  if (!calendar)
    refuse(
      "not_found",
      `There is no event with the id "${id}".`,
      "Use an id from calendar_events or calendar_list_events.",
    );
  if (!calendar.writable)
    refuse("denied", `${calendar.name} cannot be written to.`, "It may be a subscription.");
  const event = calendar.events.byId(id);
  if (event.recurrence())
    refuse(
      "unsupported",
      "That event repeats, so a change would reach the whole series.",
      "The user can change it in Calendar.",
    );
  return { event, calendar: calendar.name };
}

// One that also has no guests, who would be told of a change.
function changeableEvent(id, calendarName) {
  const { event } = singleEvent(id, calendarName);
  if (event.attendees.length)
    refuse("unsupported", "That event has guests, who would be told.", "The user can change it in Calendar.");
  return event;
}

// The dates of a new event, which lasts an hour unless its end is given.
function eventDates(input) {
  const startDate = new Date(input.start_date);
  const endDate = new Date(input.end_date ?? input.start_date + 3600000);
  if (endDate < startDate) refuse("invalid_argument", "The event ends before it starts.", "Check the dates.");
  return { startDate, endDate };
}
