"""Published schemas keep to what every client takes."""

import pytest

from macwright.app import TOOLSETS

ALLOWED = {
    "string": {"enum", "format"},
    "integer": {"minimum", "maximum"},
    "number": {"minimum", "maximum"},
    "boolean": set(),
    "array": {"items", "minItems", "maxItems"},
    "object": {"properties", "required"},
}


def assert_is_plain(schema, where):
    assert schema.get("type") in list(ALLOWED), where
    assert schema.keys() <= {"type", "description", "default"} | ALLOWED[schema["type"]], where
    assert schema.get("format", "date-time") == "date-time", where
    assert schema.get("maximum", 0) < 2**31, where
    # llama.cpp writes a rule for each repetition, and refuses a grammar with 2,000.
    assert max(schema.get("minItems", 0), schema.get("maxItems", 0)) <= 100, where
    assert set(schema.get("required", ())) <= schema.get("properties", {}).keys(), where
    if schema["type"] == "array":
        assert_is_plain(schema["items"], where)
    for name, field in schema.get("properties", {}).items():
        assert_is_plain(field, f"{where}.{name}")


@pytest.mark.parametrize("compat", [None, "apple-messages", "macos-automator", "wechat-mcp", "classic-mac"])
def test_every_listed_schema_is_plain(connect, capable_fleet, compat):
    tools = connect(compat=compat, toolsets=TOOLSETS, fleet=capable_fleet).tools()
    assert tools
    for name, tool in tools.items():
        assert tool.output_schema is None
        assert "properties" in tool.input_schema
        assert_is_plain(tool.input_schema, name)


def test_every_tool_with_after_and_before_takes_during(connect, capable_fleet):
    for name, tool in connect(toolsets=TOOLSETS, fleet=capable_fleet).tools().items():
        names = tool.input_schema["properties"].keys()
        assert "during" in names or not {"after", "before"} <= names, name


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("desktop_screenshot", {"zoom": 0}),
        ("desktop_key", {"keys": " "}),
        ("desktop_key", {"keys": "a" * 251}),
        ("messages_get", {"message_id": 2**53}),
    ],
)
def test_a_limit_that_is_not_published_is_still_checked(connect, tool, arguments):
    error = connect(toolsets="messages, desktop").error(tool, **arguments)
    assert error["code"] == "invalid_argument"
    assert f"`{next(iter(arguments))}`" in error["cause"]
