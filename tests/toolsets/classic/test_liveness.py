"""Heartbeats: as tools, as resources, and in the doctor's report."""

import itertools
import json
import os
import time

import pytest
from mcp import MCPError

from macwright.demo.classic.simulator import make_share
from tests.toolsets.classic.manual_share import answered

BEAT = b"BRIDGE 0.1\rUPTIME 5\rTICKS 900\rFRONTAPP Finder\rFREEMEM 212\rTS 19040101T000000\r---\r"


@pytest.mark.parametrize("skew", [3600, -3600, -3_800_000_000])
def test_a_beating_mac_is_alive_whatever_its_clock_says(client, switch_on, requests, skew):
    switch_on(clock_skew=skew)
    assert (client.call("classic_mac_heartbeat")["state"], requests) == ("alive", [])


def test_a_heartbeat_from_an_hour_ahead_that_does_not_change_is_stale(host, share):
    (share / "heartbeat").write_bytes(BEAT)
    os.utime(share / "heartbeat", (time.time() + 3600,) * 2)
    client = host(heartbeat_timeout=0.05)
    assert [client.call("classic_mac_heartbeat")["state"] for _ in range(2)] == ["stale"] * 2


def test_a_beat_between_two_checks_counts_even_for_another_server(host, share):
    (share / "heartbeat").write_bytes(BEAT)
    host(heartbeat_timeout=0.05).call("classic_mac_heartbeat")
    (share / "heartbeat").write_bytes(BEAT.replace(b"900", b"1020\rCAPS Modifiers, telepathy"))
    health = host(heartbeat_timeout=0.05).call("classic_mac_heartbeat")
    assert (health["state"], health["capabilities"]) == ("alive", ["modifiers", "telepathy"])


def test_a_mac_is_alive_however_short_the_wait_for_its_replies(host, switch_on):
    client = host(timeout=0.01)
    switch_on(poll_seconds=0.01, beat_seconds=0.3)
    assert client.call("classic_mac_heartbeat")["state"] == "alive"


def test_a_heartbeat_that_is_slow_to_write_and_tells_only_the_time_is_alive(client, share):
    (share / "heartbeat").touch()
    call = client.start("classic_mac_heartbeat", {})
    time.sleep(0.5)
    for second in itertools.takewhile(lambda _: not call.done(), itertools.count()):
        (share / "heartbeat").write_bytes(b"BRIDGE 0.1\rTS 19040101T%06d\r---\r" % second)
        time.sleep(0.02)
    assert call.result().structured_content["state"] == "alive"


def test_an_old_heartbeat_confirms_no_activation(host, share):
    (share / "heartbeat").write_bytes(BEAT)
    result = answered(host(heartbeat_timeout=0.05), share, "activate_app", "STATUS ok\r", name="Finder")
    assert result["outcome"] == "unconfirmed"


def test_without_a_heartbeat_nobody_is_advised_to_override_a_refusal(client):
    error = client.error("classic_mac_key_press", key="s", modifiers="cmd")
    assert (error["code"], "capabilities" in error["remedy"]) == ("offline", False)


def test_the_fleet_and_the_doctor_tell_each_macs_state(host, home, quadra):
    make_share(home / "New")
    client = host({"id": "new", "shared_folder": "New"}, {"id": "gone", "shared_folder": "Gone"}, arch="68K")
    first, *others = client.call("classic_mac_list_targets")["targets"]
    assert (first["state"], first["arch"], first["front_app"]) == ("alive", "68k", "SimpleText")
    assert [mac["state"] for mac in others] == ["unknown", "unreachable"]
    findings = client.call("doctor")["toolsets"][0]["findings"]
    assert [finding["status"] for finding in findings] == ["ok", "note", "problem"]


@pytest.mark.parametrize(("mode", "compat"), [("auto", None), ("legacy", "classic-mac")])
def test_each_heartbeat_is_a_resource(connect, fleet, share, mode, compat):
    client = connect(toolsets="classic", fleet=fleet(id="SE/30"), mode=mode, compat=compat)
    (resource,) = client.run(client.sdk.list_resources).resources
    assert (resource.uri, resource.mime_type) == ("classic-mac://SE%2F30/heartbeat", "application/json")

    def read(uri=resource.uri):
        return json.loads(client.run(client.sdk.read_resource, uri).contents[0].text)

    assert read() is None
    (share / "heartbeat").write_bytes(BEAT)
    os.utime(share / "heartbeat", (12.5, 12.5))
    assert read() == {
        "version": "0.1",
        "uptime": 5,
        "ticks": 900,
        "frontApp": "Finder",
        "freeMemKB": 212,
        "timestamp": "19040101T000000",
        "fileModTime": 12_500,
    }
    with pytest.raises(MCPError, match="no resource"):
        read("classic-mac://other/heartbeat")


def test_without_a_fleet_there_are_no_resources(connect):
    client = connect()
    assert client.run(client.sdk.list_resources).resources == []
