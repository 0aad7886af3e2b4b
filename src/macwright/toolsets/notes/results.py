"""What the Notes tools return."""

from typing import NotRequired

from typing_extensions import TypedDict

from macwright.appdata.documents.results import AttachmentContent
from macwright.core.time_range import UsedRange


class NoteHeader(TypedDict):
    """A note, without its text."""

    id: str
    """For `notes_read`, and for the `note` of a recipe that changes it."""
    title: str
    """Its first line."""
    folder: NotRequired[str]
    """Its folder, after those that it is in, as in `Work/Projects`."""
    account: NotRequired[str]
    """Such as iCloud."""
    created: NotRequired[str | None]
    """In local ISO 8601."""
    modified: NotRequired[str | None]
    """When it was last changed, in local ISO 8601."""
    locked: NotRequired[bool]
    """It has a password, so only its title can be read."""
    deleted: NotRequired[bool]
    """It is in Recently Deleted."""
    pinned: NotRequired[bool]
    """It is pinned to the top of its folder."""
    shared: NotRequired[bool]
    """It or its folder is shared with other people."""


class FoundNote(NoteHeader):
    """A note that matches a search."""

    snippet: NotRequired[str]
    """Its text around the match, or else from the line after its title."""


class NotePage(TypedDict):
    """One page of the notes that match a search."""

    notes: list[FoundNote]
    """The matches, newest first."""
    total: int
    """How many match, on all pages together."""
    range: NotRequired[UsedRange]
    """The dates as they were understood, if any were given."""
    folders: NotRequired[list[str]]
    """The first 100 folders that were searched, if `folder` was given or `words` was not."""
    not_seen: NotRequired[str]
    """The notes whose text could not be searched, and matches that were left out."""
    truncated: NotRequired[bool]
    """There are more."""
    cursor: NotRequired[str]
    """Pass it back, with the same filters, for the next page."""


class NoteAttachment(TypedDict):
    """A file, drawing, scan or recording in a note."""

    id: int
    """For `attachment`. In the text it stands as a link to `attachment:ID`."""
    name: str
    """Its file's name, or its title."""
    type: NotRequired[str]
    """Apple's name for its type, such as `com.adobe.pdf`."""
    size: NotRequired[int | None]
    """In bytes."""


class NoteContent(NoteHeader, AttachmentContent):
    """A note as Markdown in `text`, or one of its attachments."""

    tags: NotRequired[list[str]]
    """Each with its `#`."""
    attachments: NotRequired[list[NoteAttachment]]
    """Those that stand in this part of the text."""
    attachment: NotRequired[NoteAttachment]
    """The one that was asked for. `text`, or the image, is then its content."""
    path: NotRequired[str]
    """Where the attachment's file is."""
