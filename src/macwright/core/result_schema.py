"""A tool's result as a JSON Schema, derived from its function's return type."""

from typing import Any, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema
from typing_extensions import is_typeddict

from macwright.core.results import Envelope, Json, Previewed, Result
from macwright.core.tool import Plan, Tool

_CONFIG = ConfigDict(use_attribute_docstrings=True, extra="forbid")


def result_schema(tool: Tool) -> Json:
    """Describe every result that the tool can give, with the fields that the call path adds."""
    schema = _schema_of(_data_type(tool))
    if tool.compat:
        return schema
    envelope = _fields_of(Envelope)
    if not tool.untrusted:
        del envelope["untrusted"]
    for choice in schema.get("anyOf", [schema]):
        if "$ref" in choice:
            fields = schema["$defs"][choice["$ref"].rpartition("/")[2]]["properties"]
            fields |= {name: field for name, field in envelope.items() if name not in fields}
    return schema


def _data_type(tool: Tool) -> Any:
    returned = tool.return_type
    if (get_origin(returned) or returned) not in (Plan, Result):
        return returned
    data, *preview = get_args(returned) or (Json, Json)
    return data | Previewed[preview[0]] if tool.needs_confirm else data  # type: ignore[valid-type]


def _schema_of(data_type: Any) -> Json:
    # pydantic takes a config for a list and passes it on to the items, but refuses one for a TypedDict.
    listed = TypeAdapter(list[data_type], config=_CONFIG).json_schema(schema_generator=_Generator)
    return {**listed["items"], "$defs": listed.get("$defs", {})}


def _fields_of(typed_dict: type) -> Json:
    fields: Json = _schema_of(typed_dict)["$defs"][typed_dict.__name__]["properties"]
    return fields


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value

    def typed_dict_schema(self, schema: core_schema.TypedDictSchema) -> JsonSchemaValue:
        """pydantic reads the field docstrings of a class, but not of its bases."""
        described = super().typed_dict_schema(schema)
        for base in filter(is_typeddict, getattr(schema.get("cls"), "__orig_bases__", ())):
            for name, field in _fields_of(base).items():
                if "description" in field:
                    described["properties"][name].setdefault("description", field["description"])
        return described

    def typed_dict_field_schema(self, schema: core_schema.TypedDictField) -> JsonSchemaValue:
        """An optional field is typed `X | None` for the sake of `omit_empty`, which never leaves it null."""
        inner = schema["schema"]
        if not schema.get("required") and inner["type"] == "nullable":
            inner = inner["schema"]
        return self.generate_inner(inner)
