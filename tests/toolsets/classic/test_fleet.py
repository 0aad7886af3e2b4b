"""fleet.json as people save it, and choosing a target from it."""

import json

import pytest
from mcp import MCPError

from macwright.demo.classic.simulator import make_share

CLEAN = (
    '{\n"fleet": [\n{"id": "quadra", "shared_folder": "Quadra", "os_version": "8.1", "arch": "68k"}\n]\n}\n'
)
QUADRA = {"id": "quadra", "shared_folder": "Quadra"}


@pytest.fixture
def saved(connect, home):
    def saved(content):
        (home / "fleet.json").write_bytes(
            content if isinstance(content, bytes) else json.dumps(content).encode()
        )
        return connect(toolsets="classic", fleet=home / "fleet.json")

    return saved


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        CLEAN.replace("fleet", "Fleet")
        .replace("shared_folder", "sharedFolder")
        .replace("68k", " 68K")
        .encode(),
        CLEAN.replace('"Quadra"', '"~/Quadra/ "').replace('"8.1"', "8.1").encode(),
        CLEAN.replace(
            '"arch"',
            '"auto_start": true, "notes": "x", "version": 2, "uid": 7, "alias": "", "timeout": "20", "ARCH"',
        ).encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, quadra, content):
    (mac,) = saved(content).call("classic_mac_list_targets")["targets"]
    assert (mac["id"], mac["os_version"], mac["arch"], mac["state"]) == ("quadra", "8.1", "68k", "alive")


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ({"id": "g3"}, "entry 2 (`g3`): `shared_folder` is required"),
        ({"shared_folder": "G3"}, "entry 2: `id` is required"),
        ({"id": "g3", "shared_folder": "G3\0"}, "control character"),
        ("g3", "entry 2: it is not an object"),
        ({"id": "QUADRA", "shared_folder": "G3"}, "same `id` as entry 1"),
        ({"id": "g3", "shared_folder": "./Quadra/"}, "same `shared_folder` as entry 1"),
        ({"id": "g3", "shared_folder": "G3", "timout": 3}, "Did you mean `timeout`"),
        ({"id": "g3", "shared_folder": "G3", "timeout": 0}, "(`g3`): `timeout` is 0"),
        ({"id": "g3", "shared_folder": "G3", "capabilities": ["keys"]}, "'modifiers'"),
        ({"id": "g3", "shared_folder": "~nobody-at-all/G3"}, "unknown user"),
    ],
)
def test_a_bad_entry_is_named(saved, second, words):
    error = saved({"fleet": [QUADRA, second]}).error("classic_mac_ping", target="quadra")
    assert (error["code"], words in error["cause"]) == ("invalid_settings", True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace("}\n]", "},\n]").encode(), "not valid JSON"),
        (CLEAN.replace('"arch"', '"ID": "x", "arch"').encode(), "twice"),
        (b"[" * 100_000, "not valid JSON"),
        (b" " * 1_000_001, "1 MB"),
        (b"\x8e", "UTF-8"),
        (b"\n", "is empty"),
        ([QUADRA], "not a JSON object"),
        ({"macs": []}, "no `fleet` list"),
        ({"fleet": []}, "0 Macs"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_an_error_and_not_an_empty_fleet(saved, content, words):
    client = saved(content)
    assert words in client.error("classic_mac_list_targets")["cause"]
    with pytest.raises(MCPError, match=words):
        client.run(client.sdk.list_resources)


def test_a_fixed_file_needs_no_restart(saved, home, quadra):
    client = saved(b"{")
    client.error("classic_mac_ping")
    (home / "fleet.json").write_text(CLEAN)
    assert client.call("classic_mac_ping")


def test_a_target_is_an_exact_id_then_an_alias_then_an_id_in_any_case(host, home, quadra, switch_on):
    switch_on(make_share(home / "G3")).machine.os_version = "9.2.2"
    client = host({"id": "g3", "alias": "QUADRA", "shared_folder": "G3"})
    versions = [
        client.call("classic_mac_get_about", target=target)["os_version"]
        for target in ("quadra", "Quadra", "G3", "old\xa0mac")
    ]
    assert versions == ["7.6.1", "9.2.2", "9.2.2", "7.6.1"]
    assert "quadra, g3" in client.error("classic_mac_ping")["remedy"]
