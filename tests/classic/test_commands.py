"""`macwright classic`."""

import json

from tests.cli.terminal import on_terminal


def test_from_an_empty_folder_to_a_simulated_mac_that_answers(run, home):
    folder = home / "Power Mac"
    assert "classic init" in run("classic", "status", status=1).stderr
    assert "`power-mac` is now in" in run("classic", "init", folder, "--arch", "PPC").stdout
    assert sorted(path.name for path in folder.iterdir()) == ["assets", "inbox", "outbox"]
    assert "power-mac  unknown" in run("classic", "status", status=1).stdout
    with on_terminal("classic", "simulate", folder, "--partial-writes", "--clock-skew", 3600) as mac:
        mac.expect("is answering")
        arguments = ("call", "classic_mac_set_clipboard", '{"text": "hi"}', "--toolsets", "classic")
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


def test_a_simulated_mac_does_not_answer_beside_another(run, share, quadra):
    assert "already answering" in run("classic", "simulate", share, status=1).stderr


def test_the_sample_fleet_is_alive(run):
    targets = json.loads(run("classic", "status", "--demo", "--json").stdout)["targets"]
    assert [(mac["state"], "capabilities" in mac) for mac in targets] == [("alive", False), ("alive", True)]
