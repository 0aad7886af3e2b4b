"""What a tool that shows an attachment declares. Importing it loads none of the readers."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

Offset = Annotated[int, Field(ge=0, description="`next_offset` from the last part.")]


class AttachmentContent(TypedDict):
    """What can be shown of an attachment. A picture comes beside this, as an image."""

    text: NotRequired[str]
    """A document's text, or the part of it that starts at `offset`."""
    pages: NotRequired[int | None]
    """How many pages a PDF has."""
    total_chars: NotRequired[int]
    """The length of the whole text, if this is only a part."""
    truncated: NotRequired[bool]
    """There is more."""
    next_offset: NotRequired[int]
    """Pass it as `offset` for the next part of the text, or the next page of a scan."""
    note: NotRequired[str | None]
    """Why there is no text or picture, or what is missing from it."""
