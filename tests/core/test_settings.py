import codecs

import pytest

from macwright.app import settings_model
from macwright.core.errors import ToolError
from macwright.core.settings import read_settings

CONFIG = 'outward = "deny"\nrecipients = ["zoë@example.com"]\n'


@pytest.fixture
def load(home):
    def load(content=b"", environment=None, **flags):
        (home / "config.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_settings(settings_model(), flags, environment or {}, home / "config.toml")

    return load


def test_a_flag_beats_the_environment_which_beats_the_file(load):
    environment = {"MACWRIGHT_PORT": "2"}
    chosen = [
        load("port = 1", environment, port=3),
        load("port = 1", environment, port=None),
        load("port = 1"),
        load(),
    ]
    assert [settings.port for settings in chosen] == [3, 2, 1, 8765]


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + CONFIG.encode(),
        CONFIG.encode("utf-16"),
        CONFIG.replace("\n", "\r\n"),
        CONFIG.replace("\n", "\r"),
        'Outward = " DENY "\nRECIPIENTS = "zoë@example.com"',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, content):
    assert load(content) == load(CONFIG)


def test_lists_and_switches_in_the_environment(load):
    settings = load(
        environment={"MACWRIGHT_RECIPIENTS": "+1 415 555 0101, b@example.com", "MACWRIGHT_READ_ONLY": "Yes"}
    )
    assert (settings.recipients, settings.read_only) == (("+1 415 555 0101", "b@example.com"), True)


def test_paths_in_the_file_count_from_the_file(load, home):
    settings = load('messages_db = "copy/chat.db"\naddress_book = "~/cards"')
    assert (settings.messages_db, settings.address_book) == (home / "copy/chat.db", home / "cards")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('outwards = "deny"', "Did you mean `outward`?"),
        ('[policy]\noutward = "deny"', "unknown section"),
        ('outward = "never"', "'ask', 'allow' or 'deny'"),
        ('outward = "deny"\nOUTWARD = "allow"', "twice"),
        ("outward = “deny”", "straight quotes"),
        ("recipients = [14155550101]", "`recipients`"),
        ('host = "é"'.encode("latin-1"), "not UTF-8"),
        pytest.param("a = " + "[" * 10_000, "not valid TOML", id="deep"),
        pytest.param("#" * 1_000_001, "larger than 1 MB", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_its_name(load, content, words):
    with pytest.raises(ToolError, match=r"config\.toml") as raised:
        load(content)
    assert raised.value.code == "invalid_settings"
    assert words in str(raised.value)


def test_a_bad_variable_is_named(load):
    with pytest.raises(ToolError, match="MACWRIGHT_PORT"):
        load(environment={"MACWRIGHT_PORT": "eighty"})
