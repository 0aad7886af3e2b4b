"""What a toolset exchanges with `search_everything`. It offers itself by setting `Toolset.search`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NotRequired

from typing_extensions import TypedDict

from macwright.core.errors import ToolError

if TYPE_CHECKING:
    from macwright.core.time_range import TimeRange


@dataclass(frozen=True)
class SourceQuery:
    """What `search_everything` asks of each source. With no filter at all, it asks for the newest."""

    words: str | None
    person: str | None
    """A name, number or email address, as it was typed."""
    dates: "TimeRange"
    limit: int
    wait_for_index: bool = False
    """Finish building an index before answering, as far as the call's time allows."""


class Hit(TypedDict):
    """One item that a source found."""

    id: int | str
    """The id that its own toolset gives it."""
    title: str
    """Its title or subject, or the name of its chat."""
    date: NotRequired[str | None]
    """When it was sent, changed or visited, or when it starts, in local ISO 8601."""
    person: NotRequired[str | None]
    """Who it is from."""
    place: NotRequired[str | None]
    """The folder, mailbox or list that it is in, or a page's address."""
    snippet: NotRequired[str | None]
    """Its text around the match."""
    read_with: NotRequired[str]
    """The tool that gives all of it, and the argument that takes `id`, as in `tool(argument)`."""


@dataclass(frozen=True)
class SourceAnswer:
    """A source's first page of matches."""

    hits: Sequence[Hit]
    """At most `limit`, the most useful first."""
    tool: str
    """The toolset's own search tool, which has the rest."""
    has_more: bool = False
    not_seen: str | None = None
    """A sentence on what the search could not look at, such as bodies that are not indexed yet."""


def cannot_filter_by_person(items: str) -> ToolError:
    """For a source whose items, named here in the plural, are not from anyone."""
    cause = f"`person` does not apply to {items}."
    return ToolError("unsupported", cause, "To find where they are mentioned, put their name in `words`.")
