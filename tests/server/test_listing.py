import json
from pathlib import Path

import pytest

from macwright.app import TOOLSETS
from macwright.core.result_schema import result_schema
from macwright.core.results import Envelope
from tests.result_types import declared_tools, field_lines
from tests.support import assert_matches_snapshot

SNAPSHOTS = Path(__file__).parents[1] / "snapshots"


@pytest.mark.parametrize("compat", [None, "apple-messages", "macos-automator", "wechat-mcp", "classic-mac"])
def test_the_tools_match_their_snapshot(connect, capable_fleet, compat):
    tools = connect(compat=compat, toolsets=TOOLSETS, fleet=capable_fleet).tools().values()
    lines = (tool.model_dump_json(by_alias=True, exclude_none=True) + "\n" for tool in tools)
    assert_matches_snapshot(SNAPSHOTS / f"{compat or 'tools'}.jsonl", "".join(lines))


def test_the_results_match_their_snapshot():
    lines = [
        f"{'compat ' if tool.compat else ''}{tool.name} {line}\n"
        for tool in declared_tools()
        for line in field_lines(result_schema(tool))
    ]
    assert_matches_snapshot(SNAPSHOTS / "results.txt", "".join(sorted(lines)))


def test_every_argument_and_result_field_has_a_description():
    for tool in declared_tools():
        if not tool.compat:
            for schema in (tool.arguments.schema(), *result_schema(tool)["$defs"].values()):
                bare = [name for name, field in schema["properties"].items() if not field.get("description")]
                assert bare == [], tool.name


def test_every_result_has_a_type_and_no_two_types_share_a_name():
    fields = {}
    for tool in declared_tools():
        definitions = result_schema(tool)["$defs"]
        assert definitions, f"{tool.name} must return a TypedDict"
        for name, definition in definitions.items():
            own = definition["properties"].keys() - Envelope.__annotations__.keys()
            assert fields.setdefault(name, own) == own, name


def test_the_default_list_on_a_mac_is_small(connect):
    tools = connect(toolsets="scripts, messages, mail, notes, calendar, desktop").tools().values()
    assert len(tools) <= 40
    assert sum(len(tool.model_dump_json(by_alias=True, exclude_none=True)) for tool in tools) <= 44_000


def test_schemas_are_flat_and_names_are_short(connect, capable_fleet):
    for name, tool in connect(toolsets=TOOLSETS, fleet=capable_fleet).tools().items():
        assert len(name) <= 40
        assert tool.description
        assert not any(word in json.dumps(tool.input_schema) for word in ("$ref", "anyOf", "oneOf", "allOf"))


def test_annotations_follow_the_effect(client):
    hints = {
        name: (tool.annotations.read_only_hint, tool.annotations.destructive_hint)
        for name, tool in client.tools().items()
    }
    assert (hints.pop("messages_send"), hints.pop("messages_compose")) == ((False, True), (False, False))
    assert set(hints.values()) == {(True, False)}


def test_read_only_hides_what_acts(client, connect):
    assert client.tools().keys() - connect(read_only=True).tools().keys() == {
        "messages_send",
        "messages_compose",
    }


def test_doctor_is_there_with_every_toolset_off(connect):
    client = connect(toolsets=[])
    assert list(client.tools()) == ["doctor"]
    assert {toolset["status"] for toolset in client.call("doctor")["toolsets"]} == {"off"}
