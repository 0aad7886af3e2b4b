"""The `doctor` tool, and the command that prints its report."""

import json
from contextlib import closing

import pytest

from macwright.app import App, open_app, settings_model
from macwright.environment import Environment
from macwright.macos import permission_checks, permissions
from tests.cli.in_process import invoke
from tests.support import without_privilege


def doctor_report(environment):
    app = App(environment)
    with closing(app.registry):
        return app.run("doctor", {}).data


def test_doctor_gives_the_state_of_each_permission_and_runs_nothing(folders, mac, home):
    granted = {permissions.FULL_DISK_ACCESS: True, permissions.ACCESSIBILITY: False}
    settings = settings_model()(toolsets="messages, scripts")
    report = doctor_report(Environment(settings, folders, mac, home, is_granted=granted.get))
    listed = {each["name"]: each for each in report["permissions"]}
    assert [each["status"] for each in listed.values()] == ["granted", "missing", "unknown", "unknown"]
    assert mac.runs == []
    assert 'request="accessibility"' in listed["Accessibility"]["remedy"]


def test_doctor_reads_contacts_only_where_macos_would_not_ask(folders, mac, home):
    def names_finding(has_access):
        settings = settings_model()(toolsets="messages", messages_db=mac.chats.path)
        environment = Environment(settings, folders, mac, home, is_granted=lambda _permission: has_access)
        findings = doctor_report(environment)["toolsets"][0]["findings"]
        return next(finding for finding in findings if finding["subject"] == "names")

    assert names_finding(has_access=False)["key"] == "contacts_not_checked"
    assert names_finding(has_access=True)["key"] == "no_contacts"


def test_the_demo_measures_no_real_permission():
    with open_app({}, demo=True) as app:
        assert app.environment.is_granted is not permission_checks.is_granted


def test_a_settings_pane_opens_on_request(mac, monkeypatch):
    monkeypatch.setattr("macwright.app.SystemProcessRunner", lambda _osascript: mac)
    invoke("doctor", "--open", "screen-recording")
    assert mac.runs == [
        ["open", "x-apple.systempreferences:com.apple.preference.security?Privacy_ScreenCapture"]
    ]


def test_doctor_fails_when_a_toolset_is_not_ready(home):
    assert "messages: ready" in invoke("doctor", "--demo").stdout
    assert "messages: not ready" in invoke("doctor", "--db", home / "absent", status=1).stdout


@pytest.mark.parametrize("locked", [".", "journal.jsonl"])
def test_a_read_only_state_folder_is_a_problem(run, chats, folders, monkeypatch, locked):
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "messages")
    folders.state.mkdir(parents=True)
    (folders.state / "journal.jsonl").touch()
    (folders.state / locked).chmod(0o500)
    report = json.loads(run("doctor", "--json", status=1, prefix=without_privilege()).stdout)
    assert [folder.get("key") for folder in report["folders"]] == ["state_unwritable", None]


def test_a_state_folder_that_takes_no_more_bytes_is_a_problem(run, chats, monkeypatch):
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "messages")
    assert "cannot be written" not in invoke("doctor").stdout
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Or the limit leaves half of a .pyc for later tests.
    ended = run("doctor", status=1, prefix=["sh", "-c", 'ulimit -f 1; exec "$@"', "sh"])
    assert "cannot be journalled" in " ".join(ended.stdout.split())
