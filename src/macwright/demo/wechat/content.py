"""The fake WeChat's chats, its appearance, and the faults that tests can switch on."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from macwright.demo.fake_widgets import Colour

Media = Literal["image", "sticker", "voice", "file"]
ME = "me"
"""The speaker of the user's own messages."""


@dataclass(eq=False)
class Message:
    """One message or notice in a chat."""

    at: datetime
    speaker: str | None
    """None for a notice."""
    text: str
    media: Media | None = None
    picture_size: tuple[int, int] = (160, 120)
    colour: Colour = (70, 130, 200)


@dataclass(eq=False)
class Chat:
    """One conversation, with its messages oldest first."""

    name: str
    messages: list[Message] = field(default_factory=list)
    members: int = 0
    """A group's member count, or 0 for a direct chat."""
    unread: int = 0
    pinned: bool = False
    muted: bool = False
    draft: str = ""


@dataclass(frozen=True)
class Appearance:
    """What differs between Macs, accounts and versions of WeChat."""

    language: Literal["en", "zh-Hans", "zh-Hant"] = "en"
    dark: bool = False
    size: tuple[int, int] = (900, 720)
    points_per_unit: float = 1.5
    """How far a list moves for each unit of a swipe."""
    delay: float = 0.06
    """The seconds until a click or a swipe shows."""
    load_delay: float = 0.4
    """The seconds that older messages take to load."""
    page: int = 30
    """How many messages are loaded at a time."""
    has_name_label: bool = True
    """The header gives the name and the member count separately, as well as together."""
    has_placeholders: bool = True
    """Rows above the viewport stay in the tree as empty cells."""
    has_moments_button: bool = True
    has_sized_rows: bool = True
    """If false, a chat's rows have no size and come out of order."""
    sends_with_command: bool = False
    """Command-Return sends, and Return adds a line."""


@dataclass
class Faults:
    """Ways for the fake to misbehave. They are here for tests: the demo leaves them all off."""

    is_logged_out: bool = False
    has_empty_tree: bool = False
    ignores_set_value: bool = False
    jumps: bool = False
    """Every swipe moves as one wheel step does."""
    merges_swipes: float = 0
    """The chance that a swipe falls short."""
    stops_loading: bool = False
    drops_sends: bool = False
    return_delay: float = 0
    """The seconds until Return takes effect. Keys reach an app by another way than accessibility requests."""
    dead_controls: tuple[str, ...] = ()
    """The privacy options that ignore a click."""
    adds_without_asking: bool = False
    """A contact is added at the first click, with no request form."""
    lacks_controls: tuple[str, ...] = ()
    """The parts of the request form that are missing."""


@dataclass(frozen=True)
class Theme:
    """The colours of the light or the dark mode."""

    background: Colour
    sidebar: Colour
    incoming: Colour
    own: Colour
    text: Colour
    faint_text: Colour


LIGHT = Theme(
    background=(250, 250, 250),
    sidebar=(236, 236, 236),
    incoming=(238, 238, 240),
    own=(157, 242, 159),
    text=(25, 25, 25),
    faint_text=(140, 140, 140),
)
DARK = Theme(
    background=(25, 25, 25),
    sidebar=(38, 38, 38),
    incoming=(46, 46, 46),
    own=(101, 181, 117),
    text=(230, 230, 230),
    faint_text=(150, 150, 150),
)
