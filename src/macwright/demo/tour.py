"""`macwright demo`: a real MCP client drives the real server, started on sample data."""

import json
import sys
from typing import Any, Protocol

import anyio
from mcp import Client, StdioServerParameters, types

from macwright.core.errors import ToolError
from macwright.core.results import Json


class TourDisplay(Protocol):
    def remark(self, text: str) -> None: ...

    def call(self, tool: str, arguments: Json) -> None: ...

    def question(self, text: str) -> None: ...

    def result(self, tool: str, arguments: Json, result: Json) -> None: ...


def take_tour(view: TourDisplay) -> None:
    try:
        anyio.run(_connect, view)
    except* (ToolError, BrokenPipeError) as failures:
        failure: BaseException = failures
        while isinstance(failure, BaseExceptionGroup):
            failure = failure.exceptions[0]
        raise failure from None


async def _connect(view: TourDisplay) -> None:
    async def approve(context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
        view.question(params.message)
        return types.ElicitResult(action="accept", content={"approve": True})

    server = StdioServerParameters(command=sys.executable, args=["-m", "macwright", "serve", "--demo"])
    async with Client(server, elicitation_callback=approve) as client:
        tools = (await client.list_tools()).tools
        view.remark(
            f"An MCP client has started `macwright serve --demo`, which offers {len(tools)} tools.\n"
            "The history is invented, and stand-ins play the apps, so nothing of yours is read or sent."
        )
        for part in (_messages, _scripts, _desktop, _wechat, _classic):
            await part(_Guide(client, view))
    view.remark(
        "To look around: macwright messages read mom --demo\nTo check this computer: macwright doctor"
    )


class _Guide:
    def __init__(self, client: Client, view: TourDisplay) -> None:
        self._client = client
        self._view = view

    async def show(self, remark: str, tool: str, expected_error: str | None = None, **arguments: Any) -> Json:
        self._view.remark(remark)
        self._view.call(tool, arguments)
        result: Json = {}
        reply = await self._client.call_tool(tool, arguments)
        for block in reply.content:
            if isinstance(block, types.TextContent):
                result |= reply.structured_content or json.loads(block.text)
            elif isinstance(block, types.ImageContent):
                result["image"] = f"{block.mime_type}, {len(block.data) * 3 // 4000} KB"
        self._view.result(tool, arguments, result)
        if result.get("code") != expected_error:
            raise ToolError(
                "internal_error", f"The tour did not expect that from {tool}.", "Please report it."
            )
        return result


async def _messages(guide: _Guide) -> None:
    await guide.show(
        "Chats have names, and one person's iMessage and SMS are one chat.", "messages_list_chats"
    )
    today = await guide.show("One call catches up across every chat.", "messages_search", after="24h")
    found = await guide.show(
        "Search covers the whole history, in any script.", "messages_search", query="door CODE"
    )
    await guide.show(
        "Around that hit, tapbacks, votes and edits sit on the messages they belong to.",
        "messages_read_chat",
        around_id=found["messages"][0]["id"],
        limit=8,
    )
    files = (file for message in today["messages"] for file in message.get("attachments", ()))
    photo = next(file for file in files if file.get("mime_type") == "image/jpeg")
    await guide.show(
        "A picture reaches the model as an image.", "messages_get_attachment", attachment_id=photo["id"]
    )
    message: Json = {"body": "6 on Friday works", "confirm": True}
    await guide.show("It never guesses who is meant.", "messages_send", "ambiguous", chat="Sam", **message)
    await guide.show(
        "A send asks first, then looks for proof in the database.", "messages_send", chat="Maya", **message
    )
    await guide.show(
        "An agent that repeats itself is stopped.", "messages_send", "duplicate_send", chat="Maya", **message
    )


async def _scripts(guide: _Guide) -> None:
    found = await guide.show(
        "Recipes are found by everyday words, typos and all.",
        "get_scripting_tips",
        search_term="put lunch with Maya on my calender",
        limit=2,
    )
    recipe, lunch = found["recipes"][0]["id"], {"title": 'Lunch at "Joe\'s"', "start_date": "tomorrow 12:30"}
    await guide.show(
        "Inputs are checked before anything runs.",
        "execute_script",
        "invalid_argument",
        kb_script_id=recipe,
        input_data={**lunch, "start_date": "01/02/2026"},
    )
    await guide.show(
        "They travel as data, and what was made is read back.",
        "execute_script",
        kb_script_id=recipe,
        input_data=lunch,
    )
    await guide.show(
        "For an app without a recipe, there is its dictionary.",
        "get_app_dictionary",
        app="Garden",
        language="javascript",
    )


async def _desktop(guide: _Guide) -> None:
    await guide.show(
        "Any window is an outline, with a ref for each element.", "desktop_observe", app="WeChat"
    )
    await guide.show(
        "An action reports what it was seen to change.", "desktop_click", text="contract", app="WeChat"
    )


async def _wechat(guide: _Guide) -> None:
    await guide.show(
        "WeChat is read from its window. Pixels tell who spoke, and every “ok” survives.",
        "wechat_read_chat",
        chat_name="Weekend Hike",
        save_media=False,
    )
    await guide.show(
        "Of two chats with one name, neither is guessed at.",
        "wechat_send",
        "ambiguous",
        chat_name="Li Wei",
        reply_message="Thursday works",
        confirm=True,
    )


async def _classic(guide: _Guide) -> None:
    await guide.show(
        "Classic Macs answer through shared folders. These two are simulated.", "classic_mac_list_targets"
    )
    await guide.show(
        "A clipboard comes back whole, even with the protocol's end marker in it.",
        "classic_mac_get_clipboard",
        target="quadra",
    )
    await guide.show(
        "What a Mac's agent would get wrong is refused.",
        "classic_mac_key_press",
        "unsupported",
        target="quadra",
        key="s",
        modifiers="cmd",
    )
