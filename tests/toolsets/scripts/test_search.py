import re

import pytest

from macwright.app import TOOLSETS
from macwright.toolsets.scripts.search.documents import tool_documents
from macwright.toolsets.scripts.search.tokenizer import phrasings
from tests.toolsets.scripts.conftest import RECIPES, tip


def search(client, request="", **more):
    return [
        recipe["id"] for recipe in client.call("get_scripting_tips", search_term=request, **more)["recipes"]
    ]


@pytest.mark.parametrize(
    ("request_", "first"),
    [
        ("Is the sound muted at the moment?", "system_get_volume"),
        ("Could you mute the sound?", "system_mute_sound"),
        ("email ann@example.com the minutes", "mail_send_email_direct"),
        ("what's in ~/Desktop/plan.txt", "fileops_read_text_file"),
        ("book the vet for Tuesday at 9:15", "calendar_create_event"),
    ],
)
def test_everyday_wording(client, request_, first):
    """Examples only. The measure is benchmarks/recipes.py."""
    assert search(client, request_)[0] == first


def test_the_extra_phrasings_belong_to_recipes():
    assert phrasings().keys() <= RECIPES.keys()


def test_every_recipe_is_first_for_its_id_and_near_it_for_its_title(client):
    for recipe in RECIPES.values():
        assert search(client, recipe.id)[0] == recipe.id
        assert recipe.id in search(client, recipe.title)[:2]


@pytest.mark.parametrize(
    ("request_", "first"),
    [
        ("emtpy the trsh", "finder_empty_trash"),
        ("DARKMODE", "systemsettings_toggle_dark_mode_ui"),
        ("afplay", "system_play_sound"),
    ],
)
def test_typos_joined_words_and_script_text(client, request_, first):
    assert search(client, request_)[0] == first


def test_a_local_tip_ranks_among_the_bundled_ones(write_local, client):
    write_local("mine/a.md", tip("1", title="Pause Spotify playback", keywords="[spotify, pause]"))
    assert search(client, "pause spotify")[0] == "mine_a"


def test_the_text_shows_each_id_in_backticks_best_first_and_scripts_come_on_request(client):
    result = client.raw("get_scripting_tips", search_term="new calendar event")
    (block,) = result.content
    assert re.findall(r"(?m)^\d+\. `(\w+)`", block.text) == [
        recipe["id"] for recipe in result.structured_content["recipes"]
    ]
    assert ("start_date: date" in block.text, "function" in block.text) == (True, False)
    whole = (
        client.raw("get_scripting_tips", search_term="new calendar event", include_scripts=True)
        .content[0]
        .text
    )
    assert ("function run(argv)" in whole, len(whole) < 40_000) == (True, True)


@pytest.mark.parametrize("category", ["safari", "Safari", "07_browsers", "07_browsers/safari", "browsers"])
def test_a_category_goes_by_any_of_its_names(client, category):
    listed = search(client, category=category, limit=100)
    assert {"safari_get_active_tab_url", "browser_list_tabs"} <= set(listed)
    assert "mail_search" not in listed + search(client, "search", category=category)


def test_an_unknown_category_id_or_word_is_explained(client):
    assert "Did you mean `safari`?" in client.error("get_scripting_tips", category="safary")["remedy"]
    assert "`system_set_volume`" in client.error("get_scripting_tips", kb_script_id="set_volume")["remedy"]
    for request in ("qqxzzv", "the", "(*[", "北京"):
        assert "No recipe matches" in client.call("get_scripting_tips", search_term=request)["note"]


@pytest.mark.parametrize(
    ("request_", "first"),
    [
        ("remind me to buy milk", "reminders_create"),
        ("Please remind me at 5 to empty the trash", "reminders_create"),
        ("set a reminder to text Bob", "reminders_create"),
        ("make a note that the wifi password is tulip", "notes_create"),
        ("google how to zip a folder", "browser_search_web"),
        ("search my notes for a pancake recipe", "notes_search"),
        ('copy "turn off wifi" to the clipboard', "system_clipboard_set_text"),
        ("show a notification saying the timer is up", "system_show_notification"),
        ("mark buy milk as done", "reminders_complete"),
        ("text to speech", "system_speak_text"),
        ('"empty the trash"', "finder_empty_trash"),
        ("battery", "system_get_battery"),
    ],
)
def test_what_a_request_dictates_does_not_choose_the_recipe(client, request_, first):
    tips = client.call("get_scripting_tips", search_term=request_)
    assert tips["recipes"][0]["id"] == first
    assert not {"tool", "no_good_match"} & tips.keys()


@pytest.mark.parametrize(
    ("request_", "tool"),
    [
        ("text mom I'm late", "messages_send"),
        ("text Jim to turn the volume down", "messages_send"),
        ("catch me up on the football group chat", "messages_read_chat"),
        ("what did Li say on WeChat", "wechat_read_chat"),
        ("run a shortcut", "run_shortcut"),
        ("run the Empty Trash shortcut", "run_shortcut"),
        ("which pages did I visit yesterday", "history_search"),
        ("enter this path in the app's save dialog", "desktop_choose_file"),
    ],
)
def test_a_tool_that_does_the_job_comes_first(connect, request_, tool):
    result = connect(toolsets="scripts,messages,history,wechat,desktop").raw(
        "get_scripting_tips", search_term=request_
    )
    assert result.structured_content["tool"]["name"] == tool
    assert result.content[0].text.startswith(f"The tool `{tool}` fits best.")


@pytest.mark.parametrize(
    "settings",
    [
        {"toolsets": "scripts"},
        {"toolsets": "scripts,messages", "disabled_toolsets": "messages"},
        {"toolsets": "scripts,messages", "read_only": True},
    ],
)
def test_a_tool_that_is_off_is_not_pointed_to(connect, settings):
    result = connect(**settings).raw("get_scripting_tips", search_term="text mom I'm late")
    assert result.structured_content["no_good_match"]
    assert "messages_send" not in result.content[0].text


def test_each_job_names_a_real_tool(connect):
    listed = connect(toolsets=",".join(TOOLSETS)).tools()
    assert {job.name for job in tool_documents()} <= listed.keys()


@pytest.mark.parametrize(
    "request_",
    ["directions to the airport", "turn the living room lights off", "mow the lawn", "file my taxes"],
)
def test_it_says_when_nothing_fits_well(client, request_):
    result = client.raw("get_scripting_tips", search_term=request_)
    assert result.structured_content["no_good_match"]
    assert result.content[0].text.startswith(("Nothing fits well.", "No recipe matches."))


def test_a_local_tip_fits_a_request_that_no_bundled_recipe_does(write_local, client):
    write_local("mine/a.md", tip("1", title="Get the weather forecast"))
    tips = client.call("get_scripting_tips", search_term="what's the weather forecast")
    assert tips["recipes"][0]["id"] == "mine_a"
    assert "no_good_match" not in tips


def test_an_id_or_a_category_is_answered_with_recipes(client):
    for arguments in ({"search_term": "run a shortcut", "category": "system"}, {"category": "mail"}):
        assert "tool" not in client.call("get_scripting_tips", **arguments)
    for recipe_id in RECIPES:
        assert not {"tool", "no_good_match"} & client.call("get_scripting_tips", search_term=recipe_id).keys()
