"""Naming the time zone that an export's times are in."""

import os
import time


def time_zone_name() -> str:
    """Such as `Europe/Oslo`, or else the zone's abbreviations, such as `CET/CEST`."""
    chosen = os.environ.get("TZ", "/etc/localtime").removeprefix(":")
    if chosen.startswith("/"):
        # On macOS the link ends in a folder such as zoneinfo.default.
        chosen = os.path.realpath(chosen).partition("/zoneinfo")[2].partition("/")[2]
    return chosen or "/".join(dict.fromkeys(time.tzname))
