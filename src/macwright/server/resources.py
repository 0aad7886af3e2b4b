"""The handlers for MCP's `resources/list` and `resources/read`."""

import asyncio

from mcp import MCPError, types

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.registry import Registry

_JSON_MIME_TYPE = "application/json"


class ResourceHandlers:
    """Serves the resources that the toolsets declare, each as a JSON document."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry

    async def list(self, _context: object, _params: object) -> types.ListResourcesResult:
        try:
            resources = self._registry.resources()
        except ToolError as error:
            raise _as_protocol_error(error) from None
        return types.ListResourcesResult(
            resources=[
                types.Resource(
                    uri=resource.uri,
                    name=resource.name,
                    description=resource.reader.description,
                    mime_type=_JSON_MIME_TYPE,
                )
                for resource in resources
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
                types.TextResourceContents(uri=params.uri, mime_type=_JSON_MIME_TYPE, text=text)
                for text in texts
            ]
        )


def _as_protocol_error(error: ToolError) -> MCPError:
    """Convert to a JSON-RPC error. Unlike a tool, a resource has no result that can carry a failure."""
    code = types.INVALID_PARAMS if error.code == "not_found" else types.INTERNAL_ERROR
    return MCPError(code, str(error), error.as_result())
