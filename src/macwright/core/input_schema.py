"""The schema that a tool publishes, in the part of JSON Schema that every client takes.

One keyword that a host cannot handle fails every request, even those that call no tool. llama.cpp turns
`pattern` and `maxLength` into a grammar that it then rejects, and Gemini knows no `exclusiveMinimum`,
`additionalProperties` or `const`. Whatever is left out here is still checked on each call.
"""

from typing import Any

_KEYWORDS = (
    "type",
    "description",
    "default",
    "enum",
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
    "required",
)
_LARGEST_BOUND = 2**31 - 1
"""A larger bound only guards against overflow, and tells a model nothing."""


def publishable(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Pydantic's schema with its references filled in, and `X | None` as a plain optional X."""
    own = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf")}
    if "$ref" in schema:
        return publishable(definitions[schema["$ref"].rpartition("/")[2]] | own, definitions)
    if "anyOf" in schema:
        first = next(choice for choice in schema["anyOf"] if choice != {"type": "null"})
        return publishable(first | own, definitions)

    if "const" in own:
        own["enum"] = [own["const"]]
    if own.get("type") != "string":
        own.pop("enum", None)
    published = {key: own[key] for key in _KEYWORDS if own.get(key) is not None}
    for bound in ("minimum", "maximum"):
        if abs(published.get(bound, 0)) > _LARGEST_BOUND:
            del published[bound]
    if own.get("format") == "date-time":
        published["format"] = "date-time"
    if "items" in own:
        published["items"] = publishable(own["items"], definitions)
    if "properties" in own:
        fields = own["properties"].items()
        published["properties"] = {name: publishable(field, definitions) for name, field in fields}
    return published
