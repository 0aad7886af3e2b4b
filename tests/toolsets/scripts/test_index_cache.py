"""The saved index of recipes, which spares each `macwright call` from building it."""

import json

import pytest

from tests.cli.in_process import invoke
from tests.toolsets.scripts.conftest import tip


@pytest.fixture
def saved(folders):
    return folders.cache / "recipes.index"


def search(words):
    printed = invoke("call", "get_scripting_tips", json.dumps({"search_term": words})).stdout
    return [recipe["id"] for recipe in json.loads(printed)["recipes"]]


def test_the_saved_index_is_used_until_a_recipe_changes(write_local, saved):
    write_local("mine/pet.md", tip("1", keywords="axolotl"))
    first = search("is the volumme muted")
    inode = saved.stat().st_ino
    assert len(first) > 1
    assert search("is the volumme muted") == first
    assert search("axolotl") == ["mine_pet"]
    assert saved.stat().st_ino == inode
    write_local("mine/pet.md", tip("1", keywords="wombat"))
    assert (search("axolotl"), search("wombat")) == ([], ["mine_pet"])


def test_an_index_that_is_damaged_or_cannot_be_saved_changes_no_answer(saved):
    first = search("volume")
    saved.write_bytes(saved.read_bytes().replace(b'"volum"', b'"vellum"'))
    assert search("volume") == first
    saved.unlink()
    saved.mkdir()
    assert search("volume") == first
