"""Fakes of a few recipes and of a scriptable app, for `--demo`. No script is run."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from macwright.core.results import Json
from macwright.core.times import show_time
from macwright.macos.process import ProcessResult

_BUNDLED_RECIPES = Path(__file__).parents[1] / "toolsets/scripts/bundled"
_HOUR_MS = 3_600_000
_DAY_MS = 24 * _HOUR_MS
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
    """Answers in osascript's place for the recipes that it knows, and remembers what they changed."""

    volume: int = 40
    events: list[Json] = field(default_factory=list)

    def run(self, source: str, arguments: list[str]) -> ProcessResult:
        fakes: dict[str, Callable[[Json], Json]] = {
            "system_get_volume": lambda _inputs: {"output": self.volume, "muted": False},
            "system_set_volume": self._set_volume,
            "calendar_create_event": self._create_event,
            "calendar_list_events": self._list_events,
            "mail_send_email_direct": lambda inputs: {"confirmed": True, "to": inputs["recipient"]},
        }
        for recipe_id, fake in fakes.items():
            # A recipe's source is its own code and then the helpers. Its inputs are the last argument.
            if source.startswith(_recipe_code(recipe_id)) and arguments[-1].startswith("{"):
                return ProcessResult(0, json.dumps(fake(json.loads(arguments[-1]))))
        refusal = f"The demo runs no scripts. It fakes only {', '.join(fakes)}."
        return ProcessResult(1, stderr=f"execution error: {refusal} (-2700)\n")

    def _set_volume(self, inputs: Json) -> Json:
        before = self.volume
        wanted = inputs["level"]
        if wanted is None:
            wanted = before + (inputs["change"] or 0)
        self.volume = max(0, min(100, wanted))
        return {"confirmed": True, "before": before, "volume": self.volume}

    def _create_event(self, inputs: Json) -> Json:
        event = {**inputs, "end_date": inputs["end_date"] or inputs["start_date"] + _HOUR_MS}
        self.events.append(event)
        return {"confirmed": True, "event": _describe_event(event)}

    def _list_events(self, inputs: Json) -> Json:
        start = inputs["start_date"]
        end = inputs["end_date"] or start + _DAY_MS
        overlapping = [each for each in self.events if each["start_date"] < end and each["end_date"] > start]
        return {"events": [_describe_event(event) for event in overlapping]}


@cache
def _recipe_code(recipe_id: str) -> str:
    """The code block of a bundled recipe's file."""
    (path,) = _BUNDLED_RECIPES.rglob(f"{recipe_id}.md")
    _, after_fence = path.read_text(encoding="utf-8").split("```javascript\n")
    return after_fence.partition("\n```")[0]


def _describe_event(event: Json) -> Json:
    return {
        "title": event["title"],
        "start": _show_timestamp(event["start_date"]),
        "end": _show_timestamp(event["end_date"]),
        "calendar": event["calendar"] or "Home",
    }


def _show_timestamp(milliseconds: int) -> str:
    return show_time(datetime.fromtimestamp(milliseconds / 1000, UTC))
