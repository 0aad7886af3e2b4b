"""The registry as an MCP server."""

import asyncio
import base64
import time
from functools import cache
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext

from macwright.app import App
from macwright.core.context import CallContext, Progress
from macwright.core.errors import ToolError
from macwright.core.policy import Answer, ApprovalNeeded
from macwright.core.results import Result, compact_json
from macwright.core.version import __version__
from macwright.server.elicitation import Approvals
from macwright.server.resources import Resources

_SECONDS_BETWEEN_PROGRESS = 0.1
Context = ServerRequestContext[Any, Any]


def make_server(app: App) -> Server[Any]:
    approvals = Approvals(app.environment)

    @cache
    def described(name: str) -> types.Tool:
        return types.Tool(**app.registry.find(name).describe())

    async def list_tools(_context: Context, _params: object) -> types.ListToolsResult:
        # Afresh and off the loop, because what some toolsets offer depends on files that may be slow.
        tools = await asyncio.to_thread(app.registry.tools)
        return types.ListToolsResult(tools=[described(tool.name) for tool in tools])

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            try:
                return _success(await _run(app, context, params, approvals.answer_in(params)))
            except ApprovalNeeded as needed:
                answer = await approvals.ask(context, needed)
                if isinstance(answer, types.InputRequiredResult):
                    return answer
                return _success(await _run(app, context, params, answer))
        except ToolError as error:
            facts = error.as_result()
            return types.CallToolResult(content=[_text(facts)], structured_content=facts, is_error=True)

    async def list_prompts(_context: Context, _params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[])  # Some clients ask whatever a server has announced.

    resources = Resources(app.registry)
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


async def _run(
    app: App, context: Context, params: types.CallToolRequestParams, answer: Answer | None
) -> Result:
    call = CallContext(_progress_to(context))
    try:
        return await asyncio.wrap_future(
            app.registry.submit(params.name, params.arguments or {}, call, answer)
        )
    finally:
        call.cancel()  # If the client cancelled or went away, this is what stops the worker.


def _progress_to(context: Context) -> Progress:
    loop = asyncio.get_running_loop()
    last_time, last_done = 0.0, float("-inf")

    def report(done: float, total: float, doing: str) -> None:
        nonlocal last_time, last_done
        is_due = time.monotonic() - last_time >= _SECONDS_BETWEEN_PROGRESS
        # The protocol wants progress to rise with every notice.
        if is_due and done > last_done and not loop.is_closed():
            last_time, last_done = time.monotonic(), done
            asyncio.run_coroutine_threadsafe(context.session.report_progress(done, total, doing), loop)

    return report


def _success(result: Result) -> types.CallToolResult:
    data, picture = result.data, result.picture
    if result.blocks:
        blocks: list[types.ContentBlock] = [types.TextContent(text=block) for block in result.blocks]
        return types.CallToolResult(content=blocks, structured_content=None if result.blocks_only else data)
    if isinstance(data, list):
        # As the SDK presents a list, which is what clients of the replaced servers expect.
        return types.CallToolResult(
            content=[_text(item) for item in data], structured_content={"result": data}
        )
    text = types.TextContent(text=result.text)
    if picture:
        # Some clients drop a picture that comes with structured content.
        image = types.ImageContent(data=base64.b64encode(picture.data).decode(), mime_type=picture.mime_type)
        return types.CallToolResult(content=[text, image])
    return types.CallToolResult(content=[text], structured_content=data)


def _text(data: object) -> types.TextContent:
    return types.TextContent(text=compact_json(data))
