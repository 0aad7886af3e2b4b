"""Messages as a source of `search_everything`."""

from typing import cast

from macwright.appdata.words.query import Words, parse_words
from macwright.appdata.words.snippets import snippet
from macwright.core.context import CallContext
from macwright.core.search_source import Hit, SourceAnswer, SourceQuery
from macwright.toolsets.messages.results.message_types import AppleMessage
from macwright.toolsets.messages.results.tool_types import MessageSearchPage
from macwright.toolsets.messages.service import Messages
from macwright.toolsets.messages.tools import messages_get, messages_search


def search(messages: Messages, call: CallContext, query: SourceQuery) -> SourceAnswer:
    returned = messages_search.function(
        messages, call, words=query.words, sender=query.person, during=query.dates, limit=query.limit
    )
    page = cast(MessageSearchPage, returned)
    words = parse_words(query.words)
    hits = [_as_hit(message, words) for message in page["messages"]]
    return SourceAnswer(hits, messages_search.name, has_more="cursor" in page)


def _as_hit(message: AppleMessage, words: Words) -> Hit:
    texts = [message.get("subject"), message.get("text"), message.get("transcript")]
    texts += [attachment.get("name") for attachment in message.get("attachments", ())]
    if card := message.get("card"):
        texts += [card.get("title"), card.get("summary")]
    if poll := message.get("poll"):
        texts += [poll.get("title"), *(option["text"] for option in poll.get("options", ()))]
    if event := message.get("event"):
        texts.append(event["text"])
    title = message.get("chat", message["sender"])
    if "filed_as" in message:
        title += f" [{message['filed_as']}]"
    return Hit(
        id=message["id"],
        title=title,
        date=message["date"],
        person=message["sender"],
        snippet=snippet(words, " ".join(filter(None, texts))),
        read_with=f"{messages_get.name}(message_id)",
    )
