"""The settings that keep data from an agent, and what `install` and `doctor` say is readable."""

import pytest

from macwright.appdata.hiding import Hidden
from macwright.core.settings import Settings
from tests.cli.in_process import invoke

DIARY = ["iCloud", "Café Diary", "2026"]


@pytest.mark.parametrize(
    "entry", ["icloud", "CAFE  diary", "iCloud/Café Diary/", "Cafe\u0301 Diary / 2026", "Shows : 2026"]
)
def test_an_entry_hides_all_that_is_inside_what_it_names(entry):
    assert Hidden(Settings(hide=[entry]), "shows").covers(DIARY)


@pytest.mark.parametrize("entry", ["Diary", "iCloud/2026", "other:iCloud", "2026/March", " "])
def test_an_entry_hides_nothing_else(entry):
    assert not Hidden(Settings(hide=[entry]), "shows").covers(DIARY)


def test_doctors_line_counts_what_is_hidden_and_names_none_of_it():
    [finding] = Hidden(Settings(hide="2026, Dairy"), "shows").findings([DIARY, DIARY[:2]])
    assert finding.detail == "1 of 2 folders are hidden, by 1 of the 2 entries in `hide`."


def test_a_disabled_toolset_stays_off_whatever_turns_it_on(connect):
    client = connect(toolsets="messages", disabled_toolsets="Messages")
    assert list(client.tools()) == ["doctor"]
    [report] = [each for each in client.call("doctor")["toolsets"] if each["name"] == "messages"]
    assert "disabled_toolsets" in report["findings"][0]["detail"]


def test_a_misspelt_disabled_toolset_is_an_error(monkeypatch):
    monkeypatch.setenv("MACWRIGHT_DISABLED_TOOLSETS", "mesages")
    assert "Did you mean `messages`?" in invoke("tools", status=1).output


def test_install_and_doctor_say_what_is_readable_and_how_to_turn_it_off(chats, monkeypatch):
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "messages")
    for command in (["install", "cursor"], ["doctor"]):
        output = " ".join(invoke(*command).output.lower().split())
        assert "all your messages" in output
        assert 'disabled_toolsets = ["messages"]' in output
