"""The MCP server: it passes requests to the registry, and turns results and errors into MCP's types."""

import asyncio
import base64
import math
import time
from functools import cache
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext

from macwright.app import App
from macwright.core.context import CallContext, Progress
from macwright.core.errors import ToolError
from macwright.core.execution import as_unconfirmed
from macwright.core.policy import Answer, ApprovalNeeded
from macwright.core.results import Result, compact_json
from macwright.core.time_limit import ClientTimeLimit, seconds_until
from macwright.core.version import __version__
from macwright.server.elicitation import Approvals
from macwright.server.resources import ResourceHandlers
from macwright.server.time_limits import limit_for

_SECONDS_BETWEEN_PROGRESS = 0.1
Context = ServerRequestContext[Any, Any]


def make_server(app: App) -> Server[Any]:
    """Return a server for the app's tools and resources, which any transport can run."""
    approvals = Approvals(app.environment)

    @cache
    def mcp_tool(name: str) -> types.Tool:
        return types.Tool(**app.registry.find(name).describe())

    async def list_tools(_context: Context, _params: object) -> types.ListToolsResult:
        # Not cached, and off the event loop: some toolsets list their tools from files that may be slow.
        tools = await asyncio.to_thread(app.registry.tools)
        return types.ListToolsResult(tools=[mcp_tool(tool.name) for tool in tools])

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            limit = limit_for(app, params.name, params.arguments or {})
            try:
                return await _run_tool(app, context, params, limit, await approvals.resume(params, limit))
            except ApprovalNeeded as needed:
                answer = await approvals.ask(context, needed, limit)
                if isinstance(answer, types.InputRequiredResult):
                    return answer
                return await _run_tool(app, context, params, limit, answer)
        except ToolError as error:
            return _error_to_mcp(error)

    async def list_prompts(_context: Context, _params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[])  # Some clients ask whatever a server has announced.

    resources = ResourceHandlers(app.registry)
    return Server(
        "macwright",
        version=__version__,
        instructions=app.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=resources.list,
        on_read_resource=resources.read,
        on_list_prompts=list_prompts,
    )


async def _run_tool(
    app: App,
    context: Context,
    params: types.CallToolRequestParams,
    limit: ClientTimeLimit,
    answer: Answer | None,
) -> types.CallToolResult:
    call = CallContext(_progress_reporter(context), limit)
    try:
        future = app.registry.submit(params.name, params.arguments or {}, call, answer)
        result = await asyncio.wait_for(asyncio.wrap_future(future), seconds_until(limit.answer_by))
    except TimeoutError:
        # It is still waiting for a worker, or is stuck in a step that cannot be interrupted.
        call.cancel()
        error = call.timeout_error()
        raise (as_unconfirmed(error) if call.has_started_action else error) from None
    finally:
        call.cancel()  # If the client cancelled or went away, this is what stops the worker.
    return _result_to_mcp(result)


def _progress_reporter(context: Context) -> Progress:
    """Return a callback by which a worker thread sends progress notifications, at a limited rate."""
    loop = asyncio.get_running_loop()
    last_time = 0.0
    last_done = -math.inf

    def report(done: float, total: float, doing: str) -> None:
        nonlocal last_time, last_done
        is_due = time.monotonic() - last_time >= _SECONDS_BETWEEN_PROGRESS
        # The protocol wants progress to rise with every notification.
        if is_due and done > last_done and not loop.is_closed():
            last_time = time.monotonic()
            last_done = done
            asyncio.run_coroutine_threadsafe(context.session.report_progress(done, total, doing), loop)

    return report


def _result_to_mcp(result: Result) -> types.CallToolResult:
    data = result.data
    picture = result.picture
    if result.blocks:
        blocks: list[types.ContentBlock] = [types.TextContent(text=block) for block in result.blocks]
        return types.CallToolResult(content=blocks, structured_content=None if result.blocks_only else data)
    if isinstance(data, list):
        # As the SDK presents a list, which is what clients of the replaced servers expect.
        return types.CallToolResult(
            content=[_json_block(item) for item in data], structured_content={"result": data}
        )
    text = types.TextContent(text=result.text)
    if picture:
        # Some clients drop a picture that comes with structured content.
        image = types.ImageContent(data=base64.b64encode(picture.data).decode(), mime_type=picture.mime_type)
        return types.CallToolResult(content=[text, image])
    return types.CallToolResult(content=[text], structured_content=data)


def _error_to_mcp(error: ToolError) -> types.CallToolResult:
    fields = error.as_result()
    return types.CallToolResult(content=[_json_block(fields)], structured_content=fields, is_error=True)


def _json_block(data: object) -> types.TextContent:
    return types.TextContent(text=compact_json(data))
