"""The history toolset's part of `doctor`'s report."""

import math
from collections.abc import Iterator

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.toolset import Finding
from macwright.toolsets.history.service import Browsers
from macwright.toolsets.history.visits import Visits


def diagnose(browsers: Browsers, call: CallContext) -> Iterator[Finding]:
    profiles, failures = browsers.profiles(call)
    folders = {each.path for each in profiles}
    visible = browsers.visible(profiles, failures)
    for browser in dict.fromkeys(each.browser for each in visible):
        own = [each for each in visible if each.browser == browser]
        visits, unread = browsers.read_each(own, call, lambda db: Visits(db, -math.inf, math.inf).count())
        failures += unread
        saved = []
        for profile in own:
            try:
                saved += [
                    (*profile.path, *each.folder)
                    for path in profile.bookmarks
                    for each in browsers.bookmarks(path)
                ]
            except ToolError as error:
                failures.append(error)
        folders.update(saved)
        if visits or saved:
            shown = sum(not browsers.hidden.covers(folder) for folder in saved)
            counts = f"Profiles: {len(own)}. Visits: {sum(visits):,}. Saved pages: {shown:,}."
            yield Finding(browser, "ok", counts, key=f"{browser.lower()}_counts")
    for failure in failures:
        yield Finding("files", "problem", failure.cause, failure.remedy, key=f"file_{failure.code}")
    yield from browsers.hidden.findings(folders)
