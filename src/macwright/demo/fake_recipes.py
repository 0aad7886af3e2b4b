"""Stands in for a few recipes under `--demo`. It runs no script, but knows each by name."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from macwright.core.results import Json
from macwright.core.times import show_time
from macwright.macos.process import ProcessResult

_DICTIONARY = """<dictionary><suite name="Sample Suite" code="smpl">
<class name="application" code="capp"><element type="plant"/></class>
<class name="plant" code="plnt" description="A plant in the garden.">
  <property name="name" code="pnam" type="text"/>
  <property name="last watered" code="lstw" type="date" access="r"/>
</class>
<command name="water" code="smplwatr" description="Water a plant.">
  <direct-parameter type="plant"/><parameter name="with litres" code="litr" type="real" optional="yes"/>
</command></suite></dictionary>"""


def install_sample_app(home: Path) -> None:
    resources = home / "Applications/Garden.app/Contents/Resources"
    resources.mkdir(parents=True)
    (resources / "Garden.sdef").write_text(_DICTIONARY, encoding="utf-8")


@dataclass
class FakeRecipes:
    volume: int = 40
    events: list[Json] = field(default_factory=list)

    def run(self, source: str, arguments: list[str]) -> ProcessResult:
        named = re.search(r"^// Recipe (\w+)\Z", source, re.MULTILINE)
        known: dict[str, Callable[[Json], Json]] = {
            "system_get_volume": lambda _given: {"output": self.volume, "muted": False},
            "system_set_volume": self._set_volume,
            "calendar_create_event": self._create_event,
            "calendar_list_events": self._list_events,
            "mail_send_email_direct": lambda given: {"confirmed": True, "to": given["recipient"]},
        }
        if not named or named[1] not in known:
            refusal = f"The demo runs no scripts. It stands in for only {', '.join(known)}."
            return ProcessResult(1, stderr=f"execution error: {refusal} (-2700)\n")
        return ProcessResult(0, json.dumps(known[named[1]](json.loads(arguments[-1]))))

    def _set_volume(self, given: Json) -> Json:
        wanted = self.volume + (given["change"] or 0) if given["level"] is None else given["level"]
        before, self.volume = self.volume, max(0, min(100, wanted))
        return {"confirmed": True, "before": before, "volume": self.volume}

    def _create_event(self, given: Json) -> Json:
        self.events.append({**given, "end_date": given["end_date"] or given["start_date"] + 3_600_000})
        return {"confirmed": True, "event": _shown(self.events[-1])}

    def _list_events(self, given: Json) -> Json:
        start, end = given["start_date"], given["end_date"] or given["start_date"] + 86_400_000
        return {
            "events": [
                _shown(each) for each in self.events if each["start_date"] < end and each["end_date"] > start
            ]
        }


def _shown(event: Json) -> Json:
    times = {
        key: show_time(datetime.fromtimestamp(event[f"{key}_date"] / 1000, UTC)) for key in ("start", "end")
    }
    return {"title": event["title"], **times, "calendar": event["calendar"] or "Home"}
