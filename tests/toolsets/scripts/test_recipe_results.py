"""What particular recipes do: files for real, and apps through the fake."""

import json
import random
from datetime import datetime, timedelta

import pytest
from dateutil.rrule import rrulestr

from macwright.toolsets.scripts.recipes.jxa_bundle import HELPERS
from tests.toolsets.scripts.jxa.explorer import AWKWARD

ONE_CALENDAR = {"counts": {"calendar": 1, "event": 0}, "samples": {"writable": [True]}}


def date(text):
    return {"date": datetime.fromisoformat(text).astimezone().timestamp() * 1000}


def one_event(start, end, **samples):
    usual = {"startDate": [date(start)], "endDate": [date(end)], "recurrence": [None], "excludedDates": [[]]}
    return {"counts": {"calendar": 1, "event": 1}, "samples": {**usual, "alldayEvent": [False], **samples}}


@pytest.mark.parametrize(
    ("recipe_id", "inputs"),
    [
        ("safari_get_active_tab_url", {}),
        ("safari_get_front_tab_url", {}),
        ("finder_create_folder_at_path", {"folder_name": "a", "parent_path": "~/Documents"}),
        ("finder_create_new_folder_desktop", {"folder_name": "a"}),
        ("terminal_app_run_command_new_tab", {"command": "ls"}),
        ("chrome_open_url_new_tab_profile", {"url": "https://example.com", "profile_name": "Work"}),
        ("chrome_execute_javascript", {"javascript_code": "1"}),
        ("systemsettings_toggle_dark_mode_ui", {}),
        ("system_clipboard_get_file_paths", {}),
        ("fileops_read_text_file", {"file_path": "~/a.txt"}),
        (
            "calendar_create_event",
            {
                "title": "a",
                "start_date": "2023-06-01 10:00",
                "end_date": "2023-06-01 11:00",
                "location": "b",
                "calendar": "c",
                "notes": "d",
            },
        ),
        ("mail_send_email_direct", {"recipient": "a@example.com", "subject": "b", "body_content": "c"}),
        ("music_playback_controls", {"action": "next"}),
    ],
)
def test_the_ids_of_macos_automator_take_its_inputs(client, osascript, recipe_id, inputs):
    client.call("execute_script", kb_script_id=recipe_id, input_data=inputs, confirm=True)
    assert json.loads(osascript.runs[0]["argv"][0]).keys() >= inputs.keys()


def test_an_event_is_returned_as_read_back(run_recipe):
    result = run_recipe(
        "calendar_create_event", ONE_CALENDAR, title=AWKWARD, start_date="2023-06-01 10:00", location="Oslo"
    )
    event = result["event"]
    assert (result["confirmed"], event["title"], event["location"]) == (True, AWKWARD, "Oslo")
    assert (event["start"], event["end"]) == ("2023-06-01T10:00:00+02:00", "2023-06-01T11:00:00+02:00")


@pytest.mark.parametrize("region", ["en_GB.UTF-8", "de_DE.UTF-8", "zh_CN.UTF-8"])
def test_a_date_means_the_same_on_a_day_first_and_on_a_chinese_system(
    run, osascript, jxa, monkeypatch, region
):
    for name, value in {"LC_ALL": region, "LANG": region, "MACWRIGHT_OSASCRIPT": str(osascript.path)}.items():
        monkeypatch.setenv(name, value)
    run("run", "calendar_create_event", "title=会议", "start_date=2023-06-01 10:00")
    (sent,) = osascript.runs
    # The fake fails any script that reads a date from text or prints one for the region.
    finished = jxa.run(sent["source"], *sent["argv"], **ONE_CALENDAR)
    assert (finished.violations, json.loads(finished.output)["event"]["start"]) == (
        [],
        "2023-06-01T10:00:00+02:00",
    )


@pytest.mark.parametrize("event", [1, 2, 3, 4])
def test_a_timed_out_calendar_query_is_an_error_and_not_an_empty_list(run_recipe, event):
    assert (
        run_recipe("calendar_list_events", {**ONE_CALENDAR, "faultAt": event, "faultNumber": -1712})["number"]
        == -1712
    )


def test_a_repeating_event_shows_on_its_later_dates_at_its_own_hour(run_recipe):
    skipped = [[date("2026-07-13T09:00")]]
    plan = one_event(
        "2026-01-05T09:00", "2026-01-05T09:30", recurrence=["FREQ=WEEKLY"], excludedDates=skipped
    )
    events = run_recipe("calendar_list_events", plan, start_date="2026-07-01", end_date="2026-07-22")[
        "events"
    ]
    assert [event["start"] for event in events] == ["2026-07-06T09:00:00+02:00", "2026-07-20T09:00:00+02:00"]


def test_repeat_rules_agree_with_dateutil(jxa):
    helpers = "\n".join((HELPERS / name).read_text(encoding="utf-8") for name in ("core.js", "calendar.js"))
    source = helpers + "const main = ([first, rule, to]) => occurrences(new Date(first), rule, new Date(to));"
    patterns = [
        *(
            "DAILY",
            "WEEKLY",
            "MONTHLY",
            "YEARLY",
            "DAILY;BYDAY=MO,FR",
            "WEEKLY;BYDAY=SU,WE",
            "WEEKLY;BYDAY=SU,WE;WKST=SU",
        ),
        *(
            "MONTHLY;BYDAY=2TU",
            "MONTHLY;BYDAY=-1FR",
            "MONTHLY;BYMONTHDAY=1,-1",
            "YEARLY;BYMONTH=3,11;BYDAY=+1SU",
        ),
    ]
    rng = random.Random(0)
    for pattern in patterns * 4:
        first = datetime.fromisoformat("2025-01-01T09:30") + timedelta(days=rng.randrange(400))
        last = first + timedelta(days=800)
        ending = rng.choice(["", ";COUNT=5", f";UNTIL={first + timedelta(days=70):%Y%m%d}T235959"])
        rule = f"FREQ={pattern};INTERVAL={rng.randint(1, 3)}{ending}"
        given = json.dumps([first.timestamp() * 1000, rule, last.timestamp() * 1000])
        expected = [
            each.isoformat()
            for each in rrulestr(rule, dtstart=first).between(first, last, inc=True)
            if each < last
        ]
        assert [start[:19] for start in json.loads(jxa.run(source, given).output)] == expected, rule
    assert jxa.run(source, json.dumps([0, "FREQ=MONTHLY;BYDAY=MO;BYSETPOS=1", 1])).output == "null"


def test_free_time_is_what_events_leave(run_recipe):
    plan = one_event("2026-07-06T10:00", "2026-07-06T11:45")
    free = run_recipe(
        "calendar_find_free_time", plan, start_date="2026-07-06 09:00", end_date="2026-07-06 12:00"
    )["free"]
    assert [(gap["start"][11:16], gap["end"][11:16]) for gap in free] == [("09:00", "10:00")]


@pytest.mark.parametrize(
    ("recipe_id", "inputs"),
    [
        ("systemsettings_toggle_dark_mode_ui", {}),
        ("system_mute_sound", {}),
        ("system_clipboard_set_text", {"text": "a"}),
        ("reminders_complete", {"reminder": "Alpha"}),
    ],
)
def test_a_change_that_the_app_ignores_is_not_confirmed(run_recipe, recipe_id, inputs):
    plan = {"counts": {"reminder": 1}, "samples": {"completed": [False]}}
    assert [
        run_recipe(recipe_id, {**plan, "deaf": deaf}, **inputs)["confirmed"] for deaf in (False, True)
    ] == [
        True,
        False,
    ]


def test_two_things_of_one_name_are_not_guessed_between(run_recipe):
    refusal = run_recipe("notes_append", {"counts": {"note": 2}}, note="alpha", text="a")["refused"]
    assert (refusal["code"], len(refusal["candidates"])) == ("ambiguous", 2)


def test_a_notes_text_stays_text(jxa):
    source = (HELPERS / "apps.js").read_text(
        encoding="utf-8"
    ) + "\nfunction run([text]) { return asHtml(text); }"
    assert jxa.run(source, "<b>&\n\nx").output == "<div>&#60;b&#62;&#38;</div><div><br></div><div>x</div>"


def test_a_file_is_written_appended_to_and_read_whatever_it_holds_or_is_called(run_recipe, home):
    path = f"~/{AWKWARD}"
    assert run_recipe("fileops_write_text_file", file_path=path, text=AWKWARD)["confirmed"]
    assert (
        run_recipe("fileops_write_text_file", file_path=path, text="other")["refused"]["code"] == "file_error"
    )
    run_recipe("fileops_append_to_file", file_path=path, text="-n %s")
    assert (
        run_recipe("fileops_read_text_file", file_path=path)["text"]
        == (home / AWKWARD).read_text()
        == f"{AWKWARD}\n-n %s\n"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_save_it(run_recipe, home, encoding):
    (home / "a.txt").write_bytes("é北\r\n".encode(encoding))
    assert run_recipe("fileops_read_text_file", file_path="~/a.txt")["text"] == "é北\r\n"


def test_a_file_in_an_older_encoding_loses_no_character(run_recipe, home):
    (home / "a.txt").write_bytes("café £1".encode("latin-1"))
    result = run_recipe("fileops_read_text_file", file_path="~/a.txt")
    assert (result["text"], result["encoding"]) == ("café £1", "WINDOWS-1252")


def test_a_range_that_runs_backwards_is_refused(run_recipe):
    assert "+7d" in run_recipe("calendar_list_events", end_date="7d")["refused"]["remedy"]


def test_moving_renaming_and_copying_never_replace_a_file(run_recipe, home):
    for name in ("a/1.txt", "a/2.txt", "b/2.txt"):
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(name)

    def contents():
        return {str(path.relative_to(home)): path.read_text() for path in home.glob("?/*")}

    before = contents()
    assert "refused" in run_recipe("fileops_move", paths=["~/a/1.txt", "~/a/2.txt"], destination_folder="~/b")
    assert "refused" in run_recipe("fileops_rename", path="~/a/1.txt", new_name="2.txt")
    assert "refused" in run_recipe("fileops_batch_rename", folder_path="~/a", find="1", replace_with="2")
    assert contents() == before
    run_recipe("fileops_copy", path="~/a/2.txt", destination_folder="~/b")
    run_recipe("fileops_batch_rename", folder_path="~/a", prefix="$&", suffix="-x")
    assert contents() == {
        "a/$&1-x.txt": "a/1.txt",
        "a/$&2-x.txt": "a/2.txt",
        "b/2.txt": "b/2.txt",
        "b/2 2.txt": "a/2.txt",
    }


def test_folders_are_made(run_recipe, home):
    (home / "Desktop").mkdir()
    for _ in range(2):
        run_recipe("finder_create_new_folder_desktop", folder_name="New")
    assert run_recipe("finder_create_folder_at_path", folder_name="-p", parent_path="~/Desktop/New")[
        "confirmed"
    ]
    assert sorted(str(path.relative_to(home / "Desktop")) for path in home.glob("Desktop/**/*")) == [
        "New",
        "New 2",
        "New/-p",
    ]


def test_a_command_gives_its_output_and_status(run_recipe):
    result = run_recipe("terminal_run_command", command="echo out; echo err >&2; exit 3")
    assert (result["exit_status"], result["output"].endswith("out\nerr\n")) == (3, True)


def test_a_mail_is_found_by_its_id_in_a_mailbox_that_scripting_has_no_such_name_for(run_recipe):
    plan = {"counts": {"account": 1, "mailbox": 2, "message": 1}, "samples": {"message.id": [7]}}
    assert run_recipe("mail_read_message", plan, message_id=7, mailbox="[Gmail]/All Mail")["id"] == 7
    missing = run_recipe("mail_read_message", plan, message_id=8)
    assert "no such message" in str(missing)
