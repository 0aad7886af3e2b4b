"""What particular recipes do: files for real, and apps through the fake."""

import json

import pytest

from macwright.toolsets.scripts.recipes.jxa_bundle import HELPERS
from tests.toolsets.scripts.jxa.explorer import AWKWARD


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
    refusal = run_recipe("notes_append", {"counts": {"folder": 1, "note": 2}}, note="alpha", text="a")[
        "refused"
    ]
    assert (refusal["code"], len(refusal["candidates"])) == ("ambiguous", 2)


def test_a_notes_text_stays_text(jxa):
    source = (HELPERS / "notes.js").read_text(
        encoding="utf-8"
    ) + "\nfunction run([text]) { return asHtml(text); }"
    assert jxa.run(source, "<b>&\n\nx").output == "<div>&#60;b&#62;&#38;</div><div><br></div><div>x</div>"


def test_a_file_is_written_and_appended_to_whatever_it_holds_or_is_called(run_recipe, home):
    path = f"~/{AWKWARD}"
    assert run_recipe("fileops_write_text_file", file_path=path, text=AWKWARD)["confirmed"]
    assert (
        run_recipe("fileops_write_text_file", file_path=path, text="other")["refused"]["code"] == "file_error"
    )
    run_recipe("fileops_append_to_file", file_path=path, text="-n %s")
    assert (home / AWKWARD).read_text() == f"{AWKWARD}\n-n %s\n"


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


def test_a_wait_is_by_the_clock_however_slow_its_condition(jxa):
    source = (HELPERS / "core.js").read_text(
        encoding="utf-8"
    ) + "const main = () => waitFor(5, () => delay(3));"
    finished = jxa.run(source, "{}")
    assert (finished.output, finished.seconds) == ("false", 6.25)


def test_a_program_that_is_missing_is_an_error_and_not_an_answer(jxa):
    source = (HELPERS / "core.js").read_text(
        encoding="utf-8"
    ) + 'const main = () => tryShell("sh", "-c", "nil");'
    assert jxa.run(source, "{}").error["number"] == 127


@pytest.mark.parametrize(
    ("recipe_id", "app"), [("calendar_list_calendars", "Calendar"), ("contacts_list", "Contacts")]
)
def test_an_app_that_no_apple_event_launches_is_opened(run_recipe, recipe_id, app):
    assert run_recipe(recipe_id, {"closed": [app]}).keys() & {"calendars", "names"}
    assert run_recipe(recipe_id, {"closed": [app], "deaf": True})["refused"]["code"] == "app_not_running"


NEW_PAGES = "com.apple.Pages"
OLD_PAGES = "com.apple.iWork.Pages"


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({}, "New"),
        ({"closed": [NEW_PAGES]}, "Old"),
        ({"notInstalled": [NEW_PAGES]}, "Old"),
        ({"notInstalled": [OLD_PAGES]}, "New"),
        ({"contents": {NEW_PAGES: {"document": []}, OLD_PAGES: {"document": [{"name": "Old"}]}}}, "Old"),
    ],
)
def test_the_pages_that_is_in_use_is_the_one_asked(run_recipe, state, expected):
    contents = {NEW_PAGES: {"document": [{"name": "New"}]}, OLD_PAGES: {"document": [{"name": "Old"}]}}
    assert run_recipe("pages_get_text", {"contents": contents, **state})["name"] == expected


def test_a_document_that_opens_without_an_answer_is_not_taken_for_the_front_one(run_recipe, home):
    (home / "a.pages").touch()
    plan = {
        "opensSilently": True,
        "contents": {NEW_PAGES: {"document": [{"name": "Other", "bodyText": "Kept"}]}},
    }
    assert run_recipe("pages_append_text", plan, text="More", document_path="~/a.pages")["confirmed"]
    assert [each["bodyText"] for each in run_recipe.left("document")] == ["Kept", "Alpha\nMore"]


def rich_text(*runs, path=None):
    return {"contents": {"TextEdit": {"document": [{"path": path, "text": "".join(runs), "runs": runs}]}}}


@pytest.mark.parametrize(
    ("inputs", "runs"),
    [
        ({"text": "!"}, ["See the ", "link", " and the rest!"]),
        ({"text": "the new", "replace": "the"}, ["See the new ", "link", " and the new rest"]),
        ({"text": "", "replace": "link"}, ["See the  and the rest"]),
    ],
)
def test_an_edit_in_textedit_keeps_the_styles_and_links_of_the_rest(run_recipe, inputs, runs):
    assert run_recipe("textedit_edit_text", rich_text("See the ", "link", " and the rest"), **inputs)[
        "confirmed"
    ]
    assert [each["runs"] for each in run_recipe.left("document")] == [runs]


def test_text_in_two_styles_is_replaced_only_in_a_plain_file(run_recipe):
    def replace(path):
        return run_recipe("textedit_edit_text", rich_text("Hi ", "北京", path=path), text="a", replace="i 北")

    assert replace("/a.b/Letter.RTF")["refused"]["code"] == "unsupported"
    assert replace("/notes.md")["confirmed"]


@pytest.mark.parametrize("name", ["Electron", "code", "com.microsoft.VSCode", "cod"])
def test_a_running_app_goes_by_any_of_its_names(run_recipe, name):
    shown = {"backgroundOnly": False, "visible": True}
    processes = [
        {"name": "Finder", "displayedName": "Finder", "bundleIdentifier": "com.apple.finder", **shown},
        {"name": "Electron", "displayedName": "Code", "bundleIdentifier": "com.microsoft.VSCode", **shown},
    ]
    plan = {"contents": {"System Events": {"process": processes}}}
    assert run_recipe("system_hide_apps", plan, app=name)["hidden"] == ["Electron"]


@pytest.mark.parametrize(("shown", "typed"), [("Wi\u2011Fi", "Wi-Fi"), ("WLAN", "wifi"), ("WLAN", "wlan")])
def test_a_pane_is_found_in_any_language_and_spelling(run_recipe, shown, typed):
    panes = [
        {"name": "Ton", "id": "com.apple.Sound-Settings.extension"},
        {"name": shown, "id": "com.apple.wifi-settings-extension"},
    ]
    plan = {"contents": {"System Settings": {"pane": panes}}}
    assert run_recipe("system_open_settings", plan, pane=typed)["pane"] == shown


@pytest.mark.parametrize(("reported", "name"), [("Home", "Home"), ("<redacted>", None)])
def test_the_wifi_network_is_named_under_a_vpn_unless_macos_withholds_it(run_recipe, reported, name):
    outputs = {
        "route": "  interface: utun4\n",
        "networksetup": "Hardware Port: Wi-Fi\nDevice: en0\n",
        "ipconfig getsummary en0": f"  SSID : {reported}\n",
        "ipconfig": "",
    }
    status = run_recipe("system_get_network_status", {"outputs": outputs})
    assert (status["on_wifi"], status["wifi_network"], "note" in status) == (True, name, name is None)


def test_a_streamed_song_is_named_but_not_rated_or_added(run_recipe):
    plan = {"isStreaming": True, "samples": {"playerState": ["playing"]}, "nowPlaying": {"Title": "So What"}}
    assert run_recipe("music_get_current_track", plan)["now_playing"]["title"] == "So What"
    assert run_recipe("music_rate_song", plan, stars=5)["refused"]["code"] == "unsupported"
    assert run_recipe("music_add_to_playlist", plan, playlist="Jazz")["refused"]["code"] == "unsupported"
