// Calendars are kept by index: two accounts may each have one of a name, and JXA cannot read their ids.
function calendarsNamed(name) {
  const calendars = Application("Calendar").calendars;
  const rows = columns(calendars, { name: "name", writable: "writable" }).map((row, index) => ({
    ...row,
    events: calendars[index].events,
  }));
  const found = rows.filter((row) => name === null || row.name.toLowerCase() === name.toLowerCase());
  if (!found.length)
    refuse(
      "not_found",
      "There is no such calendar.",
      "Give one of the candidates.",
      rows.map((row) => ({ name: row.name })),
    );
  return found;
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
  };
}

// Calendar finds a repeating event only at its first date, so its later ones are worked out here.
function eventsBetween(name, from, to) {
  const [events, unexpanded] = [[], []];
  for (const calendar of calendarsNamed(name)) {
    const mayOverlap = { _or: [{ endDate: { _greaterThan: from } }, { recurrence: { _contains: "FREQ" } }] };
    const matching = calendar.events.whose({ _and: [{ startDate: { _lessThan: to } }, mayOverlap] });
    for (const { skipped, ...event } of columns(matching, {
      ...eventProperties(),
      skipped: "excludedDates",
    })) {
      const starts = event.repeats ? occurrences(event.start, event.repeats, to) : [event.start];
      if (starts === null) unexpanded.push({ ...event, calendar: calendar.name });
      const skippedDays = (skipped ?? []).map((date) => midnight(date).getTime());
      for (const start of starts ?? []) {
        const end = new Date(start.getTime() + (event.end - event.start));
        if (end > from && !skippedDays.includes(midnight(start).getTime()))
          events.push({ ...event, start, end, calendar: calendar.name });
      }
    }
  }
  return { events: events.sort((one, other) => one.start - other.start), unexpanded };
}

// The starts of an RFC 5545 rule before `to`, or null for a rule that this does not cover.
function occurrences(first, written, to) {
  const {
    FREQ,
    INTERVAL = 1,
    COUNT = Infinity,
    UNTIL = "99991231",
    WKST = "MO",
    BYDAY,
    BYMONTHDAY,
    BYMONTH,
    ...others
  } = Object.fromEntries(written.split(";").map((part) => part.split("=")));
  const weekdays = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];
  const dayNumber = (date) => Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / 86400000;
  const period = {
    DAILY: dayNumber,
    WEEKLY: (date) => Math.floor((dayNumber(date) + 4 - weekdays.indexOf(WKST)) / 7),
    MONTHLY: (date) => date.getFullYear() * 12 + date.getMonth(),
    YEARLY: (date) => date.getFullYear(),
  }[FREQ];
  if (!period || Object.keys(others).length || (FREQ === "YEARLY" && (BYDAY || BYMONTHDAY) && !BYMONTH))
    return null;
  const days = BYDAY ?? (FREQ === "WEEKLY" ? weekdays[first.getDay()] : null);
  const dates = BYMONTHDAY ?? (/MONTHLY|YEARLY/.test(FREQ) && !BYDAY ? first.getDate() : null);
  const months = BYMONTH ?? (FREQ === "YEARLY" ? first.getMonth() + 1 : null);
  const allows = (list, ...ways) =>
    list === null ||
    String(list)
      .replace(/\+/g, "")
      .split(",")
      .some((item) => ways.map(String).includes(item));
  const stamp = (date) =>
    (UNTIL.endsWith("Z") ? date.toISOString() : localTime(date))
      .replace(/[-:]/g, "")
      .slice(0, UNTIL.replace("Z", "").length);

  const starts = [];
  for (
    let passed = 0, date = first;
    date < to && starts.length < COUNT && stamp(date) <= UNTIL;
    date = daysAfter(first, ++passed)
  ) {
    const [day, fromEnd] = [
      weekdays[date.getDay()],
      new Date(date.getFullYear(), date.getMonth() + 1, 0).getDate() - date.getDate() + 1,
    ];
    const fits = [
      (period(date) - period(first)) % INTERVAL === 0,
      allows(days, day, Math.ceil(date.getDate() / 7) + day, -Math.ceil(fromEnd / 7) + day),
      allows(dates, date.getDate(), -fromEnd),
      allows(months, date.getMonth() + 1),
    ];
    if (fits.every(Boolean)) starts.push(date);
  }
  return starts;
}

// One event that may be changed alone: it is not a series, and has no guests who would be told.
function changeableEvent(id, calendarName) {
  for (const calendar of calendarsNamed(calendarName)) {
    const matching = calendar.events.whose({ uid: id });
    if (!matching.length) continue;
    const event = matching[0];
    if (!calendar.writable)
      refuse("denied", `${calendar.name} cannot be written to.`, "It may be a subscription.");
    if (event.recurrence() || event.attendees.length) {
      refuse(
        "unsupported",
        "That event repeats or has guests, so a change would reach further than this one.",
        "The user can change it in Calendar.",
      );
    }
    return event;
  }
  refuse("not_found", `There is no event with the id "${id}".`, "Use an id from calendar_list_events.");
}
