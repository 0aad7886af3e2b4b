"""Opening Messages for the user: at a draft that they send themselves, or at a message."""

from macwright.appdata.contacts.addresses import is_complete, is_number, normalise_address
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.toolsets.messages.messages_app import address_url, group_url, message_url
from macwright.toolsets.messages.queries.get_message import find_message_row
from macwright.toolsets.messages.results.tool_types import MessageDraft
from macwright.toolsets.messages.sending.outgoing import check_text
from macwright.toolsets.messages.sending.route import find_route
from macwright.toolsets.messages.service import Messages
from macwright.toolsets.messages.store.messages import chat_links

_DRAFT_NOTE = "Messages was asked to open this draft. Nothing is sent until the user presses Return."
_MESSAGE_NOTE = "Messages was asked to show this message. The user can reply or add a tapback there."


def open_draft(
    messages: Messages,
    call: CallContext,
    handle: str | None,
    body: str,
    service: str,
    *,
    chat_id: int | None = None,
    message_id: int | None = None,
) -> MessageDraft:
    """Open Messages at whichever one of `handle`, `chat_id` and `message_id` is given."""
    check_text(body)
    if [handle, chat_id, message_id].count(None) != 2:
        remedy = "Give one of `handle`, `chat_id` and `message_id`."
        raise ToolError("invalid_argument", "Messages can be opened at exactly one place.", remedy)
    if message_id is None:
        addresses, url = _draft(messages, call, handle, chat_id, body, service)
    elif body:
        remedy = "Leave out `body` to show the message, or give its `chat_id` for a draft."
        raise ToolError("invalid_argument", "A link to a message cannot carry a draft.", remedy)
    else:
        addresses, url = _message(messages, call, message_id, service)
    messages.app.open(url, call)
    return {
        "outcome": "unconfirmed",  # `open` returns before any window shows, so nothing was observed.
        "opened": True,
        "sent": False,
        "handle": ",".join(addresses),
        "service": service,
        "body": body,
        "url": url,
        "note": _DRAFT_NOTE if message_id is None else _MESSAGE_NOTE,
    }


def _draft(
    messages: Messages, call: CallContext, handle: str | None, chat_id: int | None, body: str, service: str
) -> tuple[tuple[str, ...], str]:
    """The recipients of a draft, and its URL."""
    if handle is not None:
        address = normalise_address(handle)
        if not address:
            raise ToolError("invalid_argument", "`handle` is blank.", "Give a name, number or email address.")
        # A plain address needs no database, so drafts work without Full Disk Access.
        if is_complete(address) or is_number(address):
            return (address,), address_url([address], service, body)
    with messages.history(call) as history:
        route = find_route(history, handle, chat_id, service=None)
    if route.chat and route.is_group and route.chat.chat_identifier:
        # Its members' addresses would not tell two groups of the same people apart.
        return route.recipients, group_url(route.chat.chat_identifier, service, body)
    return route.recipients, address_url(route.recipients, service, body)


def _message(
    messages: Messages, call: CallContext, message_id: int, service: str
) -> tuple[tuple[str, ...], str]:
    """The other people in a message's chat, and the message's URL."""
    with messages.history(call) as history:
        row = find_message_row(history.db, message_id)
        links = chat_links(history.db, [row.id])[row.id]
    chats = [history.directory.chats[each] for each in links.chat_ids if each in history.directory.chats]
    if not chats or links.deleted is not None:
        cause = f"Message {message_id} is deleted or in no chat, so Messages cannot show it."
        raise ToolError("not_found", cause, "Read it with messages_get instead.")
    # A tapback has no bubble of its own.
    guid = row.target[0] if row.is_reaction else row.guid
    return history.directory.recipients_of(chats[0]), message_url(guid, service)
