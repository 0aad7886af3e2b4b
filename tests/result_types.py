"""The declared type of each tool's result, which the tests' MCP client holds every real result to."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from jsonschema import Draft202012Validator

from macwright.app import TOOLSETS
from macwright.appdata.everything import search_everything
from macwright.core.doctor import doctor
from macwright.core.result_schema import result_schema

_MODULES = ("tools", "conditional_tools", "compat")


@cache
def declared_tools():
    """Every tool of every toolset and compat profile."""
    names = [f"macwright.toolsets.{name}.{part}" for name in TOOLSETS for part in _MODULES]
    modules = [import_module(name) for name in names if find_spec(name)]
    listed = [getattr(each, "TOOLS", None) or each.CONDITIONAL_TOOLS for each in modules]
    return [*dict.fromkeys(tool for tools in listed for tool in tools), search_everything, doctor]


@cache
def _validators(name):
    """There are two where a compat profile has a tool of the same name."""
    tools = [tool for tool in declared_tools() if tool.name == name]
    return [Draft202012Validator(result_schema(tool)) for tool in tools]


def assert_has_declared_type(name, data):
    problems = [next(validator.iter_errors(data), None) for validator in _validators(name)]
    assert not problems or None in problems, f"{name} returned what its type does not allow: {problems[0]}"


def field_lines(schema):
    """Each field as `path type`, such as `.messages[].text string`. `?` marks one that may be absent."""
    return sorted(set(_fields(schema, schema["$defs"], "", ())))


def _fields(schema, definitions, path, enclosing):
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if name in enclosing:
            yield f"{path} (as above)"
        else:
            yield from _fields(definitions[name], definitions, path, (*enclosing, name))
    elif "anyOf" in schema:
        for choice in schema["anyOf"]:
            yield from _fields(choice, definitions, path, enclosing)
    elif "properties" in schema:
        for name, field in schema["properties"].items():
            mark = "" if name in schema.get("required", ()) else "?"
            yield from _fields(field, definitions, f"{path}.{name}{mark}", enclosing)
    elif schema.get("type") == "array":
        for item in schema.get("prefixItems") or [schema.get("items", {})]:
            yield from _fields(item, definitions, f"{path}[]", enclosing)
    else:
        yield f"{path} {schema.get('type', 'any')}"
