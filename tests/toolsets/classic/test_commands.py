"""`macwright classic`."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from macwright.core.errors import ToolError
from macwright.toolsets.classic.init_share import init_share
from tests.cli.terminal import on_terminal


def test_from_an_empty_folder_to_a_simulated_mac_that_answers(run, home, monkeypatch):
    monkeypatch.delenv("MACWRIGHT_TOOLSETS")
    folder = home / "Power Mac"
    assert "classic init" in run("classic", "status", status=1).stderr
    assert "`power-mac` is now in" in run("classic", "init", folder, "--arch", "PPC").stdout
    assert sorted(path.name for path in folder.glob("[!.]*")) == [
        "assets",
        "inbox",
        "macwright Agent",
        "outbox",
    ]
    assert "power-mac  unknown" in run("classic", "status", status=1).stdout
    with on_terminal("classic", "simulate", folder, "--partial-writes", "--clock-skew", 3600) as mac:
        mac.expect("is answering")
        arguments = ("call", "classic_mac_set_clipboard", '{"text": "hi"}')
        assert json.loads(run(*arguments).stdout)["outcome"] == "confirmed"
        mac.expect("set_clipboard TEXT='hi'")
        mac.type("\x03")
        assert mac.process.wait(20) == 0


def test_init_keeps_what_the_fleet_file_has(run, home):
    path, first = home / "fleet.json", {"id": "quadra", "shared_folder": "~/Quadra", "notes": "attic"}
    path.write_text(json.dumps({"Fleet": [first]}), encoding="utf-8-sig")
    assert "already in" in run("classic", "init", home / "Quadra", "--config", path).stdout
    assert "another `--id`" in run("classic", "init", home / "b/Quadra", "--config", path, status=1).stderr
    assert not (home / "b").exists()
    run("classic", "init", home / "G3", "--config", path)
    assert json.loads(path.read_text()) == {"Fleet": [first, {"id": "g3", "shared_folder": str(home / "G3")}]}


def test_macs_that_are_added_at_once_are_all_kept_and_so_is_a_link_to_the_fleet_file(home):
    link, real, names = home / "fleet.json", home / "dotfiles/fleet.json", [f"m{n:02d}" for n in range(16)]
    link.symlink_to(real)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: init_share(home / name, link, {}), names))
    assert sorted(entry["id"] for entry in json.loads(real.read_text())["fleet"]) == names
    assert (link.is_symlink(), list(real.parent.iterdir())) == (True, [real])


@pytest.mark.parametrize(
    ("folder", "details", "words"),
    [("Quadra", {"arch": "x86"}, "^`arch` is 'x86'"), ("---", {}, "Give an `--id`")],
)
def test_init_names_the_option_to_correct(home, folder, details, words):
    with pytest.raises(ToolError, match=words):
        init_share(home / folder, home / "fleet.json", details)
    assert list(home.iterdir()) == []


def test_init_fills_an_empty_fleet_file(home):
    (home / "fleet.json").touch()
    assert init_share(home / "Quadra", home / "fleet.json", {})["added"]


def test_init_explains_an_empty_argument_and_a_link_to_itself(run, home, monkeypatch):
    monkeypatch.chdir(home)
    (home / "loop").symlink_to("loop")
    assert "it is empty" in run("classic", "init", "", status=2).stderr
    assert "symbolic links" in run("classic", "init", "Quadra", "--config", "loop", status=1).stderr


def test_a_simulated_mac_does_not_answer_beside_another(run, share, quadra):
    assert "already answering" in run("classic", "simulate", share, status=1).stderr


def test_the_sample_fleet_is_alive(run):
    targets = json.loads(run("classic", "status", "--demo", "--json").stdout)["targets"]
    assert [(mac["state"], "capabilities" in mac) for mac in targets] == [("alive", False), ("alive", True)]
