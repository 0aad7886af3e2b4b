import json
import tracemalloc

import pytest

from macwright.macos.process import SystemProcessRunner
from macwright.toolsets.scripts.running.script import from_file
from tests.macos.test_process import has_ended
from tests.mcp_client import User
from tests.support import eventually
from tests.toolsets.scripts.conftest import tip

MAIL = {"recipient": "ann@example.com", "subject": "Hi", "body_content": "one\ncc: nobody"}
AWKWARD = ["-1", "--", "-e", "", 'it\'s "x"\\\n$(id)']
LINGER = """child = subprocess.Popen(["sleep", "600"])
open(home + "/pid.new", "w").write(str(child.pid)); os.rename(home + "/pid.new", home + "/pid")
child.wait()"""


def test_arguments_reach_an_inline_script_and_a_file_even_with_a_dash(client, osascript, home):
    (home / "-my script.js").write_text("function run() {}")
    result = client.call("execute_script", script_content="return 1", arguments=AWKWARD)
    client.call("execute_script", script_path="~/-my script.js", arguments=AWKWARD)
    inline, file = osascript.runs
    assert (inline["source"], inline["argv"], file["argv"]) == ("return 1", AWKWARD, AWKWARD)
    assert (file["file"], file["options"]) == (str(home / "-my script.js"), {"-l": "JavaScript"})
    assert (result["output"], result["outcome"]) == ("done", "unconfirmed")


@pytest.mark.parametrize(
    ("language", "mode", "options"),
    [
        ("applescript", "auto", {"-s": "h"}),
        ("JavaScript", "auto", {"-l": "JavaScript"}),
        ("javascript", "human_readable", {"-l": "JavaScript", "-s": "h"}),
        ("applescript", "structured_error", {"-s": "s"}),
        ("applescript", "structured_output_and_error", {"-s": "s"}),
        ("applescript", "direct", {}),
    ],
)
def test_output_modes(client, osascript, language, mode, options):
    client.call("execute_script", script_content="1", language=language, output_format_mode=mode)
    assert osascript.runs[0]["options"] == options


def test_a_recipes_inputs_travel_as_one_json_argument_and_never_in_its_source(client, osascript, journal):
    osascript.prints({"confirmed": True, "characters": 3})
    result = client.call(
        "execute_script", kb_script_id="system_clipboard_set_text", input_data={"text": AWKWARD[-1]}
    )
    (run,) = osascript.runs
    assert ([json.loads(argument) for argument in run["argv"]], "$(id)" in run["source"]) == (
        [{"text": AWKWARD[-1]}],
        False,
    )
    assert (result["outcome"], result["result"]) == ("confirmed", {"characters": 3})
    assert (journal()[0]["arguments"]["kb_script_id"], "id)" in str(journal())) == (
        "system_clipboard_set_text",
        False,
    )


@pytest.mark.parametrize(
    ("recipe", "inputs", "words"),
    [
        ("fileops_rename", {"path": "~/a"}, "`new_name` is required"),
        ("fileops_rename", {"path": "~/a", "newname": "b"}, "Did you mean `new_name`?"),
        ("fileops_rename", {"path": "a", "new_name": "b"}, "a full path"),
        ("fileops_rename", {"path": "~/a", "new_name": "../b"}, "without a slash"),
        ("system_set_volume", {"level": "loud"}, "a number"),
        ("system_set_volume", {"level": True}, "a number"),
        ("system_set_volume", {"level": 1.5}, "a whole number"),
        ("system_set_volume", {"level": 101}, "at most 100"),
        ("system_speak_text", {"text": ["a"]}, "must be text"),
        ("system_speak_text", {"text": ""}, "not empty"),
        ("music_playback_controls", {"action": "dance"}, "one of play, pause"),
        ("calendar_create_event", {"title": "a", "start_date": "01/06/2023"}, "2023-01-06"),
        ("browser_open_url", {"url": "javascript:alert(1)"}, "a web address"),
        (
            "mail_send_email_direct",
            {**MAIL, "recipient": "ann@example.com <eve@example.net>"},
            "a plain email",
        ),
        ("mail_send_email_direct", {**MAIL, "recipient": []}, "something in it"),
    ],
)
def test_a_bad_input_is_refused_before_anything_runs(client, osascript, recipe, inputs, words):
    error = client.error("execute_script", kb_script_id=recipe, input_data=inputs, confirm=True)
    assert (error["code"], osascript.runs) == ("invalid_argument", [])
    assert words in f"{error['cause']} {error['remedy']}"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({}, "invalid_argument"),
        ({"script_content": "1", "kb_script_id": "system_sleep"}, "invalid_argument"),
        ({"script_content": "1", "input_data": {"a": 1}}, "invalid_argument"),
        ({"script_content": "1", "arguments": ["a\0b"]}, "invalid_argument"),
        ({"script_content": "1", "arguments": ["a" * 1_000_000]}, "too_large"),
        ({"script_path": "~/absent.scpt"}, "not_found"),
        ({"kb_script_id": "set_volume"}, "not_found"),
        (
            {
                "kb_script_id": "browser_fill_form",
                "input_data": json.loads('{"values":' * 40 + "1" + "}" * 40),
            },
            "too_large",
        ),
    ],
)
def test_an_invalid_call_is_refused(client, osascript, arguments, code):
    error = client.error("execute_script", **arguments)
    assert (error["code"], "outcome" in error, osascript.runs) == (code, False, [])


def test_two_megabytes_of_output_are_cut_and_marked(client, osascript):
    osascript.does('print("é" * 1_000_000)')
    result = client.call("execute_script", script_content="1")
    assert (result["truncated"], result["output"][:3]) == (True, "ééé")
    assert len(json.dumps(result, ensure_ascii=False)) < 40_000
    assert client.call("execute_script", script_content="1", max_chars=2_000_000)["output"] == "é" * 1_000_000


def test_output_is_never_held_whole(client, osascript):
    osascript.does('for _ in range(100): print("x" * 1_000_000); print("y" * 1_000_000, file=sys.stderr)')
    tracemalloc.start()
    try:
        result = client.call("execute_script", script_content="1")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert result["dropped_bytes"] > 99_000_000
    assert peak < 20_000_000


def test_a_time_out_ends_the_whole_group_and_says_that_the_app_may_finish(client, osascript, home, journal):
    osascript.does(LINGER)
    error = client.error("execute_script", script_content="1", timeout_seconds=1)
    assert (error["code"], error["outcome"], "may still finish" in error["cause"]) == (
        "timeout",
        "unconfirmed",
        True,
    )
    assert eventually(lambda: has_ended(int((home / "pid").read_text())))
    assert journal()[0]["outcome"] == "unconfirmed"


def test_cancelling_ends_the_whole_group_and_search_works_meanwhile(client, osascript, home, journal):
    osascript.does(LINGER)
    running = client.start("execute_script", {"script_content": "1"})
    eventually((home / "pid").exists)
    assert client.call("get_scripting_tips", search_term="volume")["recipes"]
    running.cancel()
    assert eventually(lambda: has_ended(int((home / "pid").read_text())))
    assert eventually(lambda: journal()[0]["error"]) == "cancelled"


@pytest.mark.parametrize(
    ("number", "code", "words"),
    [
        (-1743, "permission_denied", "Automation"),
        (-1744, "permission_denied", "answer the prompt"),
        (-25211, "permission_denied", "Accessibility"),
        (1002, "permission_denied", "Accessibility"),
        (-1719, "not_found", "Count the elements"),
        (-1728, "not_found", "`exists`"),
        (-1700, "script_failed", "POSIX file"),
        (-1708, "script_failed", "`my`"),
        (-1712, "timeout", "in bulk"),
        (-600, "app_not_running", "bundle id"),
        (-609, "app_not_running", "may have quit"),
        (-128, "declined", "Do not try again"),
        (-2740, "syntax_error", "get_app_dictionary"),
        (-2741, "syntax_error", "bad escape"),
        (-2753, "script_failed", "misspelt"),
        (-2700, "script_failed", "message says why"),
        (-10000, "script_failed", "another way"),
        (-10004, "script_failed", "out of `tell`"),
        (-10006, "script_failed", "read-only"),
        (-30720, "script_failed", "from numbers"),
    ],
)
def test_an_error_is_known_by_its_number_in_any_language(client, osascript, number, code, words):
    osascript.fails(f"a log line (7)\n0:1: execution error: 发生错误。 ({number})")
    error = client.error("execute_script", script_content="1")
    assert (error["code"], error["number"], error["log"]) == (code, number, "a log line (7)")
    assert words in error["remedy"]


@pytest.mark.parametrize(
    ("message", "permission"),
    [
        ("osascript is not allowed assistive access. (-1719)", "Accessibility"),
        (
            "You must enable 'Allow JavaScript from Apple Events' in the Developer section. (8)",
            "JavaScript from Apple Events",
        ),
        ("Executing JavaScript through AppleScript is turned off. (12)", "JavaScript from Apple Events"),
        ("could not create image from display (1)", "Screen Recording"),
        ("cat: /a: Operation not permitted (1)", "Files and Folders"),
    ],
)
def test_other_permissions_are_known_by_their_words(client, osascript, message, permission):
    osascript.fails(f"execution error: Error: Error: {message}")
    assert client.error("execute_script", script_content="1")["permission"] == permission


@pytest.mark.parametrize(
    ("stderr", "outcome"),
    [
        ("10:13: syntax error: Expected end of line. (-2741)", "failed"),
        ("execution error: Error on line 2: SyntaxError: Unexpected token (-2700)", "unconfirmed"),
    ],
)
def test_a_syntax_error_shows_its_line(client, osascript, journal, stderr, outcome):
    osascript.fails(stderr)
    error = client.error("execute_script", script_content='"😀😀😀"\nsay it\'s\nreturn')
    assert (error["code"], error["line"], error["source_line"]) == ("syntax_error", 2, "say it's")
    assert journal()[0]["outcome"] == outcome


def test_a_recipes_refusal_is_an_error_and_did_nothing(client, osascript, journal):
    osascript.prints(
        {"refused": {"code": "ambiguous", "cause": "Two.", "remedy": "Pick.", "candidates": [{"name": "a"}]}}
    )
    error = client.error("execute_script", kb_script_id="system_sleep")
    assert error == {"code": "ambiguous", "cause": "Two.", "remedy": "Pick.", "candidates": [{"name": "a"}]}
    assert journal()[0]["outcome"] == "failed"


def test_a_recipe_that_refuses_as_busy_is_not_retryable(client, osascript):
    osascript.prints({"refused": {"code": "busy", "cause": "Not in front.", "remedy": "Close any dialog."}})
    assert client.error("execute_script", kb_script_id="system_sleep")["retryable"] is False


def test_a_mac_roman_file_runs_by_its_path_and_still_needs_the_desktop_lock(client, osascript, home):
    path = home / "old.applescript"
    path.write_bytes('tell app "System Events" to ¬\r«é»keystroke "é"'.encode("mac-roman"))
    assert client.call("execute_script", script_path=str(path))["output"] == "done"
    assert osascript.runs[0]["file"] == str(path)
    assert from_file(str(path), None, (), home).drives_ui


def test_off_a_mac_running_says_so_and_search_works(connect, home):
    client = connect(programs=SystemProcessRunner(home / "absent"))
    assert "needs macOS" in client.error("execute_script", kb_script_id="system_get_volume")["cause"]
    assert client.call("get_scripting_tips", search_term="volume")["recipes"]


def test_an_outward_recipe_previews_and_then_asks(connect, osascript):
    user = User()
    client = connect(user=user)
    call = {"kb_script_id": "mail_send_email_direct", "input_data": MAIL}
    assert client.call("execute_script", **call)["preview"]["recipients"] == ["ann@example.com"]
    assert osascript.runs == []
    client.call("execute_script", **call, confirm=True)
    assert user.questions == [
        "Send an email?\n\nrecipient: ann@example.com\nsubject: Hi\nbody_content: one\n    cc: nobody\n\n"
        "Mail marks text from a script as a quotation, so it may reach its readers looking like one."
    ]
    assert len(osascript.runs) == 1


def test_an_approval_does_not_cover_a_recipe_that_was_edited_meanwhile(connect, write_local, osascript):
    def write(script):
        write_local("mine/risky.md", tip(script, effect="outward", recipients="[]"))

    write("return 1")
    client = connect(user=User(meanwhile=lambda: write("return 22")))
    assert client.error("execute_script", kb_script_id="mine_risky", confirm=True)["code"] == "plan_changed"


@pytest.mark.parametrize(
    ("settings", "allowed"),
    [
        ({"read_only": True}, {"read", "declared tip"}),
        ({"outward": "deny"}, {"read", "declared tip", "act"}),
        ({"outward": "allow", "recipients": ["Ann@example.com"]}, {"read", "declared tip", "act", "mail"}),
        (
            {"outward": "deny", "allow_free_form": True},
            {"read", "declared tip", "act", "script", "tip", "command"},
        ),
    ],
)
@pytest.mark.parametrize("compat", [None, "macos-automator"])
def test_policy_judges_each_call_by_its_own_effect(
    connect, write_local, osascript, settings, allowed, compat
):
    write_local("mine/plain.md", tip("return 1"))
    write_local("mine/declared.md", tip("return 1", effect="Read"))
    calls = {
        "read": {"kb_script_id": "system_get_volume"},
        "declared tip": {"kb_script_id": "mine_declared"},
        "act": {"kb_script_id": "system_mute_sound"},
        "mail": {"kb_script_id": "mail_send_email_direct", "input_data": MAIL},
        "hidden copy": {
            "kb_script_id": "mail_send_email_direct",
            "input_data": {**MAIL, "bcc": "ann@example.com, eve@example.net"},
        },
        "script": {"script_content": "return 1"},
        "tip": {"kb_script_id": "mine_plain"},
        "command": {"kb_script_id": "terminal_run_command", "input_data": {"command": "ls"}},
    }
    client = connect(compat=compat, **settings)
    confirm = {} if compat else {"confirm": True}
    assert {
        name for name, call in calls.items() if not client.raw("execute_script", **call, **confirm).is_error
    } == allowed
    assert len(osascript.runs) == len(allowed)


def test_scripts_that_press_keys_run_one_at_a_time(connect, osascript):
    osascript.does('os.mkdir(home + "/busy"); time.sleep(0.1); os.rmdir(home + "/busy")')
    calls = [
        {"kb_script_id": "system_lock_screen"},
        {"script_content": 'tell app "System Events" to keystroke "a"'},
    ]
    pending = [connect().start("execute_script", call) for call in calls * 2]
    assert [future.result(30).is_error for future in pending] == [False] * 4


@pytest.mark.parametrize(
    ("recipe_id", "app"),
    [
        ("calendar_list_calendars", "Calendar"),
        ("notes_list", "Notes"),
        ("pages_get_text", "Pages"),
        ("mail_count_unread", "Mail"),
    ],
)
def test_a_refused_automation_grant_names_the_recipes_app(client, osascript, recipe_id, app):
    osascript.fails("execution error: Error: Error: An error occurred. (-1743)")
    assert f"turn on {app} under" in client.error("execute_script", kb_script_id=recipe_id)["remedy"]


def test_an_app_that_is_not_installed_is_not_found(client, osascript):
    osascript.fails("execution error: Error: Error: Application can't be found. (-2700)")
    error = client.error("execute_script", kb_script_id="system_open_app", input_data={"app": "Nope"})
    assert error["code"] == "not_found"
