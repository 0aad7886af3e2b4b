"""The Messages tools. Each docstring is what an agent reads."""

from typing import Annotated, Literal

from pydantic import Field

from macwright.core.arguments import AnyCase
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.pictures import DEFAULT_EDGE
from macwright.core.results import Json, MaxChars, Result
from macwright.core.tool import Effect, Plan, Tool, tool
from macwright.toolsets.messages.arguments import (
    After,
    Before,
    Chat,
    ChatId,
    Id,
    IncludeDeleted,
    Limit,
    Name,
)
from macwright.toolsets.messages.messages_app import MessageService
from macwright.toolsets.messages.queries import list_chats, read_chat, search
from macwright.toolsets.messages.queries.attachment import show_attachment
from macwright.toolsets.messages.queries.wait import MessageWaiter
from macwright.toolsets.messages.sending.draft import open_draft
from macwright.toolsets.messages.sending.outgoing import File, Text
from macwright.toolsets.messages.sending.route import find_route
from macwright.toolsets.messages.sending.send import Send
from macwright.toolsets.messages.service import Messages
from macwright.toolsets.messages.store.dates import between

INSTRUCTIONS = (
    "Messages: to catch up, call messages_search with only `after`. To see a hit in context, call "
    "messages_read_chat with `around_id`. Prefer messages_compose unless the user asked you to send."
)
_MAX_WAIT_SECONDS = 600


@tool("Messages overview", Effect.READ)
def messages_stats(library: Messages, call: CallContext) -> Json:
    """Count the history's messages, chats, attachments and unread messages, and give its span of dates."""
    with library.history(call) as history:
        return list_chats.stats(history)


@tool("List chats", Effect.READ, untrusted=True)
def messages_list_chats(
    library: Messages,
    call: CallContext,
    query: Annotated[Name | None, Field(description="Part of a chat's name, or of a member's.")] = None,
    unread: Annotated[bool, Field(description="Only chats with unread messages.")] = False,
    after: After = None,
    before: Before = None,
    include_deleted: Annotated[bool, Field(description="Also chats that are wholly deleted.")] = False,
    limit: Limit = 30,
    offset: Id = 0,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Json:
    """List conversations, the most recently active first, with members, unread count and last message.

    One person's iMessage, SMS and RCS chats are one conversation. `after` and `before` keep the chats that
    have a message between them.
    """
    with library.history(call) as history:
        wanted = list_chats.choose_chats(
            history, query, between(after, before), unread_only=unread, include_deleted=include_deleted
        )
        return list_chats.list_chats(history, wanted, offset, limit, max_chars)


@tool("Read a chat", Effect.READ, untrusted=True)
def messages_read_chat(
    library: Messages,
    call: CallContext,
    chat: Chat = None,
    chat_id: ChatId = None,
    around_id: Annotated[Id | None, Field(description="Centre on this message. No chat is needed.")] = None,
    before_id: Annotated[Id | None, Field(description="Only messages dated before this one.")] = None,
    after: After = None,
    before: Before = None,
    from_oldest: Annotated[bool, Field(description="Take the first page instead of the last.")] = False,
    include_deleted: IncludeDeleted = False,
    cursor: Annotated[str | None, Field(description="`older` or `newer` from an earlier page.")] = None,
    limit: Limit = 50,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Json:
    """Read a page of one conversation, by default its latest, in date order. Marks nothing as read.

    Tapbacks, votes, edits and reply counts appear on the message they belong to. Where there is more, the
    result has a cursor in `older` or `newer`. `chat_id` 0 reads the messages that belong to no chat.
    """
    with library.history(call) as history:
        named = read_chat.UNFILED if (chat, chat_id) == (None, 0) else history.conversation(chat, chat_id)
        if cursor:
            return read_chat.continue_reading(history, cursor, named, limit, max_chars)
        conversation = named or read_chat.conversation_holding(
            history, before_id if around_id is None else around_id
        )
        reader = read_chat.ChatReader(history, conversation, include_deleted)
        window = reader.window(between(after, before), from_oldest=from_oldest, before_id=before_id)
        if around_id is not None:
            return reader.around(window, around_id, limit, max_chars)
        return reader.page(window, limit, max_chars)


@tool("Search messages", Effect.READ, untrusted=True)
def messages_search(
    library: Messages,
    call: CallContext,
    query: Annotated[
        str, Field(max_length=2000, description="Literal text; no wildcards or operators.")
    ] = "",
    chat: Chat = None,
    chat_id: ChatId = None,
    sender: Annotated[Name | None, Field(description="A name, number or email, or `me`.")] = None,
    from_me: bool | None = None,
    after: After = None,
    before: Before = None,
    has: Annotated[search.Content | None, AnyCase] = None,
    include_deleted: IncludeDeleted = False,
    cursor: Annotated[str | None, Field(description="From the last page, with the same filters.")] = None,
    limit: Limit = 30,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Json:
    """Find messages that contain some text, across the whole history, newest first.

    Case is ignored, and any script works, down to one character. Subjects and audio transcripts count too.
    Filters also work without a query: `after="yesterday"` gives everything since then, in every chat.
    """
    filters = (chat, chat_id, sender, from_me, after, before, has, cursor)
    if not query.strip() and all(given is None for given in filters):
        remedy = 'Give a `query`, or a filter such as after="yesterday".'
        raise ToolError("invalid_argument", "There is nothing to search for.", remedy)
    with library.history(call) as history:
        conversation, dates = history.conversation(chat, chat_id), between(after, before)
        wanted = search.make_query(history, query, conversation, sender, from_me, dates, has, cursor)
        index = library.index(history.db)
        found = search.search(history, index, wanted, limit, max_chars, include_deleted=include_deleted)
    if "'" in query or '"' in query:
        found["note"] = "Apple's keyboards curl quotes. Search with ’ “ ” as well."
    return found


@tool("Get a message", Effect.READ, untrusted=True)
def messages_get(
    library: Messages,
    call: CallContext,
    message_id: Id,
    include_deleted: IncludeDeleted = False,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Json:
    """Get one message in full, with when it was delivered and read, and the whole reply thread it is in."""
    with library.history(call) as history:
        return read_chat.get_message(
            history, message_id, include_deleted=include_deleted, max_chars=max_chars
        )


@tool("Get an attachment", Effect.READ, untrusted=True)
def messages_get_attachment(
    library: Messages,
    call: CallContext,
    attachment_id: Id,
    max_edge: Annotated[int, Field(ge=32, le=4096, description="A picture's longest side.")] = DEFAULT_EDGE,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Result:
    """Show an attachment: a picture (HEIC too) as an image, a text file as text, any other by its path."""
    with library.read(call) as db:
        return show_attachment(db, attachment_id, max_edge)


@tool("Refresh the search index", Effect.READ, timeout=3600)
def messages_refresh_index(
    library: Messages,
    call: CallContext,
    rebuild: Annotated[bool, Field(description="Throw the index away first.")] = False,
) -> Json:
    """Build the search index ahead of time, or report on it. Never required: each search keeps it current."""
    with library.read(call) as db:
        return search.refresh_index(library.index(db), db, rebuild=rebuild)


@tool("Wait for messages", Effect.READ, untrusted=True, worker_pool="waiting", timeout=_MAX_WAIT_SECONDS + 30)
def messages_wait(
    library: Messages,
    call: CallContext,
    cursor: Annotated[str | None, Field(description="From the last wait. Without it, from now.")] = None,
    timeout: Annotated[float, Field(ge=0, le=_MAX_WAIT_SECONDS, description="Seconds.")] = 45,
    chat: Chat = None,
    chat_id: ChatId = None,
    from_me: bool | None = None,
    limit: Limit = 100,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Json:
    """Wait until a message or tapback arrives, or one is edited or unsent (`changed`), and return them.

    Pass each result's `cursor` to the next call and nothing in between is missed. To catch a reply, get a
    cursor with timeout=0 before sending.
    """
    return MessageWaiter(library, call, chat, chat_id, from_me, limit, max_chars).wait(cursor, timeout)


@tool("Open a draft", Effect.ACT, loggable=("service",))
def messages_compose(
    library: Messages,
    call: CallContext,
    handle: Annotated[Name, Field(description="A person's name, number or email, or a group's name.")],
    body: str = "",
    service: Annotated[Literal["imessage", "sms"], AnyCase] = "imessage",
) -> Json:
    """Open Messages with a draft filled in, for the user to check and send themselves. Sends nothing."""
    # `open` returns before any window shows, so nothing here was observed.
    return {"outcome": "unconfirmed", **open_draft(library, call, handle, body, service)}


@tool(
    "Send a message",
    Effect.OUTWARD,
    lock="messages-send",
    worker_pool="sending",
    loggable=("service",),
    timeout=240,
)
def messages_send(
    library: Messages,
    call: CallContext,
    chat: Annotated[Name | None, Field(description="An exact name, a +number, an email or a group.")] = None,
    chat_id: ChatId = None,
    body: str | None = None,
    file: Annotated[str | None, Field(description="Instead of `body`: a file's full path.")] = None,
    service: Annotated[
        MessageService | None, AnyCase, Field(description="By default, the one last used.")
    ] = None,
    allow_duplicate: Annotated[bool, Field(description="Send though the same was just sent.")] = False,
) -> Plan:
    """Send a text or a file in the user's name. It cannot be taken back.

    `confirmed` means that the database shows it as sent. `unconfirmed` means that it may still go out: read
    the chat instead of sending again.
    """
    if (body is None) == (file is None):
        raise ToolError("invalid_argument", "Give either `body` or `file`.", "Send one, then the other.")
    content = Text(body or "") if file is None else File.at(file)
    with library.history(call) as history:
        send = Send(library, call, history.db.file, find_route(history, chat, chat_id, service), content)
    if not allow_duplicate and send.repeats.earlier():
        raise send.repeats.error("pass allow_duplicate=true")
    return Plan(Effect.OUTWARD, send.perform, send.question, send.preview, send.route.recipients)


TOOLS: tuple[Tool, ...] = (
    messages_stats,
    messages_list_chats,
    messages_read_chat,
    messages_search,
    messages_get,
    messages_get_attachment,
    messages_refresh_index,
    messages_wait,
    messages_compose,
    messages_send,
)
