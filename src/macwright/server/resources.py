"""The toolsets' resources, over MCP."""

import asyncio

from mcp import MCPError, types

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.registry import Registry

_JSON = "application/json"


class Resources:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry

    async def list(self, _context: object, _params: object) -> types.ListResourcesResult:
        try:
            offered = self._registry.resources()
        except ToolError as error:
            raise _as_protocol_error(error) from None
        return types.ListResourcesResult(
            resources=[
                types.Resource(
                    uri=one.uri, name=one.name, description=one.reader.description, mime_type=_JSON
                )
                for one in offered
            ]
        )

    async def read(
        self, _context: object, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        call = CallContext()
        try:
            result = await asyncio.wrap_future(self._registry.read(params.uri, call))
        except ToolError as error:
            raise _as_protocol_error(error) from None
        finally:
            call.cancel()
        texts = result.blocks or (result.text,)
        return types.ReadResourceResult(
            contents=[
                types.TextResourceContents(uri=params.uri, mime_type=_JSON, text=text) for text in texts
            ]
        )


def _as_protocol_error(error: ToolError) -> MCPError:
    """Unlike a tool, a resource has no result that can carry a failure."""
    code = types.INVALID_PARAMS if error.code == "not_found" else types.INTERNAL_ERROR
    return MCPError(code, str(error), error.as_result())
