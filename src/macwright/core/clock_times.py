"""Times of day as people write them: `17.30`, `5pm`, `noon UTC`, and `8` in the evening."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from macwright.core.calendar_days import TimeError

CLOCK_PATTERN = (
    r"(?P<at>at |@ ?)?(?:(?P<word>noon|midday|midnight)|(?P<hour>\d\d?)"
    r"(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d))?)? ?(?:(?P<half>[ap])\.?m\.?)?)"
    # In `9:30-10:00` the minus is no offset. After seconds, as in an email's date, it is.
    r"(?: ?(?P<zone>z|utc|gmt|(?:(?:utc|gmt)[+-]|\+|(?<=:\d\d:\d\d )-)\d\d?(?::?\d\d)?))?"
)
HOURS_OF_PART = {"morning": (0, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 30)}
_UNCLEAR_HOURS = {"morning": (12,), "night": (4, 5, 12)}
PART_OF_DAY_PHRASES = {"tonight": "today night", "last night": "yesterday night"} | {
    f"this {part}": f"today {part}" for part in HOURS_OF_PART
}


def in_part_of_day(day: date, part: str, found: re.Match[str]) -> datetime:
    """The clock in that morning, afternoon, evening or night, which settles whether it is am or pm."""
    first, stop = HOURS_OF_PART[part]
    hour = int(found["hour"] or 0)
    lacks_half = not found["half"] and 1 <= hour <= 12
    if lacks_half and hour in _UNCLEAR_HOURS.get(part, ()):
        raise TimeError(f"{hour} in the {part} is unclear; add am or pm, and leave out the {part}")
    for half in ("a", "p") if lacks_half else (found["half"],):
        wall = datetime.combine(day, read_clock(found, half))
        if wall.hour + 24 < stop:
            return wall + timedelta(days=1)
        if first <= wall.hour < stop:
            return wall
    raise TimeError(f"{wall:%H:%M} is not in the {part}; leave out the {part}")


def read_clock(found: re.Match[str], half: str | None = None) -> time:
    """The time in a match of `CLOCK_PATTERN`. `half`, "a" or "p", stands in for a missing am or pm."""
    half = half or found["half"]
    zone = _zone(found["zone"]) if found["zone"] else None
    if found["word"] == "midnight":
        raise TimeError("midnight could start that day or end it; write 00:00 or 23:59")
    if found["word"]:
        return time(12, tzinfo=zone)
    hour = int(found["hour"])
    if half:
        if not 1 <= hour <= 12:
            raise TimeError("with am or pm, the hour is from 1 to 12")
        hour = hour % 12 + (12 if half == "p" else 0)
    elif not found["minute"] and 1 <= hour <= 12:
        raise TimeError(f"it could be {hour}am or {hour}pm; write one of those")
    elif not found["minute"] and not found["at"]:
        raise TimeError(f"a time needs its minutes, as in {hour}:00")
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0), tzinfo=zone)


def _zone(text: str) -> tzinfo | None:
    found = re.search(r"([+-])(\d\d?):?(\d\d)?$", text)
    if not found:
        return UTC
    return time.fromisoformat(f"00:00{found[1]}{found[2]:0>2}:{found[3] or '00'}").tzinfo
