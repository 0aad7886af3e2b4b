"""`macwright demo`: a real MCP client drives the real server, started on sample data."""

import base64
import json
import sys
from typing import Any, Protocol

import anyio
from mcp import Client, StdioServerParameters, types

from macwright.core.errors import ToolError
from macwright.core.results import Json


class TourDisplay(Protocol):
    """Shows the tour as it happens. A result is given as the JSON that came over MCP."""

    def show_remark(self, text: str) -> None: ...

    def show_call(self, tool: str, arguments: Json) -> None: ...

    def show_question(self, text: str) -> None: ...

    def show_result(self, tool: str, arguments: Json, result: Json) -> None: ...


def take_tour(view: TourDisplay) -> None:
    try:
        anyio.run(_run_tour, view)
    except* (ToolError, BrokenPipeError, SystemExit) as failures:  # rich exits on a closed pipe.
        # The SDK's task groups wrap an error in groups, and the command line reports only a bare one.
        failure: BaseException = failures
        while isinstance(failure, BaseExceptionGroup):
            failure = failure.exceptions[0]
        raise failure from None


async def _run_tour(view: TourDisplay) -> None:
    async def approve(context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
        view.show_question(params.message)
        return types.ElicitResult(action="accept", content={"approve": True})

    server = StdioServerParameters(command=sys.executable, args=["-m", "macwright", "serve", "--demo"])
    async with Client(server, elicitation_callback=approve) as client:
        tools = (await client.list_tools()).tools
        view.show_remark(
            f"An MCP client has started `macwright serve --demo`, which offers {len(tools)} tools.\n"
            "The history is invented, and the apps are fakes, so nothing of yours is read or sent."
        )
        tour = _Tour(client, view)
        await _tour_messages(tour)
        await _tour_notes(tour)
        await _tour_mail(tour)
        await _tour_calendar_and_history(tour)
        await _tour_scripts(tour)
        await _tour_desktop(tour)
        await _tour_wechat(tour)
        await _tour_classic(tour)
    view.show_remark(
        "To look around: macwright messages read mom --demo\nTo check this computer: macwright doctor"
    )


class _Tour:
    """Makes the tour's calls, and shows each one."""

    def __init__(self, client: Client, view: TourDisplay) -> None:
        self._client = client
        self._view = view

    async def step(
        self, remark: str, tool: str, *, expected_error: str | None = None, **arguments: Any
    ) -> Json:
        """Show the remark, call the tool, and show and return its result. Raise if it is not as expected."""
        self._view.show_remark(remark)
        self._view.show_call(tool, arguments)
        result: Json = {}
        reply = await self._client.call_tool(tool, arguments)
        for block in reply.content:
            if isinstance(block, types.TextContent):
                result |= reply.structured_content or json.loads(block.text)
            elif isinstance(block, types.ImageContent):
                kilobytes = len(base64.b64decode(block.data)) // 1000
                result["image"] = f"{block.mime_type}, {kilobytes} KB"
        self._view.show_result(tool, arguments, result)
        if result.get("code") != expected_error:
            raise ToolError(
                "internal_error", f"The tour did not expect that from {tool}.", "Please report it."
            )
        return result


async def _tour_messages(tour: _Tour) -> None:
    await tour.step(
        "Chats have names, and one person's iMessage and SMS are one chat.", "messages_list_chats"
    )
    await tour.step(
        "It knows who is waiting for a reply, and leaves out junk.", "messages_list_chats", needs_reply=True
    )
    today = await tour.step("One call catches up across every chat.", "messages_search", after="24h")
    found = await tour.step(
        "Search covers the whole history, in any script.", "messages_search", query="door CODE"
    )
    await tour.step(
        "Around that hit, tapbacks, votes and edits sit on the messages they belong to.",
        "messages_read_chat",
        around_id=found["messages"][0]["id"],
        limit=8,
    )
    files = (file for message in today["messages"] for file in message.get("attachments", ()))
    photo = next(file for file in files if file.get("mime_type") == "image/jpeg")
    await tour.step(
        "A picture reaches the model as an image.", "messages_get_attachment", attachment_id=photo["id"]
    )
    message: Json = {"body": "6 on Friday works", "confirm": True}
    await tour.step(
        "It never guesses who is meant.", "messages_send", expected_error="ambiguous", chat="Sam", **message
    )
    await tour.step(
        "A send asks first, then looks for proof in the database.", "messages_send", chat="Maya", **message
    )
    await tour.step(
        "An agent that repeats itself is stopped.",
        "messages_send",
        expected_error="duplicate_send",
        chat="Maya",
        **message,
    )


async def _tour_notes(tour: _Tour) -> None:
    found = await tour.step(
        "One call searches every app whose data can be read.", "search_everything", words="lease"
    )
    note = next(result for result in found["results"] if result["source"] == "notes")
    await tour.step(
        "A note is Markdown, with the ticks, links and tags that scripting loses.",
        "notes_read",
        id=note["id"],
    )


async def _tour_mail(tour: _Tour) -> None:
    found = await tour.step(
        "Mail is searched in every mailbox, bodies too. Contacts says which address is whose.",
        "mail_search",
        words="plumber",
        sender="Sam Whitfield",
    )
    await tour.step(
        "A thread comes without its repeated quotations.",
        "mail_read",
        id=found["messages"][0]["id"],
        thread=True,
    )
    unread = await tour.step("Filters work alone.", "mail_search", unread=True, account="iCloud")
    await tour.step("Text that HTML hides from you is marked.", "mail_read", id=unread["messages"][0]["id"])


async def _tour_calendar_and_history(tour: _Tour) -> None:
    await tour.step(
        "A day comes from Calendar's store, with its conflicts and its free time.",
        "calendar_events",
        during="today 9am..6pm",
        free_minutes=60,
    )
    await tour.step("Reminders are read from every account.", "reminders_list", before="tomorrow")
    await tour.step(
        "Browser history, if you turn it on, has one hit for each page.", "history_search", words="tenants"
    )


async def _tour_scripts(tour: _Tour) -> None:
    found = await tour.step(
        "Recipes are found by everyday words, typos and all.",
        "get_scripting_tips",
        search_term="put lunch with Maya on my calender",
        limit=2,
    )
    recipe = found["recipes"][0]["id"]
    lunch = {"title": 'Lunch at "Joe\'s"', "start_date": "tomorrow 12:30"}
    await tour.step(
        "Inputs are checked before anything runs.",
        "execute_script",
        expected_error="invalid_argument",
        kb_script_id=recipe,
        input_data={**lunch, "start_date": "01/02/2026"},
    )
    await tour.step(
        "Inputs are passed as data, and the new event is read back.",
        "execute_script",
        kb_script_id=recipe,
        input_data=lunch,
    )
    await tour.step(
        "For an app without a recipe, there is its dictionary.",
        "get_app_dictionary",
        app="Garden",
        language="javascript",
    )


async def _tour_desktop(tour: _Tour) -> None:
    await tour.step("Any window is an outline, with a ref for each element.", "desktop_observe", app="WeChat")
    await tour.step(
        "An action reports the changes that were observed.", "desktop_click", text="contract", app="WeChat"
    )


async def _tour_wechat(tour: _Tour) -> None:
    await tour.step(
        "WeChat is read from its window. Pixels tell who spoke, and every “ok” survives.",
        "wechat_read_chat",
        chat_name="Weekend Hike",
        save_media=False,
    )
    await tour.step(
        "If two chats have one name, it does not guess.",
        "wechat_send",
        expected_error="ambiguous",
        chat_name="Li Wei",
        reply_message="Thursday works",
        confirm=True,
    )


async def _tour_classic(tour: _Tour) -> None:
    await tour.step(
        "Classic Macs answer through shared folders. These two are simulated.", "classic_mac_list_targets"
    )
    await tour.step(
        "A clipboard comes back whole, even with the protocol's end marker in it.",
        "classic_mac_get_clipboard",
        target="quadra",
    )
    await tour.step(
        "A request that this Mac's agent would get wrong is refused.",
        "classic_mac_key_press",
        expected_error="unsupported",
        target="quadra",
        key="s",
        modifiers="cmd",
    )
