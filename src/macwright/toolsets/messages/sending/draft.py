"""Opening a draft for the user to send themselves."""

from macwright.appdata.contacts.addresses import is_complete, is_number, normalise_address
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.toolsets.messages.results.tool_types import MessageDraft
from macwright.toolsets.messages.sending.outgoing import check_text
from macwright.toolsets.messages.sending.route import find_route
from macwright.toolsets.messages.service import Messages


def open_draft(messages: Messages, call: CallContext, handle: str, body: str, service: str) -> MessageDraft:
    check_text(body)
    address = normalise_address(handle)
    if not address:
        raise ToolError("invalid_argument", "`handle` is blank.", "Give a name, number or email address.")
    # A plain address needs no database, so drafts work without Full Disk Access.
    addresses: tuple[str, ...] = (address,)
    if not (is_complete(address) or is_number(address)):
        with messages.history(call) as history:
            addresses = find_route(history, handle, chat_id=None, service=None).recipients
    return {
        "outcome": "unconfirmed",  # `open` returns before any window shows, so nothing was observed.
        "opened": True,
        "sent": False,
        "handle": ",".join(addresses),
        "service": service,
        "body": body,
        "url": messages.app.open_draft(addresses, service, body, call),
        "note": "Messages was asked to open this draft. Nothing is sent until the user presses Return.",
    }
