"""The wire format, against recorded commands and against the simulated Mac's own reader and writer."""

import json
import re
import unicodedata
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from macwright.core.errors import ToolError
from macwright.demo.classic import wire
from macwright.demo.classic.commands import CAPABILITIES, Commands
from macwright.demo.classic.machine import File, Window, sample_machine
from macwright.toolsets.classic.agent68k.install import application
from macwright.toolsets.classic.protocol.commands import action
from macwright.toolsets.classic.protocol.heartbeat import Capability, parse_heartbeat
from macwright.toolsets.classic.protocol.messages import parse_message, parse_reply
from tests.support import outside_data

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
MAC_ROMAN = bytes(range(1, 256)).decode("mac_roman")
AWKWARD = ["\r", "\n", "\r\n", "---", "+", "|", " ", "STATUS ok", "LENGTH 3", "CMD ping", "TEXT", "\r---\r"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(MAC_ROMAN, max_size=4), max_size=12).map("".join)
names = texts.map(lambda text: text[:31]).filter(bool)


def reply(machine, command, **fields):
    body = Commands(machine, Path("unused"), quirks=True).run(wire.Request({"CMD": command, **fields}, b""))
    return wire.message(f"SEQ 7\r{body}", NOON)


def vectors(*, sound):
    recorded = json.loads(outside_data("classic/wire_vectors.json").read_text(encoding="utf-8"))
    return [vector for vector in recorded if ("defect" not in vector) == sound]


def without_number_and_time(command):
    return re.sub(rb"\rSEQ \d{5}\r(CMD \w+)\rTS \d{8}T\d{6}\r", rb"\r\1\r", command)


@pytest.mark.parametrize("compat", [None, "classic-mac"])
def test_each_tool_sends_the_recorded_bytes(connect, fleet, switch_on, requests, compat):
    switch_on(quirks=False)
    client = connect(toolsets="classic", compat=compat, fleet=fleet())
    for vector in vectors(sound=True):
        requests.clear()
        client.raw(vector["tool"], **vector["arguments"])
        expected = [vector["command_latin1"].encode("latin-1")] if vector["command_latin1"] else []
        sent = [request.raw for request in requests[:1]]
        assert list(map(without_number_and_time, sent)) == list(map(without_number_and_time, expected))


def test_no_recorded_defect_reaches_the_wire(client, quadra, requests):
    outcomes = []
    for vector in vectors(sound=False):
        requests.clear()
        result = client.raw(vector["tool"], **vector["arguments"]).structured_content
        outcomes.append(requests[0].get("TEXT") if requests else result["code"])
    refused = "invalid_argument"
    assert outcomes == [refused, "café", "a\rb", "a\rb", "a\r---\rb", *[refused] * 4]


@given(texts, st.sampled_from(["NFC", "NFD"]), st.integers(1, 99_999))
def test_any_text_arrives_as_text_and_nothing_else(text, form, sequence):
    command = action("set_clipboard", text=unicodedata.normalize(form, text))
    fields = wire.read_request(command.encode(sequence, NOON), exact=True).fields
    assert fields == {
        "BRIDGE": "0.1",
        "SEQ": f"{sequence:05d}",
        "CMD": "set_clipboard",
        "TS": "20260301T120000",
        "TEXT": text.replace("\r\n", "\r").replace("\n", "\r"),
    }


@given(texts | st.text(max_size=5) | st.integers(250, 260).map("x".__mul__))
def test_a_value_arrives_whole_or_is_refused(path):
    composed = unicodedata.normalize("NFC", path)
    if set(composed) <= set(MAC_ROMAN) - {"\r", "\n"} and len(composed) <= 255:
        request = wire.read_request(action("launch_app", path=path).encode(1, NOON), exact=False)
        assert (request.name, request.get("PATH"), len(request.fields)) == ("launch_app", composed, 5)
    else:
        with pytest.raises(ToolError):
            action("launch_app", path=path)


@given(texts, st.sampled_from([0, 990, 1005, 1017, 1018, 40_000]))
def test_any_clipboard_is_read_back_up_to_the_cut(text, padding):
    machine = sample_machine()
    machine.clipboard = "x" * padding + text
    parsed = parse_reply(reply(machine, "get_clipboard"), 7)
    assert parsed.values["TEXT"] == machine.clipboard[:1018]
    assert (parsed.number("LENGTH") or 0) == min(len(machine.clipboard), 32_512)


@given(st.lists(names, max_size=4, unique=True), st.sampled_from(["TEXT", "MPS ", "ab", ""]))
def test_any_name_is_read_back(given_names, code):
    machine = sample_machine()
    machine.volumes[0].root = {name: File(code, code, 5) for name in given_names}
    machine.agent.windows = [Window(name) for name in given_names]
    files = parse_reply(reply(machine, "list_folder", PATH="Macintosh HD:"), 7).rows.get("FILEENTRY", [])
    assert [(row["name"], row["type"], row["creator"]) for row in files] == [
        (n, code, code) for n in given_names
    ]
    windows = parse_reply(reply(machine, "list_windows"), 7).rows.get("WINDOW", [])
    assert [row["title"] for row in windows] == given_names
    machine.agent.menus = {name: [] for name in given_names}
    menus = parse_reply(reply(machine, "list_menus"), 7).rows.get("MENUBAR", [])
    assert [row["title"] for row in menus] == given_names
    front = parse_reply(reply(machine, "get_front_window"), 7)
    assert front.values.get("TITLE") == next(iter(given_names), None)


@pytest.mark.parametrize("command", ["ping", "get_clipboard", "list_folder", "nonsense"])
def test_no_part_of_a_reply_passes_for_the_whole(command):
    whole = reply(sample_machine(), command, PATH="Macintosh HD:Documents")
    assert [end for end in range(len(whole) + 1) if parse_reply(whole[:end], 7)] == [
        len(whole) - 1,
        len(whole),
    ]
    assert parse_reply(whole, 8) is None


@pytest.mark.parametrize("ending", ["\r", "\n", "\r\n"])
def test_the_order_and_continuations_of_the_specification_are_read_too(ending):
    lines = ["BRIDGE 0.1", "SEQ 00007", "STATUS ok", "NEW key", "RESULT text", "TEXT a", "+---", "++b", "---"]
    parsed = parse_reply(ending.join([*lines, "old bytes", "STATUS error", "---", ""]).encode(), 7)
    assert (parsed.values["STATUS"], parsed.values["TEXT"]) == ("ok", "a\r---\r+b")


@given(
    st.lists(st.sampled_from([*AWKWARD, "RESULT text\r", "WINDOW ", "TITLE ", "1", "²"])),
    st.binary(max_size=9),
)
def test_no_bytes_crash_the_readers(parts, noise):
    content = "".join(parts).encode() + noise
    assert (parse_heartbeat(content, 0) is None) == (parse_message(content) is None)
    assert b"---" in content or parse_message(content) is None


def test_only_ascii_letters_have_a_case_in_a_key():
    message = parse_message("tıcks 1\rticks 2\r---\r".encode("mac_roman"))
    assert message.number("TICKS") == 2


def test_the_host_and_the_two_capable_agents_name_the_same_capabilities():
    ours = re.search(rb"CAPS ([\w,]+)", application().resources)[1].decode()
    assert {*CAPABILITIES.split(","), *ours.split(",")} == set(Capability)
