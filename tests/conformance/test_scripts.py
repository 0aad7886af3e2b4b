"""The tasks that only a Mac has: Finder's recipes, and compiling every script."""

import unicodedata
from contextlib import ExitStack, closing

from macwright.app import App, settings_model
from macwright.core.folders import Folders
from macwright.environment import Environment
from macwright.selftest import scripts_checks
from macwright.selftest.checks import Session
from tests.toolsets.desktop.conftest import appears

AWKWARD_NAME = 'Zoë\'s "$HOME" 北京'


def run_recipe(client, recipe_id, **inputs):
    return client.call("execute_script", kb_script_id=recipe_id, input_data=inputs)


def composed(path):
    return unicodedata.normalize("NFC", path)


def test_a_folder_is_made_shown_and_trashed_by_finders_recipes(mac_desktop, tmp_path):
    client = mac_desktop.client
    parent = tmp_path.resolve() / "macwright test"
    parent.mkdir()
    folder = parent / AWKWARD_NAME

    made = run_recipe(
        client, "finder_create_folder_at_path", folder_name=folder.name, parent_path=str(parent)
    )
    assert made["outcome"] == "confirmed"
    assert folder.is_dir()

    revealed = run_recipe(client, "finder_reveal", path=str(folder))
    mac_desktop.save_window("com.apple.finder", "Finder")
    assert revealed["outcome"] == "confirmed"
    (selected,) = run_recipe(client, "finder_get_selection")["result"]["paths"]
    assert composed(selected) == str(folder)
    assert run_recipe(client, "finder_get_current_folder")["result"]["path"] == str(parent)

    window = {"app": "com.apple.finder", "window": parent.name}
    appears(client, "北京", **window)
    assert client.call("desktop_window", action="close", **window)["outcome"] == "confirmed"

    assert run_recipe(client, "finder_move_to_trash", paths=[str(folder)])["outcome"] == "confirmed"
    assert list(parent.glob("[!.]*")) == []


def test_every_script_compiles(mac_desktop, home):
    folders = Folders.under(home / "macwright")
    app = App(Environment(settings_model()(toolsets="scripts"), folders, mac_desktop.programs, home))
    with closing(app.registry), ExitStack() as cleanup:
        checks = {check.name: check for check in scripts_checks.checks(Session(app, app, folders, cleanup))}
        checks["The scripts that send and ask compile"].run()
        count, *_ = checks["Every recipe compiles"].run().split()
    assert int(count) > 200
