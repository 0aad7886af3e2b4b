"""The Messages tools. Each docstring is what an agent reads.

What only one tool needs is imported when it runs, since every command in a terminal is a new process.
"""

from typing import Annotated, Literal

from pydantic import Field

from macwright.appdata.documents.results import Offset
from macwright.appdata.words.query import WordsArgument, parse_words
from macwright.core.argument_repair import InsteadOf
from macwright.core.arguments import AnyCase
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.file_use import Access, FileUse
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.pictures import DEFAULT_EDGE
from macwright.core.results import MaxChars, Result
from macwright.core.time_range import After, Before, During, TimeRange
from macwright.core.tool import Effect, Plan, Tool, tool
from macwright.toolsets.messages.arguments import (
    ChatId,
    ChatIdOrZero,
    ChatName,
    FromMe,
    Id,
    IncludeDeleted,
    IncludeJunk,
    Limit,
    Name,
    OptionalMessageId,
)
from macwright.toolsets.messages.messages_app import MessageService
from macwright.toolsets.messages.queries import search
from macwright.toolsets.messages.results.stats_types import MessagesStats
from macwright.toolsets.messages.results.tool_types import (
    AttachmentFile,
    ChatList,
    ChatPage,
    IndexReport,
    MessageDraft,
    MessageSearchPage,
    MessageSendPreview,
    MessageSendResult,
    MessageWithThread,
    NewMessages,
)
from macwright.toolsets.messages.service import Messages
from macwright.toolsets.messages.store.dates import between
from macwright.toolsets.messages.store.timeline import NO_CHAT

INSTRUCTIONS = (
    "Messages: to catch up, call messages_search with `unread` or `after`, and messages_list_chats with "
    "`needs_reply`. To see a hit in context, call messages_read_chat with `around_id`. Prefer "
    "messages_compose unless the user asked you to send."
)
_DEFAULT_LIMIT = 30
# With the room that `count_fitting` keeps for the envelope, a result is then under 5,000 characters.
_CATCHING_UP_CHARS = 5_600
_MAX_WAIT_SECONDS = 600


@tool("Messages overview", Effect.READ, untrusted=True)
def messages_stats(
    messages: Messages,
    call: CallContext,
    chat: ChatName = None,
    chat_id: ChatId = None,
    person: Annotated[Name | None, Field(description="Their chat, and what they wrote in groups.")] = None,
    after: After = None,
    before: Before = None,
    during: During = None,
    limit: Annotated[int, Field(ge=1, le=100, description="How many people to rank.")] = 10,
) -> MessagesStats:
    """Count messages, and rank who the user texts most, with the trend over time. By default, all history."""
    from macwright.toolsets.messages.queries.stats import find_subject, read_stats

    dates = TimeRange.of(after, before, during)
    with messages.history(call) as history:
        subject = find_subject(history, history.conversation(chat, chat_id), person)
        return read_stats(history, subject, dates, limit)


@tool("List chats", Effect.READ, untrusted=True)
def messages_list_chats(
    messages: Messages,
    call: CallContext,
    query: Annotated[Name | None, Field(description="Part of a chat's name, or of a member's.")] = None,
    unread: Annotated[bool, Field(description="Only chats with unread messages.")] = False,
    needs_reply: Annotated[bool, Field(description="Only chats where someone else spoke last.")] = False,
    after: After = None,
    before: Before = None,
    during: During = None,
    include_deleted: Annotated[bool, Field(description="Also chats that are wholly deleted.")] = False,
    include_junk: IncludeJunk = False,
    limit: Limit = _DEFAULT_LIMIT,
    offset: Annotated[Id, Field(description="How many chats to skip.")] = 0,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> ChatList:
    """List conversations, the most recently active first, with members, unread count and last message.

    One person's iMessage, SMS and RCS chats are one conversation. Dates keep the chats with a message then.
    """
    dates = TimeRange.of(after, before, during)
    from macwright.toolsets.messages.queries import list_chats

    is_brief = needs_reply and _are_defaults(limit, max_chars)
    if is_brief:
        max_chars = _CATCHING_UP_CHARS
    with messages.history(call) as history:
        found = list_chats.filter_chats(
            history,
            query,
            between(dates.after, dates.before),
            unread_only=unread,
            needs_reply=needs_reply,
            include_junk=include_junk,
            include_deleted=include_deleted,
        )
        page = list_chats.list_chats(history, found, offset, limit, max_chars, is_brief=is_brief)
    return dates.add_to(page)


@tool("Read a chat", Effect.READ, untrusted=True)
def messages_read_chat(
    messages: Messages,
    call: CallContext,
    chat: ChatName = None,
    chat_id: ChatIdOrZero = None,
    around_id: Annotated[
        OptionalMessageId, Field(description="Centre on this message. No chat is needed.")
    ] = None,
    before_id: Annotated[OptionalMessageId, Field(description="Only messages dated before this one.")] = None,
    after: After = None,
    before: Before = None,
    during: During = None,
    from_oldest: Annotated[bool, Field(description="Take the first page instead of the last.")] = False,
    include_deleted: IncludeDeleted = False,
    cursor: Annotated[str | None, Field(description="`older` or `newer` from an earlier page.")] = None,
    limit: Limit = 50,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> ChatPage:
    """Read a page of one conversation, by default its latest, in date order. Marks nothing as read.

    Tapbacks, votes, edits and reply counts appear on the message they belong to. Where there is more, the
    result has a cursor in `older` or `newer`. `chat_id` 0 reads the messages that belong to no chat.
    """
    from macwright.toolsets.messages.queries import read_chat

    with messages.history(call) as history:
        if chat_id == NO_CHAT and (cursor or around_id or before_id):
            chat_id = None  # It may be a filler, and each of those leads to its own chat.
        conversation = read_chat.named_conversation(history, chat, chat_id)
        if cursor:
            return read_chat.continue_reading(history, cursor, conversation, limit, max_chars)
        if conversation is None:
            message_id = before_id if around_id is None else around_id
            conversation = read_chat.conversation_of_message(history, message_id)
        reader = read_chat.ChatReader(history, conversation, include_deleted)
        dates = TimeRange.of(after, before, during)
        page_range = reader.page_range(dates, from_oldest=from_oldest, before_id=before_id)
        if around_id is not None:
            return reader.read_around(page_range, around_id, limit, max_chars)
        return reader.read_page(page_range, limit, max_chars)


@tool("Search messages", Effect.READ, untrusted=True)
def messages_search(
    messages: Messages,
    call: CallContext,
    words: WordsArgument = None,
    query: Annotated[str, Field(max_length=2000, description="Exact text, even inside a word.")] = "",
    chat: ChatName = None,
    chat_id: ChatId = None,
    sender: Annotated[Name | None, Field(description="A name, number or email, or `me`.")] = None,
    from_me: FromMe = None,
    after: After = None,
    before: Before = None,
    during: During = None,
    has: Annotated[
        search.ContentKind | None, AnyCase, Field(description="Only messages that hold one.")
    ] = None,
    unread: Annotated[bool, Field(description="Only what the user has not read.")] = False,
    include_deleted: IncludeDeleted = False,
    include_junk: IncludeJunk = False,
    exact_total: Annotated[bool, Field(description="Count every hit, which may take seconds.")] = False,
    cursor: Annotated[str | None, Field(description="From the last page, with the same filters.")] = None,
    limit: Limit = _DEFAULT_LIMIT,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> MessageSearchPage:
    """Find messages by `words`, in any script, across the whole history, newest first.

    Subjects, audio transcripts, attachments' names and link previews count too. A person goes in `sender` or
    `chat`. Filters also work alone: `after="yesterday"` gives everything since then, in every chat.
    """
    wanted = parse_words(words)
    narrowing = (chat, chat_id, sender, from_me, after, before, during, has, cursor)
    if not (wanted or query.strip() or unread) and all(given is None for given in narrowing):
        remedy = 'Give `words`, a `query`, or a filter such as after="yesterday".'
        raise ToolError("invalid_argument", "There is nothing to search for.", remedy)
    with messages.history(call) as history:
        conversation = history.conversation(chat, chat_id)
        dates = search.dates_in_cursor(cursor) or TimeRange.of(after, before, during)
        filters = search.make_filters(
            history, conversation, sender, from_me, dates, has, include_deleted=include_deleted
        )
        if unread:
            from macwright.toolsets.messages.queries.unread import search_unread

            is_brief = _are_defaults(limit, max_chars)
            return search_unread(
                history,
                filters,
                dates,
                text=query,
                words=wanted,
                cursor=cursor,
                limit=limit,
                max_chars=_CATCHING_UP_CHARS if is_brief else max_chars,
                include_junk=include_junk,
                shorten_texts=is_brief,
            )
        index = messages.index(history.db)
        return search.search(
            history,
            index,
            filters,
            dates,
            text=query,
            words=wanted,
            cursor=cursor,
            limit=limit,
            max_chars=max_chars,
            exact_total=exact_total,
        )


@tool("Get a message", Effect.READ, untrusted=True)
def messages_get(
    messages: Messages,
    call: CallContext,
    message_id: Annotated[Id, Field(description="A message's `id` from an earlier result.")],
    include_deleted: IncludeDeleted = False,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> MessageWithThread:
    """Get one message in full, with when it was delivered and read, and the whole reply thread it is in."""
    from macwright.toolsets.messages.queries.get_message import get_message

    with messages.history(call) as history:
        return get_message(history, message_id, include_deleted=include_deleted, max_chars=max_chars)


@tool("Get an attachment", Effect.READ, untrusted=True, worker_pool="pictures")
def messages_get_attachment(
    messages: Messages,
    call: CallContext,
    attachment_id: Annotated[Id, Field(description="An `id` from a message's `attachments`.")],
    max_edge: Annotated[int, Field(ge=32, le=4096, description="A picture's longest side.")] = DEFAULT_EDGE,
    offset: Offset = 0,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Result[AttachmentFile]:
    """Show an attachment: a picture as an image; PDF, Word, RTF, vCard or text as text; others by path."""
    from macwright.toolsets.messages.queries.attachment import load_attachment

    with messages.read(call) as db:
        return load_attachment(db, attachment_id, offset, max_edge, max_chars)


@tool("Refresh the search index", Effect.READ, timeout=3600)
def messages_refresh_index(
    messages: Messages,
    call: CallContext,
    rebuild: Annotated[bool, Field(description="Throw the index away first.")] = False,
) -> IndexReport:
    """Build the search index ahead of time, or report on it. Never required: each search keeps it current."""
    with messages.read(call) as db:
        return search.refresh_index(messages.index(db), db, rebuild=rebuild)


@tool("Wait for messages", Effect.READ, untrusted=True, worker_pool="waiting", timeout=_MAX_WAIT_SECONDS + 30)
def messages_wait(
    messages: Messages,
    call: CallContext,
    cursor: Annotated[str | None, Field(description="From the last wait. Without it, from now.")] = None,
    timeout: Annotated[float, Field(ge=0, le=_MAX_WAIT_SECONDS, description="Seconds to wait.")] = 45,
    chat: ChatName = None,
    chat_id: ChatId = None,
    from_me: FromMe = None,
    limit: Limit = 100,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> NewMessages:
    """Wait until a message or tapback arrives, or one is edited or unsent (`changed`), and return them.

    Pass each result's `cursor` to the next call and nothing in between is missed. To catch a reply, get a
    cursor with timeout=0 before sending.
    """
    from macwright.toolsets.messages.queries.wait import MessageWaiter

    return MessageWaiter(messages, call, chat, chat_id, from_me, limit, max_chars).wait(cursor, timeout)


@tool("Open a draft", Effect.ACT, loggable=("service",))
def messages_compose(
    messages: Messages,
    call: CallContext,
    handle: ChatName = None,
    body: Annotated[str, Field(description="The draft's text.")] = "",
    service: Annotated[
        Literal["imessage", "sms"], AnyCase, Field(description="The kind of draft to open.")
    ] = "imessage",
    chat_id: Annotated[Id | None, Field(description="Instead of `handle`: a chat's id.")] = None,
    message_id: Annotated[
        Id | None, Field(description="Instead: show this message, to reply or react.")
    ] = None,
) -> MessageDraft:
    """Open Messages with a draft filled in, for the user to check and send themselves. Sends nothing."""
    from macwright.toolsets.messages.sending.draft import open_draft

    return open_draft(messages, call, handle, body, service, chat_id=chat_id, message_id=message_id)


@tool(
    "Send a message",
    Effect.OUTWARD,
    lock="messages-send",
    worker_pool="sending",
    loggable=("service",),
    timeout=240,
    timeout_setting="messages_confirm_seconds",
)
def messages_send(
    messages: Messages,
    call: CallContext,
    chat: Annotated[Name | None, Field(description="An exact name, a +number, an email or a group.")] = None,
    chat_id: ChatId = None,
    body: Annotated[str | None, Field(description="The text to send.")] = None,
    file: Annotated[
        str | None, InsteadOf("body"), Field(description="Instead of `body`: a file's full path.")
    ] = None,
    service: Annotated[
        MessageService | None, AnyCase, Field(description="By default, the one last used.")
    ] = None,
    allow_duplicate: Annotated[bool, Field(description="Send even if the same was just sent.")] = False,
) -> Plan[MessageSendResult, MessageSendPreview]:
    """Send a text or a file in the user's name. It cannot be taken back.

    `confirmed` means that the database shows it as sent. `unconfirmed` means that it may still go out: read
    the chat instead of sending again.
    """
    from macwright.toolsets.messages.sending.outgoing import OutgoingContent, OutgoingFile, OutgoingText
    from macwright.toolsets.messages.sending.route import find_route
    from macwright.toolsets.messages.sending.send import PreparedSend

    if (body is None) == (file is None):
        raise ToolError("invalid_argument", "Give either `body` or `file`.", "Send one, then the other.")
    content: OutgoingContent = (
        OutgoingText(body or "") if file is None else OutgoingFile.from_path(file, call)
    )
    with messages.history(call) as history:
        route = find_route(history, chat, chat_id, service)
        send = PreparedSend(messages, call, history.db.file, route, content)
    if not allow_duplicate and send.duplicate_guard.earlier():
        raise send.duplicate_error("pass allow_duplicate=true")
    files = [FileUse(Access.READ, content.path)] if isinstance(content, OutgoingFile) else []
    return Plan(
        Effect.OUTWARD, send.perform, send.question, send.preview, route.recipients, files=lambda: files
    )


def _are_defaults(limit: int, max_chars: int) -> bool:
    """Whether the caller has left the size of the result to us."""
    return limit == _DEFAULT_LIMIT and max_chars == DEFAULT_MAX_CHARS


TOOLS: tuple[Tool[Messages], ...] = (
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
