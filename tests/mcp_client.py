"""A real MCP client, for tests that are written without async."""

import json
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, types

from tests.result_types import assert_has_declared_type


class McpClient:
    def __init__(self, portal, client):
        self._portal = portal
        self.sdk = client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self.sdk.list_tools).tools}

    def start(self, tool, arguments, **options):
        """A future for the call's raw result. Cancelling it cancels the call."""
        return self._portal.start_task_soon(partial(self.sdk.call_tool, tool, arguments, **options))

    def raw(self, tool, /, **arguments):
        result = self.start(tool, arguments).result(timeout=60)
        data = result.structured_content
        if not result.is_error and data is not None:
            is_wrapped_list = list(data) == ["result"] and isinstance(data["result"], list)  # By the SDK.
            assert_has_declared_type(tool, data["result"] if is_wrapped_list else data)
        elif not result.is_error and result.content[-1].type == "image":
            assert_has_declared_type(tool, json.loads(result.content[0].text))
        return result

    def call(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content or json.loads(result.content[0].text)

    def error(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert result.is_error, result.content
        error = json.loads(result.content[0].text)
        assert error["cause"]
        assert error["remedy"]
        assert error["code"] != "busy" or isinstance(error["retryable"], bool)
        return error

    def run(self, function, *arguments, **options):
        return self._portal.call(partial(function, *arguments, **options))


@contextmanager
def connected(server, **options):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield McpClient(portal, client)


class User:
    """Answers a client's questions, and remembers them."""

    def __init__(self, action="accept", approve=True, meanwhile=lambda: None):
        self.questions = []
        self._reply = types.ElicitResult(
            action=action, content={"approve": approve} if action == "accept" else None
        )
        self._meanwhile = meanwhile

    async def __call__(self, context, params):
        self.questions.append(params.message)
        self._meanwhile()
        return self._reply
