"""What `messages_stats` returns."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from macwright.core.time_range import UsedRange
from macwright.toolsets.messages.results.history_span import HistorySpan
from macwright.toolsets.messages.store.chats import FiledAs

TrendUnit = Literal["day", "week", "month", "year"]


class MessageTrend(TypedDict):
    """How many messages were written in each period. The first and the last may be only partly covered."""

    unit: TrendUnit
    """The length of a period."""
    periods: list[str]
    """Their names, oldest first. A week goes by its Monday."""
    sent: list[int]
    """How many the user wrote in each."""
    received: list[int]
    """How many others wrote in each."""


class RankedChat(TypedDict):
    """A person or a group, and how much was written."""

    chat_id: NotRequired[int]
    """The conversation's id. A member of a group has none."""
    name: str
    """Who it is."""
    filed_as: NotRequired[FiledAs]
    """The folder in which Messages hides the chat."""
    sent: int
    """How many messages the user wrote, not counting tapbacks."""
    received: int
    """How many they wrote."""
    trend: list[int]
    """Both together, in each of the result's `trend.periods`."""
    total: NotRequired[int]
    """With `previous_total`: the count that compares with it, which includes tapbacks and events."""
    previous_total: NotRequired[int]
    """The same count in `previous_range`."""


class MessagesStats(TypedDict):
    """Figures about the whole history, or about the dates, chat or person that was asked for."""

    source: str
    """What is being read: this Mac's Messages, a database file or an iPhone backup."""
    about: NotRequired[str]
    """The chat or person, if one was named."""
    range: NotRequired[UsedRange]
    """The dates as they were understood, if any were given."""
    total_messages: int
    """How many messages there are, counting tapbacks and events."""
    sent: int
    """How many the user wrote, not counting tapbacks, events or what is in Recently Deleted."""
    received: int
    """How many others wrote, likewise."""
    total_chats: int
    """How many conversations have a message."""
    group_chats: int
    """How many of those are groups."""
    unread_messages: int
    """How many messages the user has not read, apart from `unread_junk`."""
    unread_junk: NotRequired[int]
    """How many unread messages are filed away as junk, promotions or transactions."""
    attachments: int
    """How many attachments the database lists."""
    recently_deleted: int
    """How many messages are in Recently Deleted."""
    by_service: dict[str, int]
    """How many messages went by each service, such as iMessage."""
    oldest_message: str | None
    """The date of the first message."""
    newest_message: str | None
    """The date of the last message."""
    database_bytes: int
    """The size of the database file."""
    history: NotRequired[HistorySpan]
    """The dates that the database covers, if there is nothing to count or either range starts earlier."""
    trend: NotRequired[MessageTrend]
    """The messages over time, if there are any."""
    top_people: NotRequired[list[RankedChat]]
    """The busiest one-to-one chats or, for a group, its busiest members."""
    top_groups: NotRequired[list[RankedChat]]
    """The busiest groups. For a `person`, only what they wrote there counts."""
    not_ranked: NotRequired[int]
    """How many of the messages are in the chats that `top_people` leaves out: junk, and short codes."""
    previous_range: NotRequired[UsedRange]
    """The equally long span just before, if the dates have a start and the history reaches back to it."""
    previous_total: NotRequired[int]
    """What `total_messages` is for that span."""
