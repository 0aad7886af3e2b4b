import re

import pytest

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
