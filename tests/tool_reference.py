"""docs/tools.md, written from the tools' declarations."""

import json

from macwright.core.result_schema import result_schema

INTRODUCTION = """# Tools

Written from the tools' declarations by `make snapshots`. `macwright tools NAME` prints one of them as JSON.

A result's field that is marked `?` is left out when it is empty, false or does not apply. Any result may
also have these:

| Field | Type | |
|---|---|---|
| `untrusted`? | string | A notice that the result holds other people's text. |
| `truncated`? | boolean | Something was left out to fit the limit on size. |
| `truncated_note`? | string | How to get the rest. |

An `outcome` is `confirmed` if the effect was observed, and `unconfirmed` if it was not, in which case it
may still have happened. An outward tool that is called without `confirm` does nothing, and returns `outcome`
as `previewed`, a `preview` of what it would do, and a `note`. A failure is an error with a `code`, a `cause`
and a `remedy`."""


def reference_page(tools):
    described = set()
    lines = [INTRODUCTION]
    for tool in tools:
        lines += ["", f"## `{tool.name}` ({tool.effect})", "", tool.description]
        lines += _arguments(tool.arguments.schema())
        lines += _result(result_schema(tool), described)
    return "\n".join(lines) + "\n"


def _arguments(schema):
    lines = ["", "| Argument | Type | Default | |", "|---|---|---|---|"] if schema["properties"] else []
    for name, field in schema["properties"].items():
        default = f"`{json.dumps(field['default'])}`" if "default" in field else ""
        if name in schema.get("required", ()):
            default = "required"
        lines.append(f"| `{name}` | {_type(field, [])} | {default} | {_description(field)} |")
    return lines


def _result(schema, described):
    """What the tool returns, and a table for each type that no earlier tool has described."""
    named, returned, previews = [], [], []
    for choice in schema.get("anyOf", [schema]):
        name = _name(choice)
        if name.startswith("Previewed"):
            previews.append(_type(schema["$defs"][name]["properties"]["preview"], named))
        else:
            returned.append(_type(choice, named))
    lines = ["", f"Returns {' or '.join(returned)}." + "".join(f" Its preview is {p}." for p in previews)]
    for name in named:  # It grows as the tables name further types.
        if name not in described:
            described.add(name)
            lines += _fields(name, schema["$defs"][name], named)
    return lines


def _fields(name, definition, named):
    lines = ["", f"### {name}", "", _description(definition), "", "| Field | Type | |", "|---|---|---|"]
    for field, schema in definition["properties"].items():
        if f"| {_description(schema)} |" not in INTRODUCTION:
            mark = "" if field in definition.get("required", ()) else "?"
            lines.append(f"| `{field}`{mark} | {_type(schema, named)} | {_description(schema)} |")
    return lines


def _type(schema, named):
    if "$ref" in schema:
        named.append(_name(schema))
        return f"[{_name(schema)}](#{_name(schema).lower()})"
    if "anyOf" in schema:
        return " or ".join(_type(choice, named) for choice in schema["anyOf"])
    if "enum" in schema or "const" in schema:
        choices = schema.get("enum") or [schema["const"]]
        return ", ".join(f"`{json.dumps(choice).strip(chr(34))}`" for choice in choices)
    if schema.get("items"):
        return f"list of {_type(schema['items'], named)}"
    if isinstance(schema.get("additionalProperties"), dict):
        return f"object of {_type(schema['additionalProperties'], named)}"
    return schema.get("type", "any").replace("array", "list")


def _name(schema):
    return schema["$ref"].rpartition("/")[2]


def _description(schema):
    return " ".join(schema.get("description", "").split()).replace("|", r"\|")
