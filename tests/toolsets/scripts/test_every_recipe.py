"""Every JXA recipe, through every branch, against the real dictionaries."""

import json
import operator
import re
from pathlib import Path

import pytest

from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.catalogue import BUNDLED, Catalogue
from macwright.toolsets.scripts.recipes.jxa_bundle import HELPERS
from tests.toolsets.scripts.conftest import RECIPES
from tests.toolsets.scripts.jxa.explorer import Cost, explore
from tests.toolsets.scripts.jxa.host import instrumented

JXA = [recipe for recipe in RECIPES.values() if recipe.language == "javascript" and recipe.script]
# The most that a run may ask, where a container has up to three of each thing. Few elements are read one by
# one, so a large account adds only to the rows that a recipe returns.
USUAL_BOUND = Cost(events=32, scans=1, columns=12)
BOUNDS = {
    **dict.fromkeys(
        (f"calendar_{name}" for name in ("find_free_time", "get_next_event", "list_events", "search_events")),
        Cost(events=35, scans=0, columns=32),  # Ten columns a calendar.
    ),
    "chrome_list_bookmarks": Cost(events=250, scans=0, columns=200),  # Four events a folder, four deep.
    "contacts_find": Cost(events=40, scans=0, columns=22),
    "contacts_identify": Cost(events=40, scans=0, columns=20),
    "music_play_song": USUAL_BOUND._replace(scans=2),
    "reminders_list": USUAL_BOUND._replace(scans=3),  # One a list.
    "system_close_window": USUAL_BOUND._replace(scans=2),
    "system_hide_apps": USUAL_BOUND._replace(scans=2),
}


@pytest.fixture(scope="module")
def explored(tmp_path_factory):
    home = tmp_path_factory.mktemp("home").resolve()
    found = {}

    def explored(recipe):
        if recipe.id not in found:
            found[recipe.id] = explore(recipe, home)
        return found[recipe.id]

    return explored


@pytest.mark.explores_recipes
@pytest.mark.parametrize("recipe", JXA, ids=lambda recipe: recipe.id)
def test_it_keeps_to_the_dictionaries_and_to_its_declarations(recipe, explored):
    assert explored(recipe).problems == set()


@pytest.mark.explores_recipes
def test_no_recipe_asks_more_of_the_apps_than_its_bound(explored):
    """With `-s`, it prints the most that each asked."""
    too_costly = {}
    for recipe in JXA:
        most = explored(recipe).most
        print(f"{recipe.id:40} {most}")  # noqa: T201
        if any(map(operator.gt, most, BOUNDS.get(recipe.id, USUAL_BOUND))):
            too_costly[recipe.id] = most
    assert too_costly == {}


@pytest.mark.explores_recipes
def test_together_the_recipes_take_every_branch_of_the_helpers(explored, jxa, request):
    helpers = "\n".join(path.read_text(encoding="utf-8") for path in HELPERS.glob("*.js"))
    odd_answers = """function main() {
        runningApp = () => ({ windows: { id: () => [1], tabs: { name: () => [null], url: () => [null] } } });
        const tabs = allTabs({ title: "name" });
        return columns({ id: () => [1, 2], name: () => tabs }, { id: "id", name: "name" });
    }"""
    odd = jxa.run(helpers + odd_answers, "{}")
    assert odd.error["message"] == "The list changed while it was read."
    growing_calendar = """function main() {
        const [one, two] = [() => [1], () => [1, 1]];
        const times = { startDate: one, endDate: one, recurrence: () => [null] };
        return storedEvents({ events: new Proxy(times, { get: (_, name) => times[name] ?? two }) }, 0, 2);
    }"""
    grown = jxa.run(helpers + growing_calendar, "{}")
    assert grown.error["message"] == "The calendar changed while it was read."
    reached = {*odd.reached, *grown.reached}.union(*(explored(recipe).reached for recipe in JXA))
    request.getfixturevalue("full_disk")
    (jxa.home / "file").write_text("old")
    (jxa.home / "link").symlink_to("file")
    for helper in ("appendToFile", "writeInPieces"):
        long_write = f'function main({{ path }}) {{ {helper}(path, "text ".repeat(1000)); }}'
        reached.update(jxa.run(helpers + long_write, json.dumps({"path": str(jxa.home / "link")})).reached)
    # Repeat rules are too many to reach by chance, and have a test of their own against dateutil.
    paths = [path for path in HELPERS.glob("*.js") if path.name != "recurrence.js"]
    branches = [instrumented(path.read_text(encoding="utf-8")).branches for path in paths]
    assert {name: source for each in branches for name, source in each.items() if name not in reached} == {}


def test_the_library_loads_whole():
    assert Catalogue().load(BUNDLED).problems == []
    assert sum(recipe.folders[0] != "guides" for recipe in JXA) >= 120
    assert len({recipe.title for recipe in RECIPES.values()}) == len(RECIPES)


def test_whatever_runs_the_callers_own_code_or_keys_is_free_form():
    for recipe in JXA:
        if {"command", "javascript_code", "key", "menu_path"} & {each.name for each in recipe.parameters}:
            assert recipe.is_free_form, recipe.id


def test_an_outward_recipe_names_every_address_that_it_reaches():
    for recipe in (recipe for recipe in JXA if recipe.effect is Effect.OUTWARD):
        addresses = {each.name for each in recipe.parameters if each.type == "email"} - {"sender"}
        assert set(recipe.recipients) == addresses


def test_every_path_that_a_recipe_takes_is_classified():
    for recipe in RECIPES.values():
        declared = {operand for rule in recipe.path_access for operand in rule.operands}
        paths = {each.name for each in recipe.parameters or () if each.type in ("path", "file name")}
        assert paths <= declared, f"Add {paths - declared} to the `path_access` of {recipe.id}."


def test_no_recipe_takes_a_path_as_plain_text():
    for recipe in (recipe for recipe in JXA if not recipe.is_free_form):
        for parameter in recipe.parameters:
            if re.search(r"(^|_)(paths?|files?|directory|attachments)$", parameter.name):
                assert parameter.type in ("path", "file name"), recipe.id


def test_a_recipe_that_only_reads_changes_no_path():
    for recipe in (recipe for recipe in RECIPES.values() if recipe.effect is Effect.READ):
        assert {rule.access for rule in recipe.path_access} <= {"list", "search", "read"}, recipe.id


def test_the_security_page_names_each_recipe_that_can_reach_the_network_or_a_printer():
    page = (Path(__file__).parents[3] / "docs/security.md").read_text(encoding="utf-8")
    section = page.partition("## What can still leave")[2].partition("\n## ")[0]
    reaches_out = re.compile(r'openTab\(|hell\(\s*"(curl|dig|lp|nc|ping|scp|ssh)"|-setairportnetwork')
    reaching = {
        recipe.id
        for recipe in JXA
        if reaches_out.search(recipe.script) or any(each.type == "url" for each in recipe.parameters)
    }
    assert "browser_search_web" in reaching
    unnamed = {each for each in reaching if not RECIPES[each].is_free_form and f"`{each}`" not in section}
    assert unnamed == set()
