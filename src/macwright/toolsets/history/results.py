"""What the history tool returns."""

from typing import NotRequired

from typing_extensions import TypedDict

from macwright.core.time_range import UsedRange


class WebPage(TypedDict):
    """One page, however often and wherever it was visited or saved."""

    id: str
    """A short digest of its address, which is the same in every search."""
    title: str
    """Its latest title that matches, or its bookmark's. Empty if it has none."""
    url: str
    """Its latest address that matches, cut at 2,000 characters. A recipe opens it."""
    browser: str
    """Where it was last visited, or else saved, with any profile: `Safari`, `Chrome/Work`."""
    last_visit: NotRequired[str | None]
    """In local ISO 8601. Like `visits`, it counts only the period that was asked for."""
    visits: NotRequired[int | None]
    """How many times it was shown, in all profiles together."""
    bookmark: NotRequired[str]
    """If it is bookmarked, the folder, as in `Favorites/Recipes`."""
    reading_list: NotRequired[bool]
    """It is in Safari's Reading List."""
    unread: NotRequired[bool]
    """It has not been opened from the Reading List."""
    saved: NotRequired[str | None]
    """When it was bookmarked or added to the Reading List, if the browser recorded that."""
    snippet: NotRequired[str]
    """The Reading List's preview of its text."""


class WebPageList(TypedDict):
    """One page of the matches."""

    pages: list[WebPage]
    """Last visited or saved first. Bookmarks with no date come last."""
    browsers: list[str]
    """The browsers and profiles that were searched."""
    range: NotRequired[UsedRange]
    """The dates as they were understood, if any were given."""
    not_seen: NotRequired[str]
    """Files that could not be read. If nothing matches, also how far back the history goes."""
    truncated: NotRequired[bool]
    """There are more."""
    cursor: NotRequired[str]
    """Pass it back, with the same filters, for the next page."""
