"""Runs a recipe on random inputs, in random states of its apps, until it has taken every branch."""

import json
import random
import shutil
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from macwright.core.errors import ToolError
from macwright.core.file_use import Access
from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.jxa_bundle import whole_script
from macwright.toolsets.scripts.running.file_uses import file_uses
from macwright.toolsets.scripts.running.script import from_recipe
from tests.toolsets.scripts.jxa.host import Jxa, instrumented

MIN_RUNS = 40
MAX_RUNS = 4000
TIMED_OUT = -1712
OPTIONAL_APPS = [
    "Gamma ray",
    "Google Chrome",
    *(f"com.apple.{old}{name}" for old in ("", "iWork.") for name in ("Keynote", "Pages", "Numbers")),
]
QUIRKS = ("isOffline", "isStreaming", "moveLeavesOriginal", "opensSilently", "refusesMissingDate")
"""What only some Macs do. reported.js has each."""
PRIVATE_FOLDER = "/Library"
AWKWARD = "it's \"é\" \\ $(touch escaped) `touch escaped`'; touch escaped; '\n<b>"
TEXTS = ["Alpha", "Alpha", "Alpha", "Beta", "Beta", "Gamma ray", AWKWARD]
CHROME_STATE = b'{"profile": {"info_cache": {"Profile 1": {"name": "Alpha"}}}}'
FILES = {
    "Desktop/notes.txt": b"one\ntwo",
    "Desktop/Alpha.txt": "wide".encode("utf-16"),
    "Desktop/Beta.txt": b"ended\n",
    "Desktop/no extension": b"caf\xe9",
    "Downloads/inner/notes.txt": b"x",
    "Downloads/other/Alpha.zip": b"x",
    "Downloads/line\nbreak.png": b"y",
    "Library/Application Support/Google/Chrome/Local State": CHROME_STATE,
}
PATHS = [
    *list(FILES)[:5],
    "Downloads/line\nbreak.png",
    "Desktop",
    "Desktop",
    "Downloads",
    "Desktop/new.pdf",
    f"Desktop/{AWKWARD}",
    "absent/new",
]
VALUES = {
    "text": [*TEXTS, "a"],
    "integer": [1, 1, 2, 3, 50],
    "number": [0, 0.5, 1],
    "boolean": [True, False],
    "date": ["today", "tomorrow", "tomorrow 14:30", "now", "2026-01-05 10:00", "7d"],
    "path": [f"~/{path}" for path in PATHS],
    "file name": ["notes.txt", "NOTES.txt", "Alpha.txt", AWKWARD],
    "url": ["example.com/?q='\""],
    "email": ["ann@example.com"],
    "table": [[["=Alpha", 2, None]], [["Beta"], [True], [1], [2], [3]]],
    "object": [
        {"Alpha": AWKWARD},
        {"email": AWKWARD, "Subscribe": True, "size": "large", "country": "Norway"},
        {"subscribe": False},
    ],
}
# For inputs that must be of some form to get far, by name.
NAMED_VALUES = {
    "address": ["smb://server/share", "ann@example.com", "+1 415 555 0101", "555 0101", "Alpha"],
    "cc": ["ann@example.com", "cy@example.com"],
    "change": [-10],
    "command": ["printf out", "printf 'out'; false"],
    "contact": ["Alpha", "Beta", "1:ABPerson"],
    "destination": ["trash", "Alpha", "Archive"],
    "event_id": ["id1", "id2"],
    "folder": ["Alpha", "Beta", "Recently Deleted"],
    "formula": ["SUM(A1:A2)"],
    "key": ["return", "S", "nonsense"],
    "mailbox": ["inbox", "Alpha"],
    "note": ["Alpha", "Beta", "x-coredata://S/ICNote/p1", "x-coredata://S/ICNote/p2"],
    "recipient": ["ann@example.com", "ann@example.com", "bob@example.com"],
    "reminder": ["Alpha", "Beta", "x-apple-reminder://1"],
    "photo_ids": ["id1"],
    "prefix": ["", "x", "a/b"],
    "steps": [-2, 2],
    "text": [*TEXTS, "a", ""],
}
# What macwright adds to a recipe's inputs, after it has looked in an app's store.
ADDED_INPUTS = {"notes_append": [{}, {"checked": {"id": "x-coredata://S/ICNote/p1", "modified": 0}}]}
_NOON = datetime(2026, 7, 6, 12, tzinfo=UTC)
_AT_NOON = [{"date": _NOON.timestamp() * 1000}]
# The inputs and the plan of one run, for branches that chance would take too long to reach.
UNLIKELY_RUNS = {
    "calendar_create_event": (
        {"title": "Alpha", "start_date": "today"},
        {"counts": {"calendar": 2}, "samples": {"writable": [True]}, "outputs": {"defaults": "id2"}},
    ),
    "calendar_invite_guests": (
        {"guests": "ann@example.com", "title": "Alpha", "event_id": "id1"}
        | dict.fromkeys(("start_date", "end_date"), _NOON.isoformat()),
        {
            "counts": {"calendar": 1, "event": 1, "attendee": 0},
            "samples": {"writable": [True], "startDate": _AT_NOON, "endDate": _AT_NOON}
            | dict.fromkeys(("recurrence", "location", "description", "url"), (None,)),
        },
    ),
    "fileops_move": (
        {
            "paths": ["~/Desktop/notes.txt", "~/Downloads/inner/notes.txt"],
            "destination_folder": "~/Downloads",
        },
        {},
    ),
    "reminders_update": (
        {"reminder": "Alpha", "clear_due_date": True},
        {"counts": {"reminder": 1}, "samples": {"completed": [False], "dueDate": [None]}},
    ),
    "textedit_edit_text": (
        {"text": "", "replace": "a B"},
        {"counts": {"document": 1}, "samples": {"document.text": ["Alpha Beta"], "document.path": [None]}},
    ),
    "photos_list_recent": ({"limit": 51}, {"counts": {"media item": 51}}),
}
# What apps hold, where their dictionaries say only "text" or "any".
SAMPLES = {
    "Finder.url": ["file:///Users/ann/My%20Files/"],
    "url": ["https://alpha.example/", "https://alpha.example/", "https://beta.example/", None],
    "position": [[0, 25]],
    "System Events.size": [[800, 600]],
    "disk item.size": [10, 5_000_000],
    "disk item.name": ["Alpha.pdf", "Beta.txt", ".hidden", "Gamma.crdownload"],
    "attribute.value": [True, False],
    "subrole": ["AXCloseButton", "AXZoomButton"],
    "backgroundOnly": [False, False, False, True],
    "process.name": ["Alpha", "Beta", "Terminal"],
    "folder.name": ["Alpha", "Beta", "Recently Deleted"],
    "mailbox.name": ["Alpha", "Alpha", "Beta", "All Mail"],
    "replyTo": ["Ann <ann@example.com>", "Ann <ann@example.com>", "list@example.com"],
    "attendee.email": ["mailto:ann@example.com", "bob@example.com", None],
    "phone.value": ["(415) 555-0101", "0047 123 45 678"],
    "email.value": ["Ann@example.com"],
    "recurrence": [None, None, None, "FREQ=WEEKLY;INTERVAL=1", "FREQ=HOURLY"],
    "tab.source": [None, "<html>", "é" * 25_001],
    "document.path": [None, "/alpha.rtf"],
    "document.text": [None, "Alpha", "Alpha Beta", "\ufffc"],
    "bodyText": ["", "Alpha"],
    "tty": ["/dev/ttys001", "/dev/ttys002"],
    "Numbers.value": [None, None, 2, "Alpha"],
    "footerRowCount": [0],
    "columnCount": [1, 3],
    "format": ["text", "automatic"],
}


class Cost(NamedTuple):
    """What a run asks of the apps. Asking again while waiting for a change is not counted."""

    events: int = 0
    scans: int = 0
    """Evaluations of a `whose`."""
    columns: int = 0
    """Reads of a whole collection."""

    @classmethod
    def of(cls, finished):
        events = [event for event in finished.events if not event["isPoll"]]
        return cls(len(events), *(sum(key in event for event in events) for key in ("scans", "lists")))


@dataclass
class Exploration:
    """What the runs of one recipe showed."""

    problems: set = field(default_factory=set)
    reached: set = field(default_factory=set)
    results: list = field(default_factory=list)
    most: Cost = field(default_factory=Cost)
    """The highest of each count, in any run."""


def explore(recipe, home, max_runs=MAX_RUNS):
    jxa = Jxa(home)
    found = Exploration()
    rng = random.Random(recipe.id)
    own = instrumented(recipe.script).branches
    source = whole_script(recipe)
    paths = [str(home / path) for path in PATHS]
    _reset_files(home)
    finished = None
    for seed in range(max_runs):
        if found.problems or (seed >= MIN_RUNS and found.results and own.keys() <= found.reached):
            break
        inputs = {
            each.name: _random_value(each, rng)
            for each in recipe.parameters
            if each.is_required or rng.random() < 0.5
        }
        chosen_plan = None
        if seed == 0 and recipe.id in UNLIKELY_RUNS:
            inputs, chosen_plan = UNLIKELY_RUNS[recipe.id]
        try:
            script = from_recipe(recipe, inputs, (), home)
        except ToolError:
            continue
        added = rng.choice(ADDED_INPUTS.get(recipe.id, [{}]))
        argument = json.dumps({**json.loads(script.arguments[0]), **added})
        foreseen = list(file_uses(script, home))
        plan = _random_plan(seed, rng, paths) if chosen_plan is None else chosen_plan
        finished = jxa.run(source, argument, PRIVATE_FOLDER, **plan)
        if finished.touched_files and not recipe.is_free_form:
            found.problems.update(f"{each} ({inputs})" for each in _unforeseen_changes(foreseen, home))
        found.reached.update(finished.reached)
        found.most = Cost(*map(max, found.most, Cost.of(finished)))
        found.problems.update(
            f"{problem} (seed {seed}, {inputs})" for problem in _find_problems(recipe, finished, home)
        )
        if finished.touched_files:
            _reset_files(home)
        if finished.output and "refused" not in (result := json.loads(finished.output)):
            found.results.append(result)
            if len(found.results) <= 2:
                found.problems.update(_time_out_each_event(jxa, recipe, argument, plan, len(finished.events)))
    if not found.problems:
        found.problems.update(f"Never reached {name}: {own[name]}" for name in own.keys() - found.reached)
    if not found.problems and not found.results:
        found.problems.add(f"It never succeeded: {finished.error or finished.output}")
    return found


def _time_out_each_event(jxa, recipe, argument, plan, count):
    source = whole_script(recipe)
    for number in range(1, min(count, 12) + 1):
        finished = jxa.run(source, argument, **{**plan, "faultAt": number, "faultNumber": TIMED_OUT})
        yield from _find_problems(recipe, finished, jxa.home)
        if finished.touched_files:
            _reset_files(jxa.home)


def _unforeseen_changes(foreseen, home):
    """The files that were made, changed or removed although `path_access` told policy nothing of them."""
    now = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    before = {home / name: content for name, content in FILES.items()}
    for path in {path for path, _ in now.items() ^ before.items()}:
        if not any(
            (access is Access.CHANGE and path.is_relative_to(declared))
            or (access is Access.ADD and path.parent == declared)
            for access, declared in foreseen
        ):
            yield f"It changes {path}, which its path_access does not cover"


def _reset_files(home):
    for entry in home.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink()
    for name, content in FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content)
    (home / "Downloads/empty").mkdir()


def _random_value(parameter, rng):
    def one():
        value = rng.choice(parameter.choices or NAMED_VALUES.get(parameter.name) or VALUES[parameter.type])
        return max(value, parameter.minimum or value) if parameter.type == "integer" else value

    return [one() for _ in range(rng.choice([1, 1, 2, 4]))] if parameter.is_list else one()


def _random_plan(seed, rng, paths):
    return {
        "seed": seed,
        "texts": TEXTS,
        "paths": paths,
        "samples": SAMPLES,
        "allRunning": False,
        "shortestPause": 2,  # Fewer rounds of each wait, which would be most of the time spent here.
        "notInstalled": [name for name in OPTIONAL_APPS if rng.random() < 0.1],
        **{quirk: rng.random() < 0.25 for quirk in QUIRKS},
        "nowPlaying": rng.choice([None, {"Title": "Alpha"}]),
        "deaf": rng.random() < 0.15,
        "faultAt": rng.randint(1, 8) if rng.random() < 0.25 else None,
        "faultNumber": rng.choice([TIMED_OUT, TIMED_OUT, -1728]),
    }


def _find_problems(recipe, finished, home):
    yield from finished.violations
    changes = [event["name"] for event in finished.events if event["changes"]]
    if finished.fault == TIMED_OUT and not finished.error:
        yield "A time-out was swallowed."
    if recipe.effect is Effect.READ and changes:
        yield f"It is declared read, but does {changes[0]}."
    if not recipe.drives_ui and {"keystroke", "keyCode", "click", "perform"} & set(changes):
        yield "It sends input, but does not declare drives_ui."
    lasting = [
        name
        for name in changes
        if name not in ("activate", "open", "perform") and not name.endswith(".frontmost")
    ]
    if lasting[:1] == ["reply"] and lasting[-1] == "close":  # A reply that is discarded leaves nothing.
        lasting = []
    if finished.output and "refused" in json.loads(finished.output) and lasting:
        yield f"It refused, which says that nothing happened, after {lasting[0]}."
    if (home / "escaped").exists():
        yield "An input ran as shell code."
