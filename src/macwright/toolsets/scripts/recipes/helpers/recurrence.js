// Repeat rules (RFC 5545). Days are numbered from 1970, so that no time zone comes into counting them.

function dayNumber(date) {
  return Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / 86400000;
}

function weekdayNames() {
  return ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];
}

// The parts of a rule. One that is left out has its default, or null.
function repeatRule(written) {
  const defaults = { FREQ: null, INTERVAL: 1, COUNT: Infinity, UNTIL: null, WKST: "MO" };
  const filters = { BYDAY: null, BYMONTHDAY: null, BYMONTH: null, BYSETPOS: null };
  const parts = written
    .replace(/^RRULE:|\+/g, "")
    .split(";")
    .filter(Boolean)
    .map((part) => part.split("="));
  const rule = { ...defaults, ...filters, ...Object.fromEntries(parts) };
  const periodDays = { DAILY: 1, WEEKLY: 7, MONTHLY: 365.2425 / 12, YEARLY: 365.2425 }[rule.FREQ];
  const countsInWholeYear = rule.FREQ === "YEARLY" && !rule.BYMONTH && (rule.BYDAY || rule.BYMONTHDAY);
  const hasOtherParts = parts.some(([key]) => !(key in defaults || key in filters));
  const isCovered = periodDays && rule.INTERVAL >= 1 && !countsInWholeYear && !hasOtherParts;
  return { ...rule, periodDays, isCovered };
}

// The first day of the day, week, month or year that is `count` after the one that holds `origin`.
function periodStart(rule, origin, count) {
  const date = new Date(origin * 86400000);
  if (rule.FREQ === "DAILY") return origin + count;
  if (rule.FREQ === "WEEKLY")
    return origin - ((date.getUTCDay() - weekdayNames().indexOf(rule.WKST) + 7) % 7) + 7 * count;
  const month = rule.FREQ === "MONTHLY" ? date.getUTCMonth() + count : 12 * count;
  return Date.UTC(date.getUTCFullYear(), month, 1) / 86400000;
}

// The days that the rule picks in that period. What it leaves out is as on the day `origin`.
function daysInPeriod(rule, origin, count) {
  const first = new Date(origin * 86400000);
  const weekdays = rule.BYDAY ?? (rule.FREQ === "WEEKLY" ? weekdayNames()[first.getUTCDay()] : null);
  const dates = rule.BYMONTHDAY ?? (rule.periodDays > 7 && !rule.BYDAY ? first.getUTCDate() : null);
  const months = rule.BYMONTH ?? (rule.FREQ === "YEARLY" ? first.getUTCMonth() + 1 : null);
  const allows = (list, ...ways) => list === null || ways.some((way) => `,${list},`.includes(`,${way},`));
  const days = [];
  const end = periodStart(rule, origin, count + 1);
  for (let day = periodStart(rule, origin, count); day < end; day++) {
    const date = new Date(day * 86400000);
    const inMonth = date.getUTCDate();
    const fromEnd = Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 1) / 86400000 - day;
    const weekday = weekdayNames()[date.getUTCDay()];
    if (!allows(months, date.getUTCMonth() + 1)) day += fromEnd - 1;
    else if (
      allows(dates, inMonth, -fromEnd) &&
      allows(weekdays, weekday, Math.ceil(inMonth / 7) + weekday, -Math.ceil(fromEnd / 7) + weekday)
    )
      days.push(day);
  }
  return days.filter((_, at) => allows(rule.BYSETPOS, at + 1, at - days.length));
}

function isAfterUntil(rule, date) {
  if (rule.UNTIL === null) return false;
  const stamp = (rule.UNTIL.endsWith("Z") ? date.toISOString() : localTime(date)).replace(/[-:]/g, "");
  return stamp.slice(0, rule.UNTIL.replace("Z", "").length) > rule.UNTIL;
}

// The first day of a series in its own time zone, or null if that cannot be told. Its rule is written for that
// zone, so if the first date here does not fit the rule, it is the day before or after there.
function originDay(rule, first) {
  const fits = (day) => daysInPeriod(rule, day, 0).includes(day);
  const here = dayNumber(first);
  if (fits(here)) return here;
  const others = [here - 1, here + 1].filter(fits);
  return others.length === 1 ? others[0] : null;
}

// The starts of a series after `from` and before `to`, or null if they cannot be worked out.
function occurrences(first, written, from, to) {
  const rule = repeatRule(written);
  const step = Number(rule.INTERVAL);
  if (isAfterUntil(rule, from)) return [];
  const origin = rule.isCovered ? originDay(rule, first) : null;
  if (origin === null) {
    // A COUNT has run out by then, at one date in each period.
    const lastDay = dayNumber(first) + rule.COUNT * step * (rule.periodDays ?? 1);
    return dayNumber(from) > lastDay ? [] : null;
  }

  // Only a COUNT needs the periods before `from`. A birthday with no year starts in 1604.
  const periodsBefore = Math.floor((dayNumber(from) - origin) / rule.periodDays / step) - 1;
  let period = rule.COUNT === Infinity ? Math.max(0, periodsBefore) * step : 0;
  const days = [];
  for (; days.length < rule.COUNT && periodStart(rule, origin, period) <= dayNumber(to) + 1; period += step)
    days.push(...daysInPeriod(rule, origin, period).filter((day) => day >= origin));
  return days
    .slice(0, Number(rule.COUNT))
    .map((day) => daysAfter(first, day - origin))
    .filter((start) => start > from && start < to && !isAfterUntil(rule, start));
}
