"""What the stand-in holds, how it looks, and how it misbehaves."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from macwright.demo.fake_widgets import Colour

Media = Literal["image", "sticker", "voice", "file"]
ME = "me"


@dataclass(eq=False)
class Message:
    at: datetime
    speaker: str | None
    """None for a notice."""
    text: str
    media: Media | None = None
    picture: tuple[int, int] = (160, 120)
    colour: Colour = (70, 130, 200)


@dataclass(eq=False)
class Chat:
    name: str
    messages: list[Message] = field(default_factory=list)
    members: int = 0
    """Not 0 for a group."""
    unread: int = 0
    pinned: bool = False
    muted: bool = False
    draft: str = ""


@dataclass(frozen=True)
class Appearance:
    language: Literal["en", "zh-Hans", "zh-Hant"] = "en"
    dark: bool = False
    size: tuple[int, int] = (900, 720)
    points_a_unit: float = 1.5
    delay: float = 0.06
    """Until a click or a swipe shows."""
    load_delay: float = 0.4
    page: int = 30
    """How many messages are loaded at a time."""
    has_name_label: bool = True
    has_placeholders: bool = True
    has_moments_button: bool = True
    has_sized_rows: bool = True
    sends_with_command: bool = False


@dataclass
class Faults:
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
    """Until Return has its effect. Keys and accessibility requests reach an app by different ways."""
    dead_controls: tuple[str, ...] = ()
    adds_without_asking: bool = False
    lacks_controls: tuple[str, ...] = ()


@dataclass(frozen=True)
class Theme:
    pane: Colour
    side: Colour
    incoming: Colour
    own: Colour
    ink: Colour
    faint: Colour


LIGHT = Theme(
    (250, 250, 250), (236, 236, 236), (238, 238, 240), (157, 242, 159), (25, 25, 25), (140, 140, 140)
)
DARK = Theme((25, 25, 25), (38, 38, 38), (46, 46, 46), (101, 181, 117), (230, 230, 230), (150, 150, 150))
